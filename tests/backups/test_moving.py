"""Everything arrives, whichever databases are at the two ends."""

import os
import stat
import tracemalloc
from zipfile import ZipFile

import pytest
import sqlalchemy as sa

from tallytree.memory.v1 import memory_pb2
from tallytree_cli.backups.restoring import restore_backup
from tallytree_cli.backups.saving import save_backup
from tallytree_cli.backups.schemas import tables_at
from tallytree_cli.stores import Store, find_store
from tallytree_runtime.storage.database import choose_backend
from tallytree_runtime.storage.migrations import known_revisions, migrate
from tests.backups.homes import all_files, all_rows, new_home, run, succeed
from tests.support.hosting import SERVICES, hosted
from tests.support.stores import looking_into, settings_of

AWKWARD = "nul\0 \uffff\ufffe 𝒳 line\nbreak\u2028 '\"\\ %s "
FILES = {
    "workspaces/ann-1/notes/三月.md": b"notes",
    "workspaces/ann-1/..odd.lock.txt": b"",
    "prompts/chat.txt": b"Be brief.",
    "skills/tax/SKILL.md": b"---",
    "themes/sales.yaml": b"title: Sales",
}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_every_row_survives_a_server_and_the_way_back(lived_in, tmp_path, kind):
    for service, change in {
        "graphstore": "UPDATE graphstore_graphs SET title = :text",
        "sqlgen": "UPDATE sqlgen_audit_entries SET query_text = :text, restricted = 1",
    }.items():
        with looking_into(lived_in, service) as connection:
            connection.execute(sa.text(change), {"text": AWKWARD})
    made = succeed(lived_in, "backup", "first.zip")
    server, back = new_home(tmp_path / "server", kind), new_home(tmp_path / "back")
    assert succeed(server, "restore", "first.zip")["create_time"] == made["create_time"]
    succeed(server, "backup", "second.zip")
    succeed(back, "restore", "second.zip")
    assert all_rows(back) == all_rows(server)
    # The sample may be of older revisions, which restoring brings up to date.
    for service in SERVICES:
        with looking_into(lived_in, service) as connection:
            migrate(connection, service, find_store(settings_of(lived_in), service).migrations)
    assert all_rows(back) == all_rows(lived_in)


def test_files_follow_the_settings_and_caches_stay_behind(lived_in, tmp_path):
    left = {"service.key": b"k", "imports/a": b"", "memory-index/a": b"", "workspaces/a.draft": b""}
    write_files(lived_in, FILES | left)
    write_files(tmp_path, {"outside.txt": b"linked"})
    (lived_in / "workspaces/ann-1/link").symlink_to(tmp_path / "outside.txt")
    (lived_in / "prompts/linked.txt").symlink_to(tmp_path / "outside.txt")
    (lived_in / "skills/loop").symlink_to(lived_in / "skills")
    succeed(lived_in, "backup", "b.zip")
    assert stat.S_IMODE((tmp_path / "b.zip").stat().st_mode) == 0o600

    home = new_home(tmp_path / "new")
    succeed(home, "restore", "b.zip", themes_dir=tmp_path / "themes")
    found = {name: content for name, content in all_files(home).items() if ".sqlite" not in name}
    found |= {f"themes/{name}": content for name, content in all_files(tmp_path / "themes").items()}
    keys = (lived_in / "keys.json").read_bytes()
    assert found == FILES | {"prompts/linked.txt": b"linked", "keys.json": keys}
    for path in (home, home / "keys.json", home / "workspaces", home / "memory.sqlite"):
        assert not path.stat().st_mode & 0o077


def test_a_file_that_is_there_is_kept_and_named(archive, tmp_path):
    home = new_home(tmp_path / "new")
    assert run(home, "key", "create", "bob").code == 0
    keys = (home / "keys.json").read_bytes()
    assert succeed(home, "restore", archive)["kept_files"] == [str(home / "keys.json")]
    assert (home / "keys.json").read_bytes() == keys


