from datetime import UTC, datetime

import pytest

from tallytree_sqlgen.queries import prepare
from tests.sqlgen.semantics.layers import apply_layer
from tests.support.shop import SCHEMA

EXTRA = """
CREATE TABLE routes (
    id INTEGER PRIMARY KEY, origin INTEGER REFERENCES regions, goal INTEGER REFERENCES regions,
    driver INTEGER, is_late INTEGER, created INTEGER
);
INSERT INTO routes VALUES
    (1, 1, 2, 1, 1, 1700000000), (2, 1, 3, 1, 0, 1700000001), (3, 2, 1, 2, 1, 1700000002);
CREATE TABLE reviews (id INTEGER PRIMARY KEY, product_id INTEGER, year INTEGER, month INTEGER);
INSERT INTO reviews VALUES (1, 1, 2023, 12), (2, 1, 2024, 1), (3, 3, 2024, 2);
"""


class Shop:
    now = datetime(2024, 3, 31, 20, tzinfo=UTC)

    def __init__(self, database):
        self.database, self.catalog = database, database.catalog()

    def layered(self, tables):
        """`tables` is one line of YAML, and becomes line 3."""
        return apply_layer(self.catalog, f"version: 1\ntables:\n  {tables}\n")

    def rows(self, query, catalog):
        return [tuple(row) for row in self.database.run(prepare(query, catalog, self.now)).rows]


@pytest.fixture(scope="session")
def shop(databases):
    return Shop(databases.create("sqlite", SCHEMA + EXTRA))
