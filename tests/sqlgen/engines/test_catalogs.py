from datetime import date
from threading import Event

import pytest

from tallytree_sqlgen.catalog.building import build_catalog
from tallytree_sqlgen.engines.typed.inspector import TypedInspector
from tests.support.databases import DIALECTS

TYPED = DIALECTS[1:]
ZONED = {"duckdb": "TIMESTAMPTZ", "postgres": "TIMESTAMPTZ", "mysql": "TIMESTAMP NULL"}
LOCAL = {"duckdb": "TIMESTAMP", "postgres": "TIMESTAMP", "mysql": "DATETIME"}
BYTES = {"duckdb": "BLOB", "postgres": "BYTEA", "mysql": "BLOB"}
NUMBERS = {
    "duckdb": "generate_series(1, 12000) AS n(seq)",
    "postgres": "generate_series(1, 12000) AS n(seq)",
    "mysql": "seq_1_to_12000",
}


def links(catalog):
    return {link.name: link.inferred for link in catalog.relationships}


@pytest.mark.parametrize("dialect", TYPED)
def test_types_and_roles_come_from_the_declarations(databases, dialect):
    script = f"""
        CREATE TABLE "Odd ""Sales"" 100%" (
            id INTEGER PRIMARY KEY, "销售额" DECIMAL(20, 2), weight DOUBLE PRECISION, paid BOOLEAN,
            "group" VARCHAR(20), sold DATE, seen {LOCAL[dialect]}, sent {ZONED[dialect]},
            created_at BIGINT, spelt VARCHAR(10), token UUID, extra JSON, opens TIME,
            photo {BYTES[dialect]}, year INTEGER, month INTEGER, day INTEGER
        );
        INSERT INTO "Odd ""Sales"" 100%" VALUES (
            1, 2.5, 1.5, true, 'a', '2024-03-31', '2024-03-31 23:00:00', '2024-03-31 01:00:00',
            1711900000, '2024-03-31', '123e4567-e89b-12d3-a456-426614174000', '{{}}', '09:00:00',
            'ab', 2020, 2, 29
        );
        INSERT INTO "Odd ""Sales"" 100%" (id, "group") VALUES (2, 'a');
        CREATE VIEW groups_of_sales AS SELECT "group" FROM "Odd ""Sales"" 100%"
    """
    catalog = databases.create(dialect, script).catalog()
    table = catalog.table('Odd "Sales" 100%')
    assert (catalog.dialect, table.row_count, table.primary_key) == (dialect, 2, ("id",))
    assert {c.name: (c.type, c.time_storage or c.role) for c in table.columns} == {
        "id": ("integer", "id"),
        "销售额": ("decimal", "measure"),
        "weight": ("real", "measure"),
        "paid": ("boolean", "category"),
        "group": ("text", "category"),
        "sold": ("date", "date"),
        "seen": ("timestamp", "local"),
        "sent": ("timestamp", "zoned"),
        "created_at": ("timestamp", "unix_seconds"),
        **dict.fromkeys(("spelt", "token", "extra", "opens"), ("text", "category")),
        "photo": ("binary", "label"),
        **dict.fromkeys(("year", "month", "day"), ("integer", "category")),
        "date": ("date", "date"),
    }
    days = {table.column(name).maximum for name in ("sold", "seen", "sent", "created_at")}
    assert days == {date(2024, 3, 31)}
    assert [column.name for column in table.columns if not column.has_nulls] == ["id", "group"]
    assert catalog.table("groups_of_sales").column("group").values == ("a",)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_joins_are_declared_or_inferred_but_never_guessed(databases, dialect):
    script = """
        CREATE TABLE bins (aisle INTEGER, shelf INTEGER, PRIMARY KEY (aisle, shelf));
        CREATE TABLE products (id INTEGER, year INTEGER);
        CREATE TABLE shops (id INTEGER);
        CREATE TABLE clerks (id INTEGER);
        CREATE TABLE depots (code VARCHAR(9));
        CREATE TABLE orders (
            year INTEGER, product_id INTEGER, shop_id INTEGER, clerk_id INTEGER, depot VARCHAR(9),
            s INTEGER, a INTEGER, FOREIGN KEY (a, s) REFERENCES bins (aisle, shelf)
        );
        INSERT INTO bins VALUES (1, 2);
        INSERT INTO products VALUES (1, 2023), (2, 2024);
        INSERT INTO shops VALUES (1), (1), (2);
        INSERT INTO clerks VALUES (7), (8);
        INSERT INTO depots VALUES ('5%'), ('north');
        INSERT INTO orders VALUES (2023, 1, 1, 1, '5%', 2, 1), (2024, 2, 2, 2, '5%', 2, 1)
    """
    assert links(databases.create(dialect, script).catalog()) == {
        "orders(a,s)->bins": False,
        "orders(product_id)->products": True,
        "orders(depot)->depots": True,
    }


