import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from tallytree.errors import NotFound
from tallytree_sqlgen.catalog.cache import Catalogs
from tallytree_sqlgen.engines.sqlite.engine import SqliteFile
from tests.support.errors import fails_with
from tests.support.shop import make_database

ADD_TAG = "INSERT INTO tags (name) VALUES ('new')"


@asynccontextmanager
async def cache(**options):
    catalogs = Catalogs(**options)
    yield catalogs
    await catalogs.close()


@pytest.fixture
def shop(tmp_path):
    return make_database(tmp_path / "shop.sqlite")


async def test_many_callers_at_once_share_one_catalog(shop):
    async with cache() as catalogs:
        assert (
            len(set(await asyncio.gather(*(catalogs.get(SqliteFile(shop)) for _ in range(20)))))
            == 1
        )


async def test_the_least_recently_used_catalog_is_dropped(tmp_path):
    a, b, c = (make_database(tmp_path / name, "CREATE TABLE t (x)") for name in "abc")
    async with cache(capacity=2) as catalogs:
        first_a, first_b, _, _ = [await catalogs.get(SqliteFile(path)) for path in (a, b, a, c)]
        assert await catalogs.get(SqliteFile(a)) is first_a
        assert await catalogs.get(SqliteFile(b)) is not first_b


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
async def test_changed_data_is_noticed(shop, journal):
    with closing(sqlite3.connect(shop, isolation_level=None)) as writer:
        writer.execute(f"PRAGMA journal_mode = {journal}")
        async with cache(least_rest_seconds=0) as catalogs:
            assert await catalogs.get(SqliteFile(shop)) is await catalogs.get(SqliteFile(shop))
            writer.execute(ADD_TAG)
            assert (
                "new" in (await catalogs.get(SqliteFile(shop))).table("tags").column("name").values
            )


async def test_a_busy_file_is_read_again_only_for_a_new_schema_or_a_new_file(shop, tmp_path):
    async with cache(least_rest_seconds=3600) as catalogs:
        await catalogs.get(SqliteFile(shop))
        refreshed = await catalogs.get(SqliteFile(make_database(shop, ADD_TAG)))
        assert await catalogs.get(SqliteFile(make_database(shop, ADD_TAG))) is refreshed

        altered = await catalogs.get(SqliteFile(make_database(shop, "ALTER TABLE tags ADD colour")))
        assert altered.table("tags").row_count == 5

        other = make_database(make_database(tmp_path / "other"), "ALTER TABLE tags ADD colour")
        other.replace(shop)
        assert (await catalogs.get(SqliteFile(shop))).table("tags").row_count == 3


async def test_a_file_that_has_gone_is_not_answered_from_memory(shop):
    async with cache() as catalogs:
        await catalogs.get(SqliteFile(shop))
        shop.unlink()
        with fails_with(NotFound, "DATA_NOT_FOUND"):
            await catalogs.get(SqliteFile(shop))
