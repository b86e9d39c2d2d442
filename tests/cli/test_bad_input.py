import os

import pytest

from tallytree.graphstore.v1.graphstore_pb2 import ListGraphsRequest
from tests.cli.checks import assert_fails
from tests.support.hosting import free_port
from tests.support.processes import finish
from tests.support.shop import make_database

ASK = ("ask", "number of orders")
UNKNOWN = "0" * 32


@pytest.mark.parametrize(
    ("arguments", "code", "saying"),
    [
        (("ask", "  "), 2, "empty"),
        (("ask", "x" * 9000), 2, "8"),
        (("ask", b"caf\xe9"), 2, "UTF-8"),
        (("ask",), 2, "Say what to ask"),
        ((*ASK, "--data", "shpo.sqlite"), 2, "There is no file"),
        ((*ASK, "--data", "old/shop.sqlite"), 2, "old/shop.sqlite"),
        ((*ASK, "--data", "notes.txt"), 2, "not as a table"),
        ((*ASK, "--data", ""), 2, "--data is empty"),
        ((*ASK, "--conversation", UNKNOWN), 1, "no conversation"),
        ((*ASK, "--parent", UNKNOWN), 2, "needs --conversation"),
        ((*ASK, "--now", "soon"), 2, "as a date"),
        ((*ASK, "--max-rows", "0"), 2, "--max-rows"),
        ((*ASK, "--html", "nowhere/page.html"), 2, "no folder"),
        ((*ASK, "--html", "."), 2, "is a folder"),
        ((*ASK, "--html", "mine.sqlite"), 2, "is a database"),
        ((*ASK, "--html", "mine.csv"), 2, "is a data file"),
        ((*ASK, "--html", "mine.jsonl"), 2, "is a data file"),
        ((*ASK, "--colour"), 2, "No such option"),
        ((*ASK, "--batch", "notes.txt"), 2, "can't be combined"),
        (("ask", "--batch", "gone.jsonl"), 2, "Can't read gone.jsonl"),
        (("history", UNKNOWN), 1, "no conversation"),
        (("history", "--delete"), 2, "needs a conversation"),
        (("history", "--import", "notes.txt"), 2, "not valid JSON"),
        (("memory", "forget", "nothing"), 1, "nothing"),
        (("memory", "forget"), 2, "--all"),
    ],
    ids=lambda value: " ".join(map(str, value))[:60] if isinstance(value, tuple) else "",
)
def test_bad_input_gets_one_sentence_and_stores_nothing(command, client, arguments, code, saying):
    (command.folder / "notes.txt").write_text("Only some notes, of no use as data.\n" * 10)
    (command.folder / "mine.csv").write_text("x\n1\n")
    (command.folder / "mine.jsonl").write_text('{"x": 1}\n')
    make_database(command.folder / "mine.sqlite", "CREATE TABLE t (x)")

    done = command.run(*arguments, "--json")

    assert_fails(done, code, saying)
    assert done.json["status"] == "error"
    assert done.json["reply"] in done.stderr
    assert not client.graphstore.ListGraphs(ListGraphsRequest()).graphs


@pytest.mark.parametrize("text", ["orders by zodiac sign", "delete all orders"])
def test_a_request_that_is_declined_exits_with_3_and_writes_no_page(command, text):
    done = command.run("ask", text, "--html", "page.html", "--json")

    assert (done.code, done.json["status"], done.json["results"]) == (3, "declined", [])
    assert "page.html was not written" in done.stderr
    assert not list(command.folder.iterdir())


@pytest.mark.parametrize(
    ("setting", "value"), [("time_zone", "Mars/Base"), ("row_limit", "many"), ("server", "shop")]
)
def test_a_bad_setting_is_named(alone, setting, value):
    assert_fails(alone.run(*ASK, **{setting: value}), 2, f"TALLYTREE_{setting.upper()}")


@pytest.mark.parametrize("name", ["history", "demo"])
def test_an_unusable_home_is_named(alone, name):
    (alone.folder / "file").touch()
    assert_fails(alone.run(name, home=alone.folder / "file" / "home"), 1, "TALLYTREE_HOME")


def test_a_server_that_is_down_is_named(alone):
    address = f"127.0.0.1:{free_port()}"
    assert_fails(alone.run(*ASK, server=address), 1, f"Can't reach Tallytree at {address}")


@pytest.mark.parametrize("arguments", [ASK, (*ASK, "--json")])
def test_a_closed_pipe_leaves_no_traceback(command, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    process = command.start(*arguments, stdout=writer)
    os.close(writer)

    assert_fails(finish(process), 1, "output was closed")


@pytest.mark.parametrize(("descriptor", "arguments"), [(0, ["chat"]), (1, ["history", "--json"])])
def test_a_stream_that_was_never_open_counts_as_empty(command, descriptor, arguments):
    closing = ["sh", "-c", f'exec "$@" {descriptor}>&-', "sh"]
    done = finish(command.start(*arguments, under=closing))
    assert (done.code, done.stderr) == (0, "")