async def test_the_index_of_other_memories_gives_way(archive, tmp_path):
    home, search = new_home(tmp_path / "new"), memory_pb2.SearchMemoriesRequest
    async with hosted(home, "memory") as server:
        memories = server.caller().memory
        await memories.Remember(memory_pb2.RememberRequest(text="Our fiscal year starts in May"))
        assert (await memories.SearchMemories(search(query="fiscal year"))).matches
    (home / "memory.sqlite").unlink()
    assert (home / "memory-index").exists()
    succeed(home, "restore", archive)
    async with hosted(home, "memory") as server:
        found = await server.caller().memory.SearchMemories(search(query="财年从几月开始"))
    assert [match.memory.text for match in found.matches] == ["Our fiscal year starts in July"]


def test_memory_does_not_grow_with_the_data(lived_in, tmp_path):
    with looking_into(lived_in, "sqlgen") as connection:
        copy = "SELECT tenant, subject, upload_id, :n, :content FROM sqlgen_uploads"
        for n in range(1, 41):
            chunk = {"n": n, "content": os.urandom(1000) * 1000}
            connection.execute(sa.text(f"INSERT INTO sqlgen_upload_chunks {copy}"), chunk)
    succeed(lived_in, "backup", "b.zip")
    server = new_home(tmp_path / "server", "postgres")
    tracemalloc.start()
    try:
        succeed(server, "restore", "b.zip")
        succeed(server, "backup", "again.zip")
        assert tracemalloc.get_traced_memory()[1] < 35_000_000
    finally:
        tracemalloc.stop()


def test_every_column_is_of_a_type_that_the_format_has(tmp_path):
    for service in SERVICES:
        store = find_store(settings_of(tmp_path, "sqlite"), service)
        for revision in known_revisions(store.migrations):
            for table in tables_at(store, revision):
                assert table.primary_key.columns
                assert {c.type.python_type for c in table.c} <= {str, bytes, int, float, bool}


NOTES = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "0001", None
def upgrade():
    op.create_table(
        "notes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("text", sa.Text),
        sa.Column("weight", sa.Float),
        sa.Column("next_id", sa.Integer, sa.ForeignKey("notes.id")),
    )
"""
LATER = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "0002", "0001"
def upgrade():
    op.add_column("notes", sa.Column("shout", sa.Text))
    op.execute("UPDATE notes SET shout = UPPER(text)")
"""


@pytest.mark.parametrize("kind", ["sqlite", "postgres", "mysql"])
def test_a_later_release_loads_an_unknown_table_and_then_migrates_it(tmp_path, kind):
    def store(home):
        return Store("sqlgen", choose_backend(settings_of(home), "sqlgen"), tmp_path / "versions")

    old, new = store(new_home(tmp_path / "old")), store(new_home(tmp_path / "new", kind))
    write_files(tmp_path, {"versions/0001_notes.py": NOTES.encode(), "old/a": b"", "new/a": b""})
    with old.backend.migrating() as connection:
        migrate(connection, "sqlgen", old.migrations)
        connection.exec_driver_sql("INSERT INTO notes VALUES (1, 'a', 0.1, 7), (7, 'b', 2, NULL)")
    save_backup(settings_of(tmp_path / "old"), [old], tmp_path / "b.zip")
    old.close()
    with ZipFile(tmp_path / "b.zip") as archive:
        assert archive.read("stores/sqlgen/notes.jsonl") == b'[1,"a",0.1,7]\n[7,"b",2.0,null]\n'

    # The later release has started once, and made its own empty tables.
    write_files(tmp_path, {"versions/0002_shout.py": LATER.encode()})
    with new.backend.migrating() as connection:
        migrate(connection, "sqlgen", new.migrations)
    new.close()
    restore_backup(settings_of(tmp_path / "new"), [new], tmp_path / "b.zip")
    new.close()
    with looking_into(tmp_path / "new", "sqlgen") as connection:
        connection.exec_driver_sql("INSERT INTO notes (text) VALUES ('c')")
        assert connection.exec_driver_sql("SELECT * FROM notes ORDER BY id").all() == [
            (1, "a", 0.1, 7, "A"),
            (7, "b", 2.0, None, "B"),
            (8, "c", None, None, None),
        ]
