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
    component,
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


async def test_the_last_seven_days_are_resolved_anew_and_said(ann):
    week = m.During(field=ORDERED_AT, period=m.Trailing(count=7, unit="day"))
    page = await build(ann, orders(where=week), now="2024-03-25")
    [saved] = json.loads(page.page_json)["filters"]
    assert saved["value"] == {"start_date": "2024-03-19", "end_date": "2024-03-25"}
    assert saved["period"] == {"kind": "trailing", "count": 7, "unit": "day"}
    [part] = await query_page(ann, page, now="2024-03-31")
    assert (rows_of([part]), part.sql_mode) == ([(170,)], pb.SQL_MODE_ORIGINAL)
    assert part.date_range == pb.DateRange(start_date="2024-03-25", end_date="2024-03-31")
    assert "2024-03-31" in part.reading


@pytest.mark.parametrize("unit", [None, "month"])
async def test_a_previous_period_moves_with_the_range(ann, unit):
    previous = m.Measure(name="total_previous", of=m.Shift(of=total().of, unit=unit))
    page = await build(ann, orders(measures=(total(), previous), where=FEBRUARY))
    assert json.loads(page.page_json)["components"][0]["measures"][1]["previousOf"] == "total"
    assert rows_of(await query_page(ann, page)) == [(20, 65)]
    assert rows_of(await query_page(ann, page, values=MARCH)) == [(270, 20)]
    quarter = dates("2024-01-01", "2024-03-31")
    assert rows_of(await query_page(ann, page, values=quarter)) == [(355, 100)]
    for no_end in ("", "9999-12-31"):
        assert rows_of(await query_page(ann, page, values=dates("2024-04-01", no_end))) == [(310,)]


async def test_no_title_names_a_period_that_was_replaced(ann):
    plan = orders(where=JANUARY)
    january, march = "January 2024", "March 2024"
    components = [component(plan, title="How we did in Jan"), component(plan, title="Total")]
    page = await build(ann, proposal=pb.Proposal(title=f"Sales, {january}", components=components))
    first, second = await query_page(ann, page, values=MARCH)
    assert [first.page_title, first.title, second.title] == [
        f"Sales, {march}",
        f"Total, {march}",
        "Total",
    ]
    assert "2024-01" not in first.reading


async def test_a_component_that_a_value_cannot_reach_says_so(ann):
    page = await build(ann, orders(), m.Plan(source="tags", measures=COUNT), "SELECT 1 FROM tags")
    parts = await query_page(ann, page, values=MARCH)
    assert [(list(part.unapplied_filter_ids), part.sql_mode) for part in parts] == [
        ([], pb.SQL_MODE_REBUILD),
        (["date_range"], pb.SQL_MODE_ORIGINAL),
        (["date_range"], pb.SQL_MODE_ORIGINAL),
    ]
    own = pb.ArtifactQuery(artifact_id=page.artifacts[1].artifact_id, local_values=MARCH)
    with fails_with(FailedPrecondition, "CANNOT_FILTER"):
        await query_page(ann, page, queries=[own])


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
        orders(measures=(total("january", JANUARY), total("february", FEBRUARY))),
        orders(measures=(total("january", JANUARY), total("ever"))),
        orders(where=m.AnyOf(of=(JANUARY, RETAIL))),
    ],
    ids=["sql", "two periods", "a period and all time", "a period or something else"],
)
async def test_a_range_is_never_silently_ignored(ann, query):
    page = await build(ann, orders(), query)
    stream = ann.QueryPage(pb.QueryPageRequest(page_id=page.page_id, values=MARCH))
    with fails_with(FailedPrecondition, "CANNOT_FILTER") as caught:
        await anext(stream)
    assert caught.value.facts["artifact_id"] == page.artifacts[1].artifact_id


async def test_only_a_page_over_dated_rows_has_the_filter(ann):
    for query, labels in ((orders(), ["Ordered at"]), ("SELECT id FROM ORDERS", ["Ordered at"])):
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


async def test_a_page_says_that_a_compared_period_is_not_over_only_while_that_is_so(ann):
    before = m.Measure(name="before", of=m.Shift(of=total().of))
    page = await build(ann, orders(measures=(total(), before), where=FEBRUARY), now="2024-02-10")

    async def says_so(now, **fields):
        [part] = await query_page(ann, page, now, **fields)
        return "not over yet" in part.reading

    assert await says_so("2024-02-10")
    assert not await says_so("2024-03-10")
    assert await says_so("2024-03-10", values=MARCH)
    assert not await says_so("2024-03-10", values=dates("2024-01-01", "2024-01-31"))
    assert await says_so("2024-03-10", values=dates("2024-03-04", "2024-03-17"))
