"""What can't be saved or restored is said, and changes nothing."""

import asyncio
import random

import pytest

from tests.backups.homes import all_files, all_rows, new_home, refusal, rewrite, run, succeed
from tests.support.hosting import hosted
from tests.support.processes import Command, finish
from tests.support.stores import looking_into

ARTIFACTS = "stores/sqlgen/sqlgen_artifacts.jsonl"
PAGES = "stores/sqlgen/sqlgen_pages.jsonl"


def adding(*names):
    return lambda _, members: members.update(dict.fromkeys(names, b"x"))


def replacing(name, change):
    return lambda _, members: members.update({name: change(members[name])})


def in_manifest(*path, value):
    def change(manifest, _):
        for key in path[:-1]:
            manifest = manifest[key]
        manifest[path[-1]] = value

    return change


DAMAGED = {
    "climbs": adding("files/prompts/../../escaped"),
    "climbs from the top": adding("../escaped"),
    "absolute within": adding("files/prompts//escaped"),
    "the service key": adding("files/service.key"),
    "a store's file": adding("memory.sqlite"),
    "a table missing": lambda _, members: members.pop(ARTIFACTS),
    "a table too many": in_manifest("stores", "sqlgen", "tables", "x", value={"columns": []}),
    "a column too few": in_manifest(
        "stores", "sqlgen", "tables", "sqlgen_pages", "columns", value=[]
    ),
    "another format": in_manifest("format", value="other"),
    "rows without their parents": replacing(PAGES, lambda _: b""),
    "rows twice": replacing(ARTIFACTS, lambda rows: rows * 2),
    "not JSON": replacing(ARTIFACTS, lambda rows: rows + b"[\n"),
    "a wrong type": replacing(ARTIFACTS, lambda rows: rows.replace(b'"ann"', b"7")),
    "half a character": replacing(ARTIFACTS, lambda rows: rows.replace(b"takings", rb"\ud800")),
}
NEWER = {
    "format": in_manifest("version", value=2),
    "revision": in_manifest("stores", "memory", "revision", value="9999"),
    "store": in_manifest("stores", "ledger", value={"revision": "0001", "tables": {}}),
}


@pytest.mark.parametrize(
    ("change", "reason"),
    [pytest.param(change, "BACKUP_DAMAGED", id=name) for name, change in DAMAGED.items()]
    + [pytest.param(change, "BACKUP_TOO_NEW", id=name) for name, change in NEWER.items()]
    + [pytest.param(adding("files/prompts/a", "files/prompts/a/b"), "FILE_UNWRITABLE", id="clash")],
)
def test_a_wrong_archive_with_right_checksums(archive, tmp_path, change, reason):
    rewrite(archive, change)
    assert refusal(new_home(tmp_path / "new"), "restore", archive) == reason
    assert list(all_files(tmp_path)) == [archive.name]


@pytest.mark.parametrize(
    "change", [replacing(PAGES, bytes.swapcase), adding("files/prompts/unlisted")]
)
def test_contents_that_the_manifest_does_not_vouch_for(archive, tmp_path, change):
    rewrite(archive, change, vouch=False)
    assert refusal(new_home(tmp_path / "new"), "restore", archive) == "BACKUP_DAMAGED"
    assert not (tmp_path / "new").exists()


def test_a_file_that_is_cut_or_overwritten(archive, tmp_path):
    whole, chance, home = archive.read_bytes(), random.Random(8), new_home(tmp_path / "new")
    holes = [chance.randrange(len(whole) - 200) for _ in range(8)]
    overwritten = [whole[:at] + chance.randbytes(200) + whole[at + 200 :] for at in holes]
    for content in (b"", b"text", whole[:-30], whole[: len(whole) // 2], *overwritten):
        archive.write_bytes(content)
        assert refusal(home, "restore", archive) == "BACKUP_DAMAGED"
    assert refusal(home, "restore", "missing.zip") == "FILE_UNREADABLE"
    assert not home.exists()


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_a_failure_in_the_last_store_leaves_a_server_empty(archive, tmp_path, kind):
    whole, home = archive.read_bytes(), new_home(tmp_path / "new", kind)
    rewrite(archive, DAMAGED["rows twice"])
    assert refusal(home, "restore", archive) == "BACKUP_DAMAGED"
    assert all_files(home) == {}
    archive.write_bytes(whole)
    succeed(home, "restore", archive)
    before = all_rows(home)
    assert refusal(home, "restore", archive) == "TARGET_NOT_EMPTY"
    assert all_rows(home) == before


def test_a_home_that_holds_data(lived_in, archive):
    before = all_files(lived_in)
    assert refusal(lived_in, "restore", archive) == "TARGET_NOT_EMPTY"
    assert all_files(lived_in) == before


@pytest.mark.parametrize("kind", ["sqlite", "postgres", "mysql"])
async def test_an_empty_store_that_a_service_has_open(archive, tmp_path, kind):
    home = new_home(tmp_path / "new", kind)
    async with hosted(home, "sqlgen"):
        assert await asyncio.to_thread(refusal, home, "restore", archive) == "TARGET_IN_USE"
    succeed(home, "restore", archive)


def test_backing_up_the_wrong_place(lived_in, tmp_path):
    assert refusal(new_home(tmp_path / "none"), "backup", "b.zip") == "NOTHING_TO_BACK_UP"
    assert refusal(lived_in, "backup", "b.zip", server="tallytree.invalid:50051") == "BAD_USAGE"
    assert [path.name for path in tmp_path.iterdir()] == [lived_in.name]


def test_a_store_that_has_lost_a_table(lived_in, tmp_path):
    with looking_into(lived_in, "memory") as connection:
        connection.exec_driver_sql("DROP TABLE memory_forgotten")
    assert refusal(lived_in, "backup", "b.zip") == "STORE_UNUSABLE"
    assert [path.name for path in tmp_path.iterdir()] == [lived_in.name]


def test_only_a_backup_is_replaced(lived_in, archive):
    before = all_files(lived_in)
    for name in ("keys.json", "memory.sqlite", "no/folder.zip"):
        assert refusal(lived_in, "backup", lived_in / name) == "FILE_UNWRITABLE"
    assert all_files(lived_in) == before
    finished = run(lived_in, "backup", archive)
    assert "4 stores and 1 file" in finished.stdout


def test_a_backup_that_fails_leaves_the_one_before(lived_in, archive, tmp_path):
    (lived_in / "prompts").mkdir()
    (lived_in / "prompts" / "large.txt").write_bytes(random.Random(8).randbytes(2_000_000))
    before = all_files(tmp_path)
    limited = ("sh", "-c", 'ulimit -f 1000; exec "$@"', "sh")
    finished = finish(Command(tmp_path, home=lived_in).start("backup", archive, under=limited))
    assert finished.code == 1
    assert "No backup was written" in finished.stderr
    assert all_files(tmp_path) == before
