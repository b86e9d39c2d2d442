"""Constructs that need a schema of their own."""

from collections import Counter

import pytest

from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.planning.builtin.search import plan_builtin
from tallytree_sqlgen.planning.outcomes import Request
from tests.sqlgen.builtin.conftest import NOW, Asker
from tests.support.shop import make_database

FERRIES = """
CREATE TABLE operators (code TEXT PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE crew (
    id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, sex TEXT, age TEXT, city TEXT,
    is_certified BOOLEAN, manager_id INTEGER REFERENCES crew
);
CREATE TABLE agents (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE crossings (
    id INTEGER PRIMARY KEY, operator TEXT REFERENCES operators, year INTEGER, month INTEGER,
    day INTEGER, seconds INTEGER
);
INSERT INTO operators VALUES ('BW', 'Bluewater Lines', 'NO'), ('KS', 'Kestrel Shipping', 'IE');
INSERT INTO crew VALUES
    (1, 'Ines', 'Vale', 'F', '51', 'Bergen', 1, NULL),
    (2, 'Otto', 'Lund', 'M', '9', 'Bergen', 0, 1),
    (3, 'Mira', 'Holt', 'F', '30', 'Galway', 1, 1), (4, 'Ravi', 'Dunn', 'M', '100', 'Sligo', 1, 3);
INSERT INTO agents VALUES (1, 'Quayside', 'Galway'), (2, 'Northgate', 'Molde');
INSERT INTO crossings VALUES
    (1, 'BW', 2023, 12, 31, 500), (2, 'BW', 2024, 2, 1, 900), (3, 'KS', 2024, 2, 29, 4000),
    (4, 'BW', 2024, 3, 2, 610);
"""


@pytest.fixture(scope="module")
def ferries(tmp_path_factory):
    return Asker(make_database(tmp_path_factory.mktemp("ferries") / "own.sqlite", FERRIES))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("how many Bluewater crossings", [(3,)]),
        ("number of crossings of operators in Ireland", [(1,)]),
        ("crossings last month", [(2,)]),
        ("crossings by month in 2024", [("2024-02", 2), ("2024-03", 1)]),
        ("number of crossings longer than 10 min", [(3,)]),
        ("who reports to Ines Vale", [("Otto Lund",), ("Mira Holt",)]),
        ("crew reporting to Mira Holt", [("Ravi Dunn",)]),
        ("who is the manager of Ravi", [("Mira Holt",)]),
        ("how many managers", [(2,)]),
        ("how many people are older than 40", [(2,)]),
        ("first name of the youngest crew member", [("Otto",)]),
        ("average age of female crew", [(40.5,)]),
        ("how many certified crew", [(3,)]),
        ("last names of crew who are not certified", [("Lund",)]),
        ("cities with both crew and agents", [("Galway",)]),
        ("cities with agents but no crew", [("Molde",)]),
    ],
)
def test_answer_has_these_rows(ferries, text, rows):
    assert Counter(ferries.rows(text)) == Counter(rows)


def test_the_last_of_900_tables_can_be_asked_about():
    columns = (
        Column("id", "integer", "id", unique=True),
        Column("name", "text", "label"),
        Column("status", "text", "category", distinct_count=2, values=("open", "shut")),
        Column("amount", "real", "measure"),
    )
    tables = tuple(Table(f"ledger_{n}", columns, ("id",), 9, ("name",)) for n in range(900))
    catalog = Catalog("sqlite", "wide", tables)
    for text in ("total amount of ledger 899 by status", "number of open ledger_899"):
        outcome = plan_builtin(Request(text, catalog, NOW)).outcome
        assert outcome.components[0].query.source == "ledger_899"
