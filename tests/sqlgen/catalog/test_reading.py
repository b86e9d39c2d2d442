import sqlite3
from contextlib import closing
from threading import Event

from tallytree_sqlgen.catalog.building import build_catalog
from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.engines.sqlite.inspector import SqliteInspector
from tests.support import needs
from tests.support.shop import make_database


def names(catalog):
    return [table.name for table in catalog.tables]


def test_views_are_read_and_what_cannot_be_read_is_skipped(catalog_of):
    catalog = catalog_of("""
        CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, a INT, twice AS (a * 2));
        INSERT INTO t (a) VALUES (1);
        CREATE VIEW good AS SELECT a FROM t;
        CREATE VIEW broken AS SELECT * FROM dropped;
        CREATE VIEW failing AS SELECT json('{' || a) AS x FROM t;
        CREATE VIRTUAL TABLE search USING fts5(body);
        PRAGMA writable_schema = ON;
        INSERT INTO sqlite_master VALUES ('table', 'v', 'v', 0, 'CREATE VIRTUAL TABLE v USING x');
    """)
    assert names(catalog) == ["good", "t"]
    assert catalog.table("t").column("twice").maximum == 2


def test_a_view_that_never_ends_is_skipped():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("""
            CREATE VIEW a AS
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT * FROM n;
            CREATE TABLE t (x);
        """)
        assert names(build_catalog(SqliteInspector(connection, Event(), view_seconds=0.1))) == ["t"]


def test_large_views_and_tables_without_row_ids_are_read(catalog_of):
    catalog = catalog_of("""
        CREATE TABLE t (id INT PRIMARY KEY, kind TEXT) WITHOUT ROWID;
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000)
        INSERT INTO t SELECT i, CASE WHEN i < 6000 THEN 'usual' ELSE 'last' END FROM n;
        CREATE VIEW v AS SELECT * FROM t;
    """)
    assert [table.column("kind").values for table in catalog.tables] == [("usual", "last")] * 2


def test_the_fingerprint_follows_the_schema_and_not_the_data(tmp_path):
    path = make_database(tmp_path / "shop.sqlite")
    first = read_sqlite_catalog(path).fingerprint
    make_database(path, "DELETE FROM payments; CREATE INDEX i ON orders (status); ANALYZE")
    assert read_sqlite_catalog(path).fingerprint == first
    make_database(path, "ALTER TABLE orders ADD note")
    assert read_sqlite_catalog(path).fingerprint != first


def test_the_last_of_900_tables_is_known_as_well_as_the_first(catalog_of):
    tables = "".join(
        f"CREATE TABLE t{n} (id INTEGER PRIMARY KEY, t{n - 1}_id INT, code TEXT, colour TEXT);"
        f"INSERT INTO t{n} VALUES (1, 1, 'AAA', 'red{n}'), (2, 1, 'BBB', 'red{n}');"
        for n in range(1, 900)
    )
    wide = ", ".join(f"{n} AS c{n}" for n in range(400))
    catalog = catalog_of(f"BEGIN; {tables} CREATE TABLE wide AS SELECT {wide}; COMMIT")
    assert len(catalog.tables) == 900
    assert len(catalog.relationships) == 898
    assert catalog.table("t899").column("colour").values == ("red899",)
    assert catalog.table("wide").column("c399").maximum == 399


def test_a_real_database_with_declared_keys(chinook):
    catalog = read_sqlite_catalog(chinook)
    assert [link.inferred for link in catalog.relationships] == [False] * 11
    assert [(metric.name, metric.table) for metric in catalog.metrics] == [
        ("revenue", "InvoiceLine")
    ]
    assert catalog.table("Invoice").column("InvoiceDate").time_storage == "local"


def test_a_real_database_without_declared_keys():
    catalog = read_sqlite_catalog(needs.shared("data/flights.sqlite"))
    assert {link.name for link in catalog.relationships} == {
        "flights(carrier)->airlines",
        "flights(tailnum)->planes",
        "flights(origin)->airports",
        "flights(dest)->airports",
        "weather(origin)->airports",
    }
    flights = catalog.table("flights")
    measures = [column.name for column in flights.columns if column.role == "measure"]
    assert measures == ["dep_delay", "arr_delay", "air_time", "distance"]
    assert flights.column("time_hour").time_storage == "zoned"
    assert flights.column(flights.time_column).parts == ("year", "month", "day")
