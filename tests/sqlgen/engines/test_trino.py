"""Trino is slow to start, so all that needs it is in this file, the other engines' cases too."""

import asyncio
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from threading import Event
from types import SimpleNamespace

import pytest

from tallytree.errors import (
    DeadlineExceeded,
    InvalidArgument,
    NotFound,
    PermissionDenied,
    Unavailable,
)
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.engines.choice import server_engine
from tallytree_sqlgen.engines.typed.inspector import TypedInspector
from tallytree_sqlgen.engines.urls import parse_url
from tallytree_sqlgen.queries import Query, prepare
from tests.sqlgen.compiler import test_cases, test_schemas, test_times, test_values
from tests.sqlgen.compiler.database import NOW, Database, plain, rounded
from tests.sqlgen.guard import test_dialects
from tests.sqlgen.service.calls import dates, preview, query_page, rows_of
from tests.support.errors import fails_with
from tests.support.hosting import free_port, hosted
from tests.support.shop import SCHEMA
from tests.support.trino import PASSWORD, USER, trino_server
from tests.support.waiting import eventually

TOKEN = "123e4567-e89b-12d3-a456-426614174000"
SLOW = "SELECT max(a.orderkey + b.orderkey * c.orderkey) FROM orders a, orders b, orders c"
RUNNING = """SELECT 1 FROM system.runtime.queries WHERE source = 'tallytree'
    AND state NOT IN ('FINISHED', 'FAILED') AND regexp_like(query, '(?i)max[(]a|lineitem')"""
ALLOWED = [
    "SELECT date_format(date_trunc('month', ordered_at), '%Y-%m'), count_if(total > 50) "
    "FROM orders GROUP BY 1 ORDER BY 1",
    "SELECT date_diff('day', signed_up, DATE '2024-04-01'), day_of_week(signed_up), "
    "date_add('day', 1, signed_up), split_part(city, ' ', 1) FROM Customers ORDER BY id",
    "SELECT max_by(name, price), approx_distinct(category), "
    "listagg(name, ',') WITHIN GROUP (ORDER BY id) FROM products",
]
REFUSED = {
    "SELECT * FROM system.runtime.queries": "no database before it",
    "SELECT * FROM tpch.tiny.orders": "no database before it",
    'SELECT * FROM "orders$partitions"': "no table",
    'SELECT "$path" FROM orders': "none of the query",
    "SELECT * FROM TABLE(sequence(start => 1, stop => 9))": "as a table",
    "SELECT * FROM TABLE(system.query(query => 'SELECT 1'))": "as a table|its own name",
    "SELECT * FROM orders CROSS JOIN UNNEST(ARRAY[1, 2]) AS u (n)": "as a table",
    "WITH FUNCTION f() RETURNS INT RETURN 1 SELECT f()": "no table",
    "SELECT current_groups()": "not allowed",
    "SELECT sequence(1, 9)": "not allowed",
    "SELECT version()": "not allowed",
    "SELECT CURRENT_USER": "variables",
    "SELECT ?": "parameter",
    "CALL system.flush_metadata_cache()": "Only a SELECT",
}


def query(sql, **parameters):
    return Query(sql, parameters, sql)


def engine_at(url):
    return server_engine(parse_url(url), by_operator=False)


@pytest.fixture(scope="module")
def trino(tmp_path_factory):
    with trino_server(tmp_path_factory.mktemp("trino")) as server:
        yield server


@pytest.fixture(scope="module")
def tpch(trino):
    return trino.schema("tpch", "tiny")


@pytest.fixture(scope="module")
def make(trino, databases):
    def create(dialect, script):
        return (
            trino.create_like(script) if dialect == "trino" else databases.create(dialect, script)
        )

    engines = SimpleNamespace(create=create)

    @cache
    def make(script=SCHEMA, *, native=False):
        database = Database(engines, "trino", script, native=native)
        if "id INTEGER PRIMARY KEY" in script and script != SCHEMA:
            # These cases expect rows in the order of a key, and Trino declares none.
            tables = tuple(replace(t, primary_key=("id",)) for t in database.catalog.tables)
            database.catalog = replace(database.catalog, tables=tables)
        return database

    return make


