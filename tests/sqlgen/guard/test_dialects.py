"""Written SQL, on each of the engines."""

from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import yaml

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.queries import prepare
from tests.sqlgen.compiler.database import NOW, plain, rounded
from tests.support.databases import DIALECTS
from tests.support.errors import fails_with

CASES = yaml.safe_load((Path(__file__).parent / "dialects.yaml").read_text("utf-8"))


def each(kind):
    cases = CASES[kind]
    pairs = [(d, sql) for d in DIALECTS for key in ("all", d) for sql in cases.get(key, ())]
    return pytest.mark.parametrize(("dialect", "sql"), pairs)


@each("allowed")
def test_a_right_query_keeps_its_rows(sql, shop_database):
    assert shop_database.written(sql) == plain(shop_database.stored.rows(sql))


@each("refused")
def test_anything_but_reading_known_data_is_refused(sql, dialect, shop_database, caplog):
    saying = (CASES["refused"]["all"] | CASES["refused"].get(dialect, {}))[sql]

    with fails_with(InvalidArgument, "SQL_REFUSED", saying):
        prepare(sql, shop_database.catalog, NOW)
    assert not caplog.records


@pytest.mark.parametrize("total", ["SUM(o.total)", "COUNT(*)", "SUM(o.shipping + l.quantity)"])
def test_a_total_over_repeated_rows_is_refused(total, shop_database):
    joins = "JOIN order_lines l ON l.order_id = o.id JOIN payments p ON p.order_id = o.id"

    with fails_with(InvalidArgument, "DOUBLE_COUNTING", "more than once"):
        shop_database.written(f"SELECT {total} FROM orders o {joins}")


def test_division_keeps_fractions_and_by_zero_gives_null(shop_database):
    sql = "SELECT 1/4, ROUND(SUM(id) / COUNT(*), 1), MAX(id) / (MIN(id) - 1) FROM orders"

    assert rounded(shop_database.written(sql)) == [(0.25, 4.5, None)]


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("ordered_at BETWEEN '2024-03-01' AND '2024-03-31'", [4, 6, 7, 8]),
        ("ordered_at NOT BETWEEN '2024-01-01' AND '2024-03-31'", [1, 5]),
        ("ordered_at <= '2024-02-29'", [1, 2, 3]),
        ("DATE('2024-02-29') >= o.ordered_at", [1, 2, 3]),
        ("ordered_at = '2024-03-31'", [4]),
        ("ordered_at IN ('2024-03-31', '2023-11-05')", [1, 4]),
        ("ordered_at NOT IN ('2024-03-31', '2023-11-05', '2024-02-29')", [2, 5, 6, 7, 8]),
        ("'2024-03-31' <> ordered_at", [1, 2, 3, 5, 6, 7, 8]),
        (
            "id IN (SELECT id FROM (SELECT id, ordered_at t FROM orders) s WHERE t<='2023-11-05')",
            [1],
        ),
    ],
)
def test_a_range_that_ends_at_a_date_covers_that_day(condition, ids, shop_database):
    sql = f"SELECT id FROM orders o WHERE {condition} ORDER BY id"
    query = prepare(sql, shop_database.catalog, NOW)

    assert shop_database.run(query)[1] == [(number,) for number in ids]
    assert "whole day" in query.notes[0]


def test_a_time_may_be_set_against_its_own_midnight(shop_database):
    sql = "SELECT COUNT(*) FROM orders WHERE id < 4 AND ordered_at <> DATE(ordered_at)"
    assert shop_database.written(sql) == [(3,)]


def test_a_unix_time_is_not_compared_with_a_date(make):
    database = make("CREATE TABLE t (sent_at BIGINT); INSERT INTO t VALUES (1711908000)")

    with fails_with(InvalidArgument, "SQL_REFUSED", "Convert the column"):
        database.written("SELECT 1 FROM t WHERE sent_at <= '2024-03-31'")


@pytest.mark.parametrize(
    ("sql", "is_said"),
    [
        ("SELECT MAX(sent_at) / 86400 FROM t", True),
        ("SELECT CURRENT_DATE", True),
        ("SELECT COUNT(*) FROM t", False),
    ],
)
def test_sql_that_counts_in_utc_says_so_to_a_user_elsewhere(sql, is_said, make):
    database = make("CREATE TABLE t (sent_at BIGINT); INSERT INTO t VALUES (1711908000)")

    def says_so(zone):
        now = NOW.replace(month=1, tzinfo=ZoneInfo(zone))
        return "in UTC" in " ".join(prepare(sql, database.catalog, now).notes)

    assert list(map(says_so, ("Asia/Shanghai", "Europe/London", "UTC"))) == [is_said] * 2 + [False]


@pytest.fixture
def without_prices(shop_database):
    """The shop's catalog as a semantic layer leaves it when it hides a column."""
    catalog, products = shop_database.catalog, shop_database.catalog.table("products")
    fewer = replace(products, columns=products.columns[:-1])
    return replace(catalog, tables=tuple(fewer if t is products else t for t in catalog.tables))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM products WHERE id = 1",
        "SELECT p.* FROM products p JOIN tags ON tags.id = p.id WHERE p.id = 1",
        "SELECT * FROM (SELECT * FROM products) p WHERE id = 1",
        "SELECT * FROM products JOIN (SELECT 1 AS id) one USING (id)",
    ],
)
def test_a_star_shows_no_hidden_column(sql, shop_database, without_prices):
    assert shop_database.run(prepare(sql, without_prices, NOW)) == (
        ["id", "name", "category"],
        [(1, "Atlas", "book")],
    )


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT 99 AS price FROM products WHERE price < 20", []),
        ("SELECT (SELECT MIN(price + id) FROM products) FROM (SELECT 98 AS price) o", [(99,)]),
    ],
)
@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_a_namesake_does_not_reach_a_hidden_column(sql, rows, shop_database, without_prices):
    products = replace(without_prices.table("products"), hides_columns=True)
    query = prepare(sql, replace(without_prices, tables=(products,)), NOW)

    assert shop_database.run(query)[1] == rows


def test_a_comment_that_the_server_would_run_is_dropped(shop_database):
    assert shop_database.written("SELECT 1 /*! + 1 */") == [(1,)]
