from concurrent.futures import ThreadPoolExecutor

import pytest

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound, ResourceExhausted
from tallytree_orchestrator.tools.workspace import MAX_FILE_BYTES, MAX_FILES, Workspace
from tallytree_runtime.identity import Principal
from tests.support.errors import fails_with


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspaces", Principal("default", "ann"))
    workspace.write("notes/北京.md", "one\r\ntwo two")
    return workspace


@pytest.mark.parametrize("other", [("default", "Ann"), ("default", "../ann"), ("other", "ann")])
def test_a_file_is_its_owners_alone(workspace, tmp_path, other):
    assert workspace.read("./notes/北京.md") == "one\r\ntwo two"
    with fails_with(NotFound, "FILE_NOT_FOUND"):
        Workspace(tmp_path / "workspaces", Principal(*other)).read("notes/北京.md")


def test_no_path_leads_out(workspace, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    (workspace.root / "link").symlink_to(outside)
    (workspace.root / "folder").symlink_to(tmp_path)
    (workspace.root / "twin").hardlink_to(outside)
    linked = ("link", "folder/outside.txt", "folder/new", "twin")
    odd = ("", "notes", "notes/北京.md/x", "a\0b", "x" * 300, "..\\x", "~/x", "a/" * 9 + "b")

    for path in ("../../outside.txt", "notes/../../x", str(outside), *linked, *odd):
        with fails_with(InvalidArgument, "INVALID_PATH"):
            workspace.read(path)
        with fails_with(InvalidArgument, "INVALID_PATH"):
            workspace.write(path, "changed")
    assert outside.read_text() == "private"


def test_a_write_over_a_limit_changes_nothing(workspace):
    for number in range(MAX_FILES - 1):
        (workspace.root / str(number)).touch()
    before = workspace.sizes()

    with fails_with(ResourceExhausted, "FILE_TOO_LARGE"):
        workspace.write("0", "я" * (MAX_FILE_BYTES // 2 + 1))
    with fails_with(ResourceExhausted, "WORKSPACE_FULL"):
        workspace.write("one/more", "")
    assert workspace.sizes() == before
    for number in range(19):
        workspace.write(str(number), "x" * MAX_FILE_BYTES)
    with fails_with(ResourceExhausted, "WORKSPACE_FULL"):
        workspace.write("19", "x" * MAX_FILE_BYTES)


@pytest.mark.parametrize("old", ["two", "three", ""])
def test_an_edit_needs_exactly_one_match(workspace, old):
    with fails_with(FailedPrecondition, "NO_SINGLE_MATCH"):
        workspace.edit("notes/北京.md", old, "x")


def test_edits_at_the_same_time_are_all_kept(workspace):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: workspace.edit("notes/北京.md", "one", "+one"), range(8)))
    assert workspace.read("notes/北京.md").startswith("++++++++one")
