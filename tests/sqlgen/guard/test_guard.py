from pathlib import Path

import pytest
import yaml

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.queries import prepare
from tests.sqlgen.compiler.database import NOW
from tests.support.errors import fails_with

CASES = yaml.safe_load((Path(__file__).parent / "cases.yaml").read_text("utf-8"))


@pytest.mark.parametrize("sql", CASES["allowed"])
def test_a_right_query_keeps_its_rows(sql, sqlite_shop):
    query = prepare(sql, sqlite_shop.catalog, NOW)

    assert sqlite_shop.run(query)[1] == sqlite_shop.reference(sql)
    assert query.notes == ()


@pytest.mark.parametrize("sql", CASES["double_counting"])
def test_a_total_over_repeated_rows_is_refused(sql, sqlite_shop):
    with fails_with(InvalidArgument, "DOUBLE_COUNTING", "more than once"):
        prepare(sql, sqlite_shop.catalog, NOW)


@pytest.mark.parametrize(("sql", "saying"), CASES["refused"].items(), ids=ascii)
def test_anything_but_reading_known_data_is_refused(sql, saying, sqlite_shop, caplog):
    with fails_with(InvalidArgument, "SQL_REFUSED", saying):
        prepare(sql, sqlite_shop.catalog, NOW)
    assert not caplog.records


@pytest.mark.parametrize(
    ("sql", "saying"),
    [
        pytest.param(f"SELECT '{'x' * 60_000}'", "longer than", id="long"),
        pytest.param(f"SELECT {'(' * 2000}1{')' * 2000}", "too deeply", id="nested"),
        pytest.param(f"SELECT 1{' + 1' * 2000}", "too deeply", id="chained"),
    ],
)
def test_size_is_bounded(sql, saying, sqlite_shop):
    with fails_with(InvalidArgument, "SQL_REFUSED", saying):
        prepare(sql, sqlite_shop.catalog, NOW)


def test_subqueries_that_join_each_other_many_times_are_checked(sqlite_shop):
    steps = [f"t{n + 1} AS (SELECT a.id FROM t{n} a JOIN t{n} b ON a.id = b.id)" for n in range(9)]
    sql = f"WITH t0 AS (SELECT id FROM orders), {', '.join(steps)} SELECT SUM(id) FROM t9"

    assert "SUM(id)" in prepare(sql, sqlite_shop.catalog, NOW).sql


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT 1/4", 0.25),
        ("SELECT 1/4/2 + 1/(4/8)", 2.125),
        ("SELECT 100 * SUM(status = 'returned') / COUNT(*) FROM orders", 12.5),
        ("SELECT quantity / 4 FROM order_lines WHERE id = 1", 0.25),
        ("SELECT COUNT(*) / 100 * 100 FROM orders", 8),
        ("SELECT 1/0", None),
    ],
)
def test_division_keeps_fractions_and_says_so(sql, value, sqlite_shop):
    query = prepare(sql, sqlite_shop.catalog, NOW)

    assert sqlite_shop.run(query)[1] == [(value,)]
    assert "keeps fractions" in query.notes[0]


def test_only_what_was_checked_is_left_to_run(sqlite_shop):
    query = prepare("/* a note */ SELECT 1 -- ; DROP TABLE orders", sqlite_shop.catalog, NOW)

    assert query.sql.split() == query.shown_sql.split() == ["SELECT", "1"]
