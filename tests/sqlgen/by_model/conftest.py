import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tallytree_runtime.model.client import connect_model
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.planning.by_model.planner import plan_with_model
from tallytree_sqlgen.planning.outcomes import Request
from tallytree_sqlgen.queries import prepare
from tests.support.shop import SCHEMA, make_database

# Two keys to one table, a table that refers to itself, and awkward names.
EXTRAS = """
CREATE TABLE airports (id INTEGER PRIMARY KEY, city TEXT);
CREATE TABLE flights (
    id INTEGER PRIMARY KEY, origin_id INTEGER REFERENCES airports,
    destination_id INTEGER REFERENCES airports, is_late BOOLEAN
);
CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, boss_id INTEGER REFERENCES staff);
CREATE TABLE "Order Items" (
    id INTEGER, "group" TEXT, "销售额" REAL, "net-cost (€)" REAL, "a""b" TEXT
);
INSERT INTO airports VALUES (1, 'Oslo'), (2, 'Cork');
INSERT INTO flights VALUES (1, 1, 2, 1), (2, 1, 2, 0), (3, 2, 1, 0);
INSERT INTO staff VALUES (1, 'Kim', NULL), (2, 'Lou', 1), (3, 'Max', 1), (4, 'Noa', 2);
INSERT INTO "Order Items" VALUES
    (9007199254740993, 'a', 10, 4, 'x'), (9007199254740992, 'b', 7, 1, 'y');
"""


class Data:
    now = datetime(2024, 3, 31, 12, tzinfo=UTC)

    def __init__(self, path):
        self.path = path
        self.catalog = read_sqlite_catalog(path)

    def rows(self, query):
        prepared = prepare(query, self.catalog, self.now)
        with closing(sqlite3.connect(self.path)) as database:
            return database.execute(prepared.sql, dict(prepared.parameters)).fetchall()


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return Data(make_database(tmp_path_factory.mktemp("data") / "shop.sqlite", SCHEMA + EXTRAS))


@pytest.fixture
async def plan(model, data, tmp_path):
    settings = Settings(_env_file=None, home=tmp_path, **model.settings)
    client = connect_model(settings)

    async def plan(text="a question", **context):
        return await plan_with_model(
            client, Request(text, data.catalog, data.now, **context), (), settings
        )

    yield plan
    await client.close()
