import os
import pty
from contextlib import suppress

import yaml

from tests.cli.checks import assert_fails
from tests.support.hosting import free_port
from tests.support.processes import finish

SALES = "day;city;amount\n03.04.2024;Тверь;1,5\n04.04.2024;Омск;2,5\n05.04.2024;Омск;3\nИтого;;7\n"


def test_a_file_is_added_described_refreshed_and_removed(command):
    sales = command.folder / "sales.csv"
    sales.write_text(SALES, encoding="cp1251")
    added = command.run("source", "add", "sales.csv", "--name", "takings", "--date-order", "dmy")
    assert "sales: 3 rows, 3 columns" in added.stdout, added.stderr
    sources = {s["name"]: s for s in command.run("source", "list", "--json").json["sources"]}
    assert sources["takings"]["notes"]
    assert all(note in added.stderr for note in sources["takings"]["notes"])

    layer = command.folder / "layer.yaml"
    assert command.run("source", "describe", "takings", "--output", layer).code == 0
    assert "sales" in yaml.safe_load(layer.read_text())["tables"]
    layer.write_text(f"# Checked.\n{layer.read_text()}")
    assert_fails(command.run("source", "describe", "takings", "--output", layer), 2, "Can't write")
    assert command.run("source", "describe", "takings", "--set", layer).code == 0
    assert command.run("source", "describe", "takings").stdout == layer.read_text()

    sales.write_text(SALES.replace("Итого;;7", "06.04.2024;Омск;10"), encoding="cp1251")
    assert "sales: 4 rows" in command.run("source", "refresh", "takings").stdout
    assert command.run("source", "remove", "takings").code == 0
    assert_fails(command.run("source", "refresh", "takings"), 1, "takings")
    assert sales.exists()


def test_asking_about_a_folder_imports_it_with_a_bar_on_a_terminal(command):
    (command.folder / "data").mkdir()
    (command.folder / "data" / "visits.csv").write_text("city\n" + "Oslo\nCork\n" * 500)
    screen, terminal = pty.openpty()
    arguments = ("ask", "how many visits", "--data", "data", "--json")
    process = command.start(
        *arguments, stderr=terminal, env={"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    )
    os.close(terminal)
    drawn = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            drawn += chunk
    os.close(screen)
    assert finish(process).json["results"][0]["rows"] == [[1000]]
    assert b"Importing visits.csv" in drawn


def test_a_password_is_never_echoed(command):
    url = f"postgresql://ann:s3cret@127.0.0.1:{free_port()}/shop"
    for arguments in (("add", url, "--json"), ("add", "shop", url), ("describe", url)):
        finished = command.run("source", *arguments)
        assert finished.code
        assert "s3cret" not in finished.stdout + finished.stderr
