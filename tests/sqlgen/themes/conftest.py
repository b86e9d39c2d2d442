import random
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import pytest

from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import Proposal, Request
from tallytree_sqlgen.queries import prepare
from tests.support.shop import make_database, reference_rows

NOW = datetime(2025, 2, 10, 12, tzinfo=UTC)
STORE = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, order_date DATE, channel TEXT
);
CREATE TABLE order_lines (
    id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders,
    product_id INTEGER REFERENCES products, quantity INTEGER, unit_price INTEGER
);
CREATE TABLE suppliers (id INTEGER PRIMARY KEY, name TEXT, tier TEXT);
INSERT INTO suppliers VALUES (1, 'Acme', 'gold'), (2, 'Bolt', 'gold'), (3, 'Cog', 'silver');
CREATE VIEW facts AS
    SELECT o.id AS order_id, order_date AS day, channel, c.id AS customer_id, c.name AS customer,
           country, p.name AS product, category, quantity * unit_price AS revenue
    FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN products p ON p.id = l.product_id
    JOIN customers c ON c.id = o.customer_id;
"""
COUNTRIES = ["Peru", "Chile", "Germany", "France", "Japan", "Kenya", "Norway", "Canada"]


class Analyst:
    """Asks for pages, and runs them beside reference SQL."""

    def __init__(self, path, views=""):
        self.path, self._views = path, views
        self.catalog = read_sqlite_catalog(path)

    def verdict(self, text, on=None, themes=None, now=NOW):
        request = Request(text, self.catalog, now)
        if on:
            page = {"previous_title": on.title, "language": on.language}
            request = Request(text, self.catalog, now, on.components, **page)
        return plan_page(request, themes)

    def outcome(self, text, on=None, **context):
        return self.verdict(text, on, **context).outcome

    def page(self, *turns, on=None, **context):
        for text in turns:
            on = self.outcome(text, on, **context)
            assert isinstance(on, Proposal), on
        return on

    def rows(self, component):
        query = prepare(component.query, self.catalog, NOW)
        return self.reference(query.sql, dict(query.parameters))

    def reference(self, sql, parameters=()):
        with closing(sqlite3.connect(self.path)) as database:
            database.executescript(self._views)
            return database.execute(sql, parameters).fetchall()


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """Two years of orders, to the end of 2024."""
    tables, _, view = STORE.partition("CREATE VIEW")
    path = make_database(tmp_path_factory.mktemp("store") / "store.sqlite", tables)
    chance = random.Random(7)
    days = [date(2023, 1, 1) + timedelta(days=n) for n in range(731)]
    rows = {
        "customers": [(n, f"Buyer {chr(65 + n)}x", COUNTRIES[n % 8]) for n in range(24)],
        "products": [
            (n, f"Gadget {chr(65 + n)}x", ("books", "toys", "garden")[n % 3]) for n in range(15)
        ],
        "orders": [
            (n, chance.randrange(24), str(day), chance.choice(["online", "retail"]))
            for n, day in enumerate(days)
        ],
        "order_lines": [
            (n, n % 731, chance.randrange(15), chance.randint(1, 5), chance.randint(3, 900))
            for n in range(1500)
        ],
    }
    with closing(sqlite3.connect(path)) as database, database:
        for table, values in rows.items():
            marks = ",".join("?" * len(values[0]))
            database.executemany(f"INSERT INTO {table} VALUES ({marks})", values)
    assert reference_rows(path, "SELECT count(*) FROM orders") == [(731,)]
    return Analyst(path, f"CREATE TEMP VIEW {view}")


@pytest.fixture(scope="session")
def overview(store):
    return store.page("sales overview")


@pytest.fixture(scope="session")
def three(store):
    return store.page("revenue by month, top 5 products and the share by category in 2024")


@pytest.fixture
def analyst_of(tmp_path):
    return lambda script: Analyst(make_database(tmp_path / "own.sqlite", script))
