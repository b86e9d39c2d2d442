"""Every code block is checked by some test. Those that need no server are checked here."""

import json
import subprocess
import tomllib
from collections import Counter
from dataclasses import fields
from datetime import UTC, datetime

import pytest
import typer

from tallytree.tools import ToolContext
from tallytree_cli.doctor.findings import Verdict
from tallytree_cli.main import app
from tallytree_orchestrator.tools.skills import find_skills
from tallytree_runtime.settings import Settings
from tests.project.manual.pages import PAGES, blocks_of, examples
from tests.project.manual.shell import lines_of
from tests.support.needs import ROOT

# How many blocks of a language a page has, and where they are checked. Shell blocks need no entry.
CHECKED = {
    ("chains", "python"): (1, "tests/chains/test_examples.py"),
    ("chains", "yaml"): (1, "test_examples.py"),
    ("cli", "json"): (2, "test_examples.py"),
    ("operation", "json"): (1, "here"),
    ("pages", "json"): (1, "test_examples.py"),
    ("plans", "json"): (1, "tests/sqlgen/compiler/test_parsing.py"),
    ("plans", "sql"): (1, "tests/sqlgen/compiler/test_parsing.py"),
    ("rules", "yaml"): (1, "tests/sqlgen/rules/test_layer_rules.py"),
    ("semantic-layer", "yaml"): (1, "tests/sqlgen/semantics/test_layer.py"),
    ("themes", "yaml"): (1, "tests/sqlgen/themes/test_themes.py"),
    ("tools", "markdown"): (1, "here"),
    ("tools", "python"): (1, "here"),
    ("tools", "toml"): (1, "here"),
    ("languages", "text"): (1, "here"),
}
# Every block of these is run, however many there are.
RUN_WHOLE = {
    ("grpc", "console"): "tests/project/test_grpc_manual.py",
    ("http", "console"): "tests/gateway/test_manual.py",
    ("python", "python"): "tests/client/test_documentation.py",
}
UNCHECKED = {
    ("architecture", "text"): (1, "a diagram"),
    ("conversations", "text"): (1, "a drawing of a tree"),
    ("operation", "text"): (3, "a sample of the doctor's report, PromQL, and a diagram"),
}
SHELL = [
    pytest.param(example, id=f"{page}-{number}")
    for page in PAGES
    for number, example in enumerate(examples(page, "sh"), 1)
]


def test_no_block_is_overlooked():
    found = Counter((page, language) for page in PAGES for language, _ in blocks_of(page))
    counted = {key: n for key, n in found.items() if key[1] != "sh" and key not in RUN_WHOLE}
    assert counted == {key: count for key, (count, _) in (CHECKED | UNCHECKED).items()}


def parse(command, arguments, parent=None):
    """Read the arguments as the command does, and run nothing."""
    if hasattr(command, "commands"):
        context = command.context_class(command, parent)
        return parse(command.commands[arguments[0]], arguments[1:], context)
    return command.make_context(command.name, arguments, parent)


@pytest.fixture(scope="module")
def root_command():
    return typer.main.get_command(app)


@pytest.mark.parametrize("example", SHELL)
def test_a_shell_example_parses(example, root_command):
    subprocess.run(["bash", "-n"], input=example, text=True, check=True)
    for line in lines_of(example):
        if line.arguments:
            parse(root_command, line.arguments)
        scripts = [word for word in line.words if word.endswith(".py")]
        assert [script for script in scripts if not (ROOT / script).exists()] == []


def test_the_parser_notices_a_wrong_option(root_command):
    with pytest.raises(typer.TyperException):
        parse(root_command, ["page", "list", "--everything"])


def test_the_custom_tool_runs_and_is_the_one_in_the_entry_point():
    names = {}
    exec(examples("tools", "python")[0], names)
    groups = tomllib.loads(examples("tools", "toml")[0])["project"]["entry-points"]
    [(name, target)] = groups["tallytree.tools"].items()

    tool = names[target.partition(":")[2]]
    now = datetime.now(UTC)
    context = ToolContext(tenant="default", user="ann", now=now, source_id="", call_id="1")
    assert (tool.name, tool.run(tool.arguments(amount=10), context)) == (name, {"gross": 12})


def test_the_skill_loads(tmp_path):
    folder = tmp_path / "skills" / "mine"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(examples("tools", "markdown")[0], encoding="utf-8")
    assert "month-end" in find_skills(Settings(_env_file=None, home=tmp_path))


def test_the_glossary_has_the_line_that_is_shown():
    files = (ROOT / "services/sqlgen").glob("*/planning/translation/glossary/*.txt")
    lines = {line for path in files for line in path.read_text(encoding="utf-8").splitlines()}
    assert examples("languages", "text")[0].strip() in lines


def test_the_doctors_report_has_the_keys_that_are_shown():
    [check] = json.loads(examples("operation", "json")[0])["checks"]
    assert check.keys() == {"check", "subject", *(field.name for field in fields(Verdict))}