@pytest.mark.parametrize(
    ("dialect", "script"),
    [
        (
            "mysql",
            """CREATE TABLE depots (code VARCHAR(9)); CREATE TABLE orders (depot VARCHAR(9));
            INSERT INTO depots VALUES ('a'), ('A'); INSERT INTO orders VALUES ('a')""",
        ),
        (
            "mysql",
            """CREATE TABLE depots (code INTEGER, KEY (code));
            CREATE TABLE orders (depot INTEGER, FOREIGN KEY (depot) REFERENCES depots (code));
            INSERT INTO depots VALUES (1), (1); INSERT INTO orders VALUES (1)""",
        ),
        (
            "duckdb",
            """CREATE TABLE depots (code TEXT); CREATE TABLE orders (depot TEXT COLLATE NOCASE);
            INSERT INTO depots VALUES ('a'), ('A'); INSERT INTO orders VALUES ('a')""",
        ),
        (
            "postgres",
            """CREATE TABLE depots (code INTEGER PRIMARY KEY);
            CREATE TABLE old () INHERITS (depots);
            INSERT INTO depots VALUES (1); INSERT INTO old VALUES (1);
            CREATE TABLE orders (depot INTEGER REFERENCES depots); INSERT INTO orders VALUES (1)""",
        ),
    ],
    ids=["letter case", "a key onto repeats", "a collation", "inherited rows"],
)
def test_a_join_that_would_repeat_rows_is_no_relationship(databases, dialect, script):
    assert not any(
        n.startswith("orders") for n in links(databases.create(dialect, script).catalog())
    )


@pytest.fixture(scope="module", params=TYPED)
def large(databases, request):
    script = f"""
        CREATE TABLE t (
            id INTEGER PRIMARY KEY, code INTEGER, serial VARCHAR(9), kind VARCHAR(9), sold DATE
        );
        INSERT INTO t SELECT seq, seq, concat('s', seq), 'most', DATE '2024-01-01'
        FROM {NUMBERS[request.param]};
        INSERT INTO t VALUES (20000, 11999, NULL, 'rare', '2024-05-05')
    """
    return databases.create(request.param, script)


def test_one_odd_row_among_many_is_noticed(large):
    table = large.catalog().table("t")
    assert table.row_count == 12001
    assert [column.name for column in table.columns if column.unique] == ["id", "serial"]
    assert [column.name for column in table.columns if column.has_nulls] == ["serial"]
    assert table.column("kind").values == ("most", "rare")
    assert table.column("sold").maximum == date(2024, 5, 5)


def test_a_table_too_large_to_scan_claims_only_what_is_declared(large):
    with large.engine.connect(60) as session:
        table = build_catalog(TypedInspector(session, Event(), scan_seconds=0)).table("t")
    assert table.row_count > 5000
    assert [column.name for column in table.columns if column.unique] == ["id"]
    assert [column.name for column in table.columns if not column.has_nulls] == ["id"]
    assert table.column("kind").values == ("most",)
    assert table.column("sold").maximum is None


@pytest.mark.parametrize("dialect", TYPED)
def test_the_fingerprint_follows_the_schema_and_not_the_rows(databases, dialect):
    database = databases.create(dialect, "CREATE TABLE t (x INTEGER)")
    first = database.catalog().fingerprint
    assert database.execute("INSERT INTO t VALUES (1)").engine.fingerprint() == first
    assert database.execute("ALTER TABLE t ADD y INTEGER").engine.fingerprint() != first


@pytest.mark.parametrize("dialect", ["duckdb", "mysql"])
def test_a_broken_view_is_left_out(databases, dialect):
    script = """CREATE TABLE kept (x INTEGER); CREATE TABLE gone (x INTEGER);
        CREATE VIEW v AS SELECT x FROM gone; DROP TABLE gone"""
    assert [table.name for table in databases.create(dialect, script).catalog().tables] == ["kept"]
