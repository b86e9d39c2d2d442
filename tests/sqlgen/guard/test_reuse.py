"""Work on one query is reused for another only where nothing that matters differs."""

from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

import sqlglot

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.guard.shapes import admit_compiled, shape_of
from tallytree_sqlgen.recent import Recent
from tests.sqlgen.compiler.database import NOW
from tests.support.errors import fails_with

COUNT = {"source": "orders", "measures": {"n": {"count": ""}}}


def test_each_value_reaches_the_query_and_the_sql_that_is_shown(shop_database):
    for least in (60, -1, 10_000):
        query = shop_database.prepare(**COUNT, where=["$total", ">", least])
        _, rows = shop_database.run(query)
        assert rows == shop_database.written(f"SELECT count(*) FROM orders WHERE total > {least}")


def test_names_that_differ_only_in_case_stay_apart(sqlite_shop):
    for name in "aA":
        query = sqlite_shop.prepare(source="orders", details={name: "$id"})
        assert sqlite_shop.run(query)[0] == [name]


def test_another_day_or_zone_gives_other_dates(sqlite_shop):
    today = {"kind": "calendar", "unit": "day"}
    where = {"kind": "period", "field": {"kind": "field", "column": "ordered_at"}, "period": today}
    clocks = NOW, NOW + timedelta(days=1), NOW.astimezone(ZoneInfo("Pacific/Kiritimati"))
    first, next_day, east = (sqlite_shop.prepare(now, **COUNT, where=where) for now in clocks)
    assert first.parameters != next_day.parameters == east.parameters


def test_a_verdict_holds_for_one_catalog_alone(sqlite_shop):
    whole, tree = sqlite_shop.catalog, sqlglot.parse_one("SELECT amount FROM payments")
    assert admit_compiled(tree, {}, whole).tables == [whole.table("payments")]
    with fails_with(InvalidArgument, "SQL_REFUSED"):
        admit_compiled(tree, {}, replace(whole, tables=(whole.table("orders"),)))


def test_shapes_differ_wherever_the_sql_does():
    texts = ["f(a, g(b))", "f(a, g(B))", "f(g(a), b)", "f(g(a, b))", "F(a, g(b))", "1", "'1'"]
    assert len({shape_of(sqlglot.parse_one(text)) for text in texts * 2}) == len(texts)


def test_what_went_unused_the_longest_makes_room():
    recent = Recent(budget=10)
    for key in "ab":
        recent.keep(key, key.upper(), 4)
    recent.find("a")
    recent.keep("c", "C", 4)
    assert list(map(recent.find, "abc")) == ["A", None, "C"]
    assert (recent.keep("huge", "H", 11), recent.find("huge")) == ("H", None)
