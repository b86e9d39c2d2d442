import json

import pytest

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.plans import model as m
from tests.sqlgen.service.calls import (
    CHANNEL,
    ORDERED_AT,
    between,
    build,
    dates,
    orders,
    query_page,
    rows_of,
    total,
)
from tests.support.errors import fails_with
from tests.support.shop import reference_rows

JANUARY = between("2024-01-01", "2024-01-31")
FEBRUARY = between("2024-02-01", "2024-02-29")
MARCH = dates("2024-03-01", "2024-03-31")
IN_MARCH = "FROM orders WHERE ordered_at LIKE '2024-03-%'"
RETAIL = m.In(of=m.Field(column="channel"), values=(m.Constant(value="retail"),))
COUNT = (m.Measure(name="n", of=m.Aggregate(function="count")),)
TO_ORDERS = (m.Hop(relationship="orders(customer_id)->customers", reverse=True),)
THEIR_JANUARY = between("2024-01-01", "2024-01-31", m.Field(path=TO_ORDERS, column="ordered_at"))
BEFORE_FEBRUARY = m.Compare(
    left=ORDERED_AT, operator="<", right=m.Constant(value="2024-02-01", type="date")
)
WITHOUT_ORDERS = f"""
    SELECT count(*) FROM customers c WHERE NOT EXISTS (SELECT 1 {IN_MARCH} AND customer_id = c.id)
"""

SET_TO_MARCH = {
    "no period": (orders(), f"SELECT sum(total) {IN_MARCH}"),
    "a period": (orders(where=JANUARY), f"SELECT sum(total) {IN_MARCH}"),
    "a comparison": (orders(where=BEFORE_FEBRUARY), f"SELECT sum(total) {IN_MARCH}"),
    "either of two months": (
        orders(where=m.AnyOf(of=(JANUARY, FEBRUARY))),
        f"SELECT sum(total) {IN_MARCH}",
    ),
    "a period in the measure": (
        orders(measures=(total(where=JANUARY),)),
        f"SELECT sum(total) {IN_MARCH}",
    ),
    "other filters stay": (
        orders(where=m.All(of=(JANUARY, RETAIL))),
        f"SELECT sum(total) {IN_MARCH} AND channel = 'retail'",
    ),
    "before the ranking": (
        orders(dimensions=(CHANNEL,), top=m.Top(count=1, by="total")),
        f"SELECT channel, sum(total) {IN_MARCH} GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
    ),
    "lines take their order's date": (
        m.Plan(source="order_lines", measures=COUNT),
        f"SELECT count(*) FROM order_lines WHERE order_id IN (SELECT id {IN_MARCH})",
    ),
    "customers with no order then": (
        m.Plan(
            source="customers",
            measures=COUNT,
            where=m.Not(of=m.Exists(path=TO_ORDERS, where=THEIR_JANUARY)),
        ),
        WITHOUT_ORDERS,
    ),
    "the same, without exists": (
        m.Plan(source="customers", measures=COUNT, where=m.Not(of=THEIR_JANUARY)),
        WITHOUT_ORDERS,
    ),
}


@pytest.mark.parametrize(("plan", "reference"), SET_TO_MARCH.values(), ids=SET_TO_MARCH)
async def test_a_date_range_replaces_the_saved_period(ann, shop, plan, reference):
    page = await build(ann, plan)
    parts = await query_page(ann, page, values=MARCH)
    assert rows_of(parts) == reference_rows(shop, reference)
    assert rows_of(parts) == reference_rows(shop, parts[0].result.sql)
    assert parts[0].sql_mode == pb.SQL_MODE_REBUILD
    assert (await ann.GetPage(pb.GetPageRequest(page_id=page.page_id))).page == page


async def test_a_relative_period_rolls_forward(ann):
    last_month = m.During(field=ORDERED_AT, period=m.Calendar(unit="month", offset=-1))
    page = await build(ann, orders(where=last_month), now="2024-02-10")
    assert rows_of(await query_page(ann, page, now="2024-03-31")) == [(20,)]
    assert rows_of(await query_page(ann, page, now="2024-04-01")) == [(270,)]


async def test_an_empty_end_is_open_and_an_empty_range_is_no_value(ann):
    page = await build(ann, orders(where=JANUARY))
    assert rows_of(await query_page(ann, page, values=dates(start="2024-03-31"))) == [(445,)]
    assert rows_of(await query_page(ann, page, values=dates(end="2023-12-31"))) == [(100,)]
    parts = await query_page(ann, page, values=dates())
    assert (rows_of(parts), parts[0].sql_mode) == ([(65,)], pb.SQL_MODE_ORIGINAL)


async def test_a_components_own_value_wins_over_the_pages(ann):
    page = await build(ann, orders(), orders(), orders())
    own = ({}, dates("2024-04-01", "2024-04-01"), {"date_range": pb.FilterValue()})
    queries = [
        pb.ArtifactQuery(artifact_id=artifact.artifact_id, local_values=values)
        for artifact, values in zip(page.artifacts, own, strict=True)
    ]
    parts = await query_page(ann, page, values=MARCH, queries=queries)
    assert rows_of(parts) == [(270,), (310,), (765,)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT sum(total) FROM orders",
        m.Plan(source="tags", measures=COUNT),
        orders(measures=(total("january", JANUARY), total("february", FEBRUARY))),
    ],
    ids=["sql", "undated", "two periods"],
)
async def test_a_range_is_never_silently_ignored(ann, query):
    page = await build(ann, orders(), query)
    stream = ann.QueryPage(pb.QueryPageRequest(page_id=page.page_id, values=MARCH))
    with fails_with(FailedPrecondition, "CANNOT_FILTER") as caught:
        await anext(stream)
    assert caught.value.facts["artifact_id"] == page.artifacts[1].artifact_id


async def test_only_a_page_over_dated_rows_has_the_filter(ann):
    for query, labels in ((orders(), ["Ordered at"]), ("SELECT id FROM ORDERS", ["Date range"])):
        filters = json.loads((await build(ann, query)).page_json)["filters"]
        assert [entry["label"] for entry in filters] == labels
    undated = await build(ann, m.Plan(source="tags", measures=COUNT), "SELECT id FROM tags")
    assert json.loads(undated.page_json)["filters"] == []
    with fails_with(InvalidArgument, "FILTER_NOT_FOUND"):
        await query_page(ann, undated, values=MARCH)


async def test_a_range_that_is_no_range_is_refused(ann):
    page = await build(ann, orders())
    for values in (dates("2024-02-30"), dates("2024-W10"), dates("2024-03-02", "2024-03-01")):
        with fails_with(InvalidArgument, "INVALID_FILTER_VALUE"):
            await query_page(ann, page, values=values)