@pytest.fixture
def shop_database(make):
    return make()


@pytest.fixture
def events(make):
    return make(test_times.events_script("trino"), native=True)


@pytest.mark.parametrize("case", test_cases.ANSWERED, ids=lambda case: case["name"])
def test_rows_match_reference_sql(case, shop_database):
    compiled = shop_database.prepare(**case["plan"])

    assert rounded(plain(shop_database.stored.run(compiled).rows)) == rounded(
        shop_database.reference(case["same_rows_as"])
    )
    # The shown SQL can also be sent back, as a reviewer would.
    prepare(compiled.shown_sql, shop_database.catalog, NOW)


def test_a_filter_may_mix_a_row_with_those_far_below_it(shop_database):
    book = ["$orders.order_lines.products.category", "=", "book"]
    either = {"any": [book, ["$region_id", "=", 2]]}
    where = {"all": [["$orders.order_lines.quantity", "=", 2], either]}

    rows = shop_database.rows(source="customers", details={"id": "$id"}, where=where)

    assert rows == shop_database.reference(
        """SELECT DISTINCT c.id FROM customers c JOIN orders o ON o.customer_id = c.id
        JOIN order_lines l ON l.order_id = o.id JOIN products p ON p.id = l.product_id
        WHERE quantity = 2 AND (category = 'book' OR region_id = 2) ORDER BY 1"""
    )


def test_ranges_of_numbers_and_fiscal_years(shop_database):
    groups = {
        "year": {"of": "$ordered_at", "grain": "year", "year_start": 4},
        "tenths": {"of": ["$shipping", "/", 10], "bin_width": 0.3},
    }
    rows = shop_database.rows(source="orders", details=groups, where=["$total", ">", 95])

    assert rows == [("FY2024", 0.3), ("FY2024", 0.3), ("FY2025", 1.2)]


test_buckets = test_times.test_instants_are_bucketed_in_the_users_zone_and_nothing_else_shifts
test_the_hour_before = test_times.test_the_hour_before_is_on_the_users_clock
test_split_dates = test_times.test_a_date_is_put_together_from_its_parts
test_texts_stay_apart = test_values.test_texts_that_differ_in_case_accent_or_spaces_stay_apart
test_text_filters = test_values.test_no_collation_widens_a_filter
test_fractions = test_values.test_whole_numbers_keep_their_fractions_and_do_not_overflow
test_text_as_number = test_values.test_text_can_be_read_as_a_number
test_like = test_schemas.test_like_ignores_case_beyond_ascii
test_large_numbers = test_schemas.test_large_numbers_are_matched_exactly
test_written_division = test_dialects.test_division_keeps_fractions_and_by_zero_gives_null


@pytest.mark.parametrize("column", ["offset_at", "millis_at", "local_at", "plain_date"])
def test_periods(events, column):
    test_times.test_a_period_holds_the_rows_that_its_buckets_do(events, column, "America/New_York")


def test_decimals_stay_exact(make):
    test_values.test_decimals_stay_exact(make)


def test_a_quotient_or_a_mean_of_decimals_keeps_its_digits(make):
    database = make("CREATE TABLE t (x DECIMAL(9, 1)); INSERT INTO t VALUES (1), (0), (0)")

    assert database.rows(source="t", measures={"mean": {"avg": "$x"}}) == [(1 / 3,)]
    assert database.written("SELECT SUM(x) * 1.0 / COUNT(*), 1.0 / 3 FROM t") == [(1 / 3, 1 / 3)]


def test_a_group_may_be_calculated_with_constants(shop_database):
    since = {"kind": "constant", "value": "2023-01-15", "type": "date"}
    groups = {"days": ["$signed_up", "-", since], "double": ["$id", "*", 2.5]}

    assert shop_database.rows(
        source="customers",
        dimensions=groups,
        measures={"n": {"count": ""}},
        where=["$last_name", "=", "O'Neil"],
    ) == [(0, 5, 1)]


