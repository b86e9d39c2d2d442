import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from tallytree import errors
from tallytree_runtime.paging import Paging
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import open_database
from tests.support.errors import fails_with

MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = {revision!r}, {previous!r}
def upgrade():
    op.create_table("t{revision}", sa.Column("text", sa.Text))
    {then}
"""


@pytest.fixture
def versions(tmp_path):
    folder = tmp_path / "100% versions"
    folder.mkdir()
    add_migration(folder, "0001", None)
    return folder


def add_migration(folder, revision, previous, then=""):
    text = MIGRATION.format(revision=revision, previous=previous, then=then)
    (folder / f"{revision}_step.py").write_text(text)


def open_toy(home, versions):
    return open_database(Settings(_env_file=None, home=home), "toy", versions)


def run(connection, sql):
    result = connection.execute(sa.text(sql))
    return result.scalars().all() if result.returns_rows else None


async def test_a_store_is_migrated_with_its_rows_and_never_opened_by_older_code(tmp_path, versions):
    async with open_toy(tmp_path, versions) as database:
        await database.write(run, "INSERT INTO t0001 VALUES ('kept')")
    add_migration(versions, "0002", "0001")
    async with open_toy(tmp_path, versions) as database:
        assert await database.read(run, "SELECT * FROM t0001 UNION SELECT * FROM t0002") == ["kept"]

    (versions / "0002_step.py").unlink()
    with fails_with(errors.FailedPrecondition, "STORE_TOO_NEW"):
        async with open_toy(tmp_path, versions):
            pass


async def test_a_failed_migration_leaves_nothing_behind(tmp_path, versions):
    add_migration(versions, "0002", "0001", then="raise RuntimeError('midway')")
    with pytest.raises(RuntimeError, match="midway"):
        async with open_toy(tmp_path, versions):
            pass
    with closing(sqlite3.connect(tmp_path / "toy.sqlite")) as plain:
        assert plain.execute("SELECT name FROM sqlite_master").fetchall() == []


async def test_a_cancelled_write_is_whole_and_the_store_goes_on(tmp_path, versions):
    begun, release = threading.Event(), threading.Event()

    def two_rows(connection):
        run(connection, "INSERT INTO t0001 VALUES ('a')")
        begun.set()
        release.wait(30)
        run(connection, "INSERT INTO t0001 VALUES ('b')")

    async with open_toy(tmp_path, versions) as database:
        write = asyncio.create_task(database.write(two_rows))
        await asyncio.to_thread(begun.wait, 30)
        write.cancel()
        assert await database.read(run, "SELECT * FROM t0001") == []
        release.set()
        assert await database.write(run, "SELECT * FROM t0001") == ["a", "b"]


async def test_a_full_store_says_so_and_keeps_its_rows(tmp_path, versions):
    def overflow(connection):
        run(connection, "PRAGMA max_page_count = 20")
        run(connection, "INSERT INTO t0001 VALUES (zeroblob(1000000))")

    async with open_toy(tmp_path, versions) as database:
        await database.write(run, "INSERT INTO t0001 VALUES ('kept')")
        with fails_with(errors.ResourceExhausted, "DISK_FULL"):
            await database.write(overflow)
        assert await database.read(run, "SELECT * FROM t0001") == ["kept"]


async def test_a_store_that_stays_locked_says_so(tmp_path, versions):
    async with open_toy(tmp_path, versions) as database:
        with closing(sqlite3.connect(database.place)) as other:
            other.execute("BEGIN IMMEDIATE")
            with fails_with(errors.Unavailable, "STORE_BUSY"):
                await database.write(run, "INSERT INTO t0001 VALUES ('late')")


@pytest.mark.parametrize("token", ["nonsense", "W10=", "WyJhIl0=", "WzFlOTk5XQ==", "京"])
def test_a_foreign_page_token_is_refused(token):
    with fails_with(errors.InvalidArgument, "INVALID_PAGE_TOKEN"):
        Paging(token=token).after(int)


def test_a_page_stops_at_its_size_or_its_weight():
    by_size = Paging(size=2).cut([1, 2, 3], key=lambda n: (n,))
    by_weight = Paging(size=9).cut([1, 2, 3], key=lambda n: (n,), weight=lambda _: 3_000_000)
    assert (by_size.items, Paging(token=by_size.next_token).after(int)) == ([1, 2], (2,))
    assert (by_weight.items, Paging(token=by_weight.next_token).after(int)) == ([1], (1,))
    assert Paging(size=3).cut([1, 2, 3], key=lambda n: (n,)).next_token == ""
