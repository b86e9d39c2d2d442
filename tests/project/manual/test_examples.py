"""Runs the manual's examples against one `tallytree up` on the demo's data."""

import json
import re
import shutil
from datetime import date

import pytest

from tallytree_cli.sample_data.generate import write_sample_data
from tests.cli.in_process import InProcess
from tests.project.manual.pages import PAGES, examples
from tests.project.manual.shell import runnable_lines
from tests.support.needs import ROOT
from tests.support.processes import Command
from tests.support.shop import reference_rows

# Where a reader would find the id that an example has a placeholder for.
PLACEHOLDERS = {"PAGE": r"Saved as page (\w+)", "NODE": r"(\w{8}) +agent"}


@pytest.fixture(scope="module")
def server_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("up")
    write_sample_data(folder / "demo.sqlite", date.today())
    with Command(folder).up("--data", "demo.sqlite"):
        yield folder


@pytest.fixture
def reader(tmp_path, server_folder):
    """A new user in a checkout, with the files that the README calls their own."""
    demo = server_folder / "demo.sqlite"
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(demo, tmp_path / "shop.sqlite")
    orders = """SELECT order_date || ',' || channel || ',' || sum(quantity * unit_price)
                FROM orders JOIN order_lines ON order_id = orders.id GROUP BY orders.id"""
    rows = [row for (row,) in reference_rows(demo, orders)]
    (tmp_path / "orders.csv").write_text("\n".join(["order_date,channel,sales", *rows]))
    return InProcess(tmp_path, home=server_folder / "home", user=tmp_path.name)


@pytest.mark.parametrize("page", [page for page in PAGES if runnable_lines(page)])
def test_the_commands_of_a_page_succeed(page, reader):
    printed = ""
    for line in runnable_lines(page):
        assert line.arguments, f"Only `tallytree` is run. Say in CANNOT_RUN why not: {line.text}"
        arguments = [
            re.search(PLACEHOLDERS[word], printed)[1] if word in PLACEHOLDERS else word
            for word in line.arguments
        ]
        done = reader.run(*arguments, **line.settings)
        printed += done.stdout + done.stderr

        expected = 3 if "exits with 3" in line.text else 0
        assert done.code == expected, f"$ {line.text}\n{done.stdout}{done.stderr}"
        if line.output_file:
            assert done.stdout
            (reader.folder / line.output_file).write_text(done.stdout, encoding="utf-8")


def test_a_batch_line_is_answered_with_the_object_that_is_shown(reader):
    line, shown = examples("cli", "json")
    [answer] = reader.run("ask", "--batch", "-", stdin=line).json_lines

    shown = json.loads(shown)
    assert (answer["status"], answer.keys()) == ("answered", {"id", *shown})
    assert answer["results"][0].keys() == shown["results"][0].keys()


def shape(value):
    """Its keys and types, without its values."""
    if isinstance(value, dict):
        return {key: shape(each) for key, each in value.items()}
    return [shape(each) for each in value] if isinstance(value, list) else type(value)


def test_a_page_has_the_shape_that_is_shown(reader):
    page = reader.run("ask", "retail orders by month in 2024", "--json").json["page"]
    assert shape(page) == shape(json.loads(examples("pages", "json")[0]))


def test_the_chain_runs(reader):
    (reader.folder / "double.yaml").write_text(examples("chains", "yaml")[0], encoding="utf-8")
    assert reader.run("chain", "run", "double.yaml", "--json").json["message"] == "Twice 21 is 42."