def test_awkward_names_and_values_stay_themselves(make):
    database = make(
        """CREATE TABLE "order items" ("a""b" TEXT, "%(p1)s ?" TEXT, "销售额" INTEGER);
        INSERT INTO "order items" VALUES ('x', 'O''Neil \\ 50%_? 北京', 2), ('y', '', 3)"""
    )

    assert database.rows(
        source="order items",
        dimensions={"Select %s": '$a"b'},
        measures={"销售额": {"sum": "$销售额"}},
        where=["$%(p1)s ?", "=", "O'Neil \\ 50%_? 北京"],
    ) == [("x", 2)]


@pytest.mark.parametrize(
    "sql", [sql for sql in test_dialects.CASES["allowed"]["all"] if "NATURAL" not in sql] + ALLOWED
)
def test_a_right_query_keeps_its_rows(sql, shop_database):
    guarded = prepare(sql, shop_database.catalog, NOW)

    assert shop_database.stored.run(guarded).rows == shop_database.stored.rows(sql)


@pytest.mark.parametrize(
    ("sql", "saying"), (test_dialects.CASES["refused"]["all"] | REFUSED).items()
)
def test_anything_but_reading_known_data_is_refused(sql, saying, shop_database):
    with fails_with(InvalidArgument, "SQL_REFUSED", saying):
        prepare(sql, shop_database.catalog, NOW)


def test_every_kind_of_value_becomes_a_cell(tpch):
    cells = {
        "9007199254740993": 9007199254740993,
        "12345678901234567.89": Decimal("12345678901234567.89"),
        "DATE '2024-03-31'": date(2024, 3, 31),
        "TIMESTAMP '2024-07-01 01:30:00 Asia/Shanghai'": datetime(2024, 6, 30, 17, 30, tzinfo=UTC),
        "current_timezone()": "UTC",
        "TIME '09:30:00'": "09:30:00",
        "INTERVAL '51' HOUR": "2 days 03:00:00",
        "INTERVAL '14' MONTH": "14 months",
        f"UUID '{TOKEN}'": TOKEN,
        "X'00ff'": b"\0\xff",
        "ARRAY[1.10, NULL]": "[1.10, null]",
        "MAP(ARRAY['北京'], ARRAY[true])": '{"北京": true}',
    }

    assert tpch.run(query(f"SELECT {', '.join(cells)}")).rows == [tuple(cells.values())]


def test_other_types_are_read_as_text_or_left_out(trino):
    schema = trino.create(
        f"""CREATE TABLE t AS SELECT CAST('ab' AS CHAR(4)) code, UUID '{TOKEN}' token,
        ARRAY['a'] tags, JSON '{{"n":1}}' extra, CAST(ROW(1) AS ROW(updated INTEGER)) point,
        ARRAY[X'00'] blobs, approx_set(1) sketch"""
    )
    database = Database(SimpleNamespace(create=lambda *_: schema), "trino", native=True)
    values = {"code": "ab", "token": TOKEN, "tags": '["a"]', "extra": '{"n":1}'}
    values["point"] = '{"updated":1}'

    assert {c.name: c.values[0] for c in database.catalog.table("t").columns} == values
    assert database.rows(
        source="t", dimensions={name: f"${name}" for name in values}, where=["$code", "=", "ab"]
    ) == [tuple(values.values())]


def test_keys_are_inferred_from_names_and_values(shop_database):
    inferred = shop_database.stored.catalog().relationships

    assert all(key.inferred for key in inferred)
    assert {key.name for key in inferred} == {k.name for k in shop_database.catalog.relationships}


def test_a_table_that_there_is_no_time_to_scan_gets_no_unproven_key(tpch):
    with tpch.engine.connect(120) as session:
        tables = {t.name: t for t in TypedInspector(session, Event(), scan_seconds=0).tables()}

    assert (tables["orders"].row_count, tables["orders"].columns[0].unique) == (15_000, False)
    assert (tables["nation"].row_count, tables["nation"].columns[0].unique) == (25, True)


def test_the_row_cap_ends_the_query(trino):
    huge = trino.schema("tpch", "sf100")

    result = huge.run(query("SELECT orderkey FROM lineitem"), max_rows=450)

    assert (len(result.rows), result.truncated) == (450, True)
    assert not huge.rows(RUNNING)


def test_trino_keeps_the_time_limit_by_itself(tpch):
    with fails_with(DeadlineExceeded, "QUERY_TIMED_OUT"):
        tpch.engine.run(query(SLOW), 10, 1).fetch()


def test_the_connection_refuses_writes_that_the_guard_might_miss(shop_database):
    for sql in ("INSERT INTO tags VALUES (9, 'x')", "DROP TABLE tags", "SELECT 1; DROP TABLE tags"):
        with pytest.raises(InvalidArgument):
            shop_database.stored.run(query(sql))
    assert shop_database.stored.rows("SELECT count(*) FROM tags") == [(3,)]


def test_a_query_runs_in_a_read_only_transaction_that_then_ends(tpch):
    transactions = "SELECT read_only FROM system.runtime.transactions WHERE NOT auto_commit_context"

    assert tpch.run(query(transactions)).rows == [(True,)]
    assert tpch.rows(transactions) == []


def test_a_failure_says_why(tpch):
    with fails_with(InvalidArgument, "QUERY_FAILED", "query: Column 'churn' cannot be resolved"):
        tpch.run(query("SELECT churn FROM orders"))


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_a_password_travels_over_verified_https(trino):
    def regions(password, options):
        url = f"trino://{USER}:{password}@127.0.0.1:{trino.https_port}/tpch/tiny{options}"
        return engine_at(url).run(query("SELECT count(*) FROM region"), 1, 120).fetch().rows

    trusting = f"?ssl_ca={trino.authority}"
    assert regions(PASSWORD, trusting) == regions(PASSWORD, "?sslmode=require") == [(5,)]
    with fails_with(Unavailable, "DATA_UNAVAILABLE", "no secure connection"):
        regions(PASSWORD, "")
    with fails_with(PermissionDenied, "DATA_LOGIN_FAILED"):
        regions("mistyped", trusting)


def test_a_wrong_address_says_what_is_wrong(trino):
    for path in ("nothing/tiny", "tpch/nothing"):
        with fails_with(NotFound, "DATA_NOT_FOUND", path):
            engine_at(f"trino://ann@127.0.0.1:{trino.port}/{path}").fingerprint()
    with fails_with(Unavailable, "DATA_UNAVAILABLE", "did not accept"):
        engine_at(f"trino://ann@127.0.0.1:{free_port()}/tpch/tiny").fingerprint()


@pytest.fixture(scope="module")
async def sales(trino, tmp_path_factory):
    """The service, over more orders than a sample holds."""
    schema = trino.create(
        """CREATE TABLE customers AS
        SELECT custkey id, mktsegment segment FROM tpch.tiny.customer""",
        """CREATE TABLE orders AS SELECT orderkey, custkey customer_id, orderdate order_date,
        CAST(totalprice AS DECIMAL(12, 2)) amount FROM tpch.tiny.orders""",
    )
    home = tmp_path_factory.mktemp("home")
    async with hosted(home, "sqlgen", data=(schema.location,), query_timeout_seconds=600) as up:
        yield schema, up.caller().sqlgen


async def test_a_question_becomes_a_page_whose_filter_changes_its_rows(sales):
    schema, sqlgen = sales
    reference = """SELECT segment, sum(amount) FROM orders JOIN customers ON id = customer_id
        WHERE year(order_date) BETWEEN {} AND {} GROUP BY 1 ORDER BY 1"""

    planned = await sqlgen.Plan(pb.PlanRequest(text="total amount by segment"))
    page = (await sqlgen.BuildPage(pb.BuildPageRequest(proposal=planned.proposal))).page
    whole = await query_page(sqlgen, page)
    one_year = await query_page(sqlgen, page, values=dates("1995-01-01", "1995-12-31"))

    assert sorted(rows_of(whole)) == schema.rows(reference.format(1900, 2100))
    assert sorted(rows_of(one_year)) == schema.rows(reference.format(1995, 1995))


async def test_cancelling_stops_the_query_in_trino(sales):
    schema, sqlgen = sales
    call = asyncio.create_task(preview(sqlgen, SLOW))
    await eventually(lambda: schema.rows(RUNNING))
    call.cancel()
    await eventually(lambda: not schema.rows(RUNNING))
