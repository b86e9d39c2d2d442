"""`select` and `number_range` filters. Expected rows come from reference SQL."""

import json
from decimal import Decimal

import pytest

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_value, to_value
from tallytree_sqlgen.plans import model as m
from tests.sqlgen.service.calls import (
    CHANNEL,
    add,
    between,
    build,
    dates,
    orders,
    page_ids,
    query_page,
    rows_of,
    total,
)
from tests.support.databases import DIALECTS
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.scripted_model import Reply, ScriptedModel
from tests.support.shop import make_database, reference_rows

TO_CUSTOMER = (m.Hop(relationship="orders(customer_id)->customers"),)
TO_LINES = (m.Hop(relationship="order_lines(order_id)->orders", reverse=True),)
TO_PRODUCT = (m.Hop(relationship="order_lines(product_id)->products"),)
TOTAL = m.Field(column="total")
CITY = m.Dimension(name="city", of=m.Field(path=TO_CUSTOMER, column="city"))
COUNT = m.Measure(name="n", of=m.Aggregate(function="count"))
JANUARY = between("2024-01-01", "2024-01-31")
MARCH, IN_MARCH = dates("2024-03-01", "2024-03-31"), "ordered_at LIKE '2024-03-%'"


def one_of(field, *values):
    return m.In(of=field, values=tuple(m.Constant(value=value) for value in values))


def select(*cells):
    return pb.FilterValue(select=pb.Selection(values=map(to_value, cells)))


def numbers(low=None, high=None):
    return pb.FilterValue(number_range=pb.NumberRange(min=to_value(low), max=to_value(high)))


def above(bound, operator=">"):
    bound = bound if isinstance(bound, m.Node) else m.Constant(value=bound)
    return m.Compare(left=TOTAL, operator=operator, right=bound)


def average(where=None):
    mean = m.Measure(name="mean", of=m.Aggregate(function="avg", of=TOTAL))
    return m.Scalar(plan=orders(measures=(mean,), where=where))


def filters_of(page):
    return {entry.pop("id"): entry for entry in json.loads(page.page_json)["filters"]}


async def options(stub, page, filter_id, **fields):
    request = pb.ListFilterOptionsRequest(page_id=page.page_id, filter_id=filter_id, **fields)
    values = []
    while True:
        response = await stub.ListFilterOptions(request)
        values += map(from_value, response.values)
        if not response.next_page_token:
            return values
        request.page_token = response.next_page_token


RETAIL = one_of(CHANNEL.of, "retail")
RETURNED = one_of(m.Field(column="status"), "returned")
ONLINE = {"channel": select("online")}
PER_CHANNEL = (m.Step(name="per_channel", plan=orders(dimensions=(CHANNEL,), where=JANUARY)),)
BEST = (m.Measure(name="best", of=m.Aggregate(function="max", of=TOTAL)),)
FILTERED = {
    "a value": (orders(where=RETAIL), ONLINE, "sum(total) FROM orders WHERE channel = 'online'"),
    "an exception": (
        orders(where=m.Not(of=one_of(CHANNEL.of, "online"))),
        ONLINE,
        "sum(total) FROM orders WHERE channel = 'online'",
    ),
    "before the top": (
        orders(dimensions=(CHANNEL,), top=m.Top(count=1, by="total")),
        {"channel": select("retail", "online")},
        "'online', sum(total) FROM orders WHERE channel = 'online'",
    ),
    "rows with no value": (
        orders(dimensions=(CITY,)),
        {"city": select(None, "北京")},
        "city, sum(total) FROM orders LEFT JOIN customers c ON c.id = customer_id "
        "WHERE city IS NULL OR city = '北京' GROUP BY 1 ORDER BY 2 DESC",
    ),
    "a range with both ends included": (
        orders(where=above(100)),
        {"total": numbers(20, "65.0")},
        "sum(total) FROM orders WHERE total BETWEEN 20 AND 65",
    ),
    "several filters": (
        orders(where=m.All(of=(RETAIL, JANUARY, above(500)))),
        ONLINE | MARCH | {"total": numbers(high=100)},
        f"sum(total) FROM orders WHERE channel = 'online' AND {IN_MARCH} AND total <= 100",
    ),
    "a measure keeps its definition": (
        orders(
            measures=(total("returned", RETURNED), total()),
            where=m.Not(of=one_of(RETURNED.of, "x")),
        ),
        {"status": select("pending")},
        "NULL, sum(total) FROM orders WHERE status = 'pending'",
    ),
    "across a to-many hop": (
        orders(where=one_of(m.Field(path=TO_LINES + TO_PRODUCT, column="category"), "toy")),
        {"category": select("book")},
        "sum(total) FROM orders WHERE id IN "
        "(SELECT order_id FROM order_lines WHERE product_id < 3)",
    ),
    "in a step": (
        m.Plan(steps=PER_CHANNEL, source="per_channel", measures=BEST),
        MARCH | {"channel": select("retail")},
        f"sum(total) FROM orders WHERE {IN_MARCH} AND channel = 'retail'",
    ),
    "an average of the same period": (
        orders(where=m.All(of=(JANUARY, above(average(JANUARY))))),
        MARCH,
        f"sum(total) FROM orders WHERE {IN_MARCH} "
        f"AND total > (SELECT avg(total) FROM orders WHERE {IN_MARCH})",
    ),
    "an average of all time": (
        orders(where=above(average())),
        MARCH,
        f"sum(total) FROM orders WHERE {IN_MARCH} AND total > (SELECT avg(total) FROM orders)",
    ),
    "among those of a period": (
        m.Plan(
            source="customers",
            measures=(COUNT,),
            where=m.Among(
                of=m.Field(column="id"),
                plan=m.Plan(
                    source="orders",
                    details=(m.Dimension(name="who", of=m.Field(column="customer_id")),),
                    where=JANUARY,
                ),
            ),
        ),
        MARCH,
        f"count(DISTINCT customer_id) FROM orders WHERE {IN_MARCH}",
    ),
}


async def test_a_value_replaces_what_the_plan_said(ann, shop):
    for name, (plan, values, reference) in FILTERED.items():
        parts = await query_page(ann, await build(ann, plan), values=values)
        assert rows_of(parts) == reference_rows(shop, f"SELECT {reference}"), name
        assert rows_of(parts) == reference_rows(shop, parts[0].result.sql), name
        assert parts[0].sql_mode == pb.SQL_MODE_REBUILD


async def test_a_range_that_could_mean_two_things_is_refused(ann):
    share = m.Arithmetic(operator="/", left=total().of, right=average())
    for plan in (
        orders(where=m.All(of=(JANUARY, above(average(between("2023-01-01", "2023-12-31")))))),
        orders(measures=(m.Measure(name="times_the_average", of=share),)),
    ):
        with fails_with(FailedPrecondition, "CANNOT_FILTER"):
            await query_page(ann, await build(ann, plan), values=MARCH)


async def test_no_filter_is_offered_that_a_plan_could_not_take(ann):
    for plan in (
        orders(where=m.AnyOf(of=(RETAIL, above(100)))),
        m.Plan(steps=PER_CHANNEL, source="per_channel", measures=BEST, where=RETAIL),
    ):
        assert list(filters_of(await build(ann, plan))) == ["date_range"]


async def test_filters_say_what_they_reach_and_what_was_saved(ann):
    where = m.All(of=(JANUARY, RETAIL, above(20, ">=")))
    filters = filters_of(
        await build(ann, orders(where=where), orders(dimensions=(CITY,), where=where))
    )
    assert {key: (entry["type"], entry["value"]) for key, entry in filters.items()} == {
        "date_range": ("date_range", {"start_date": "2024-01-01", "end_date": "2024-01-31"}),
        "city": ("select", None),
        "channel": ("select", ["retail"]),
        "total": ("number_range", {"min": 20, "max": None}),
    }
    assert filters["city"]["components"] == ["c1", "c2"]


async def test_a_page_wide_value_follows_to_one_joins_only(ann, shop):
    category = m.Dimension(name="category", of=m.Field(path=TO_PRODUCT, column="category"))
    lines = m.Plan(source="order_lines", dimensions=(category,), measures=(COUNT,))
    people = m.Plan(source="customers", measures=(COUNT,))
    page = await build(ann, lines, orders(dimensions=(CITY,)), people)
    parts = await query_page(ann, page, values={"category": select("book"), "city": select("Oslo")})
    assert rows_of(parts) == [("book", 3), ("Oslo", 545), (2,)]
    assert [list(part.unapplied_filter_ids) for part in parts] == [[], ["category"], ["category"]]


async def test_an_origin_is_not_a_destination(operator, tmp_path):
    script = """
        CREATE TABLE ports (id INTEGER PRIMARY KEY, city TEXT);
        CREATE TABLE trips (origin INTEGER REFERENCES ports, goal INTEGER REFERENCES ports);
        INSERT INTO ports VALUES (1, 'Oslo'), (2, 'Cork');
        INSERT INTO trips VALUES (1, 2), (1, 2), (2, 1);
    """
    source = await add(operator, make_database(tmp_path / "trips.sqlite", script))
    plans = [
        m.Plan(
            source="trips",
            dimensions=(m.Dimension(name=end, of=m.Field(path=(hop,), column="city")),),
            measures=(COUNT,),
        )
        for end in ("origin", "goal")
        for hop in [m.Hop(relationship=f"trips({end})->ports")]
    ]
    page = await build(operator, *plans, source=source.source_id)
    parts = await query_page(operator, page, values={"origin": select("Oslo")})
    assert rows_of(parts) == [("Oslo", 2), ("Cork", 2)]


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_values_survive_options_and_input_exactly(operator, databases, dialect):
    names = ["O'Neil", "50%_off", "50 is off", "北京", None]
    big, exact = 9007199254740993, Decimal("12345678901234567.89")
    # SQLite has no exact decimals.
    amounts = [1, 2] if dialect == "sqlite" else [exact, exact - Decimal("0.01")]
    database = databases.create(
        dialect, "CREATE TABLE t (name VARCHAR(20), account_id BIGINT, amount DECIMAL(20, 2));"
    )
    database.insert("t", [(name, big - n, amounts[n > 0]) for n, name in enumerate(names)])
    groups = [m.Dimension(name=c, of=m.Field(column=c)) for c in ("name", "account_id", "amount")]
    source = await add(operator, database.location)
    plan = m.Plan(source="t", dimensions=tuple(groups), measures=(COUNT,))
    page = await build(operator, plan, source=source.source_id)

    offered = await options(operator, page, "name", page_size=2)
    assert (len(offered), set(offered), offered[-1]) == (5, set(names), None)
    assert await options(operator, page, "name", query="%_") == ["50%_off"]
    assert await options(operator, page, "account_id") == list(range(big - 4, big + 1))
    assert await options(operator, page, "account_id", query="993") == [big]
    for name in offered:
        found = rows_of(await query_page(operator, page, values={"name": select(name)}))
        assert [row[0] for row in found] == [name]
    for values in (
        {"account_id": select(big)},
        {"account_id": select(str(big))},
        {"amount": numbers(amounts[0], amounts[0])},
    ):
        found = rows_of(await query_page(operator, page, values=values))
        assert found == [("O'Neil", big, amounts[0], 1)]


async def test_options_have_null_where_a_join_may_find_no_row(ann):
    page = await build(ann, orders(dimensions=(CITY,)))
    assert await options(ann, page, "city") == ["Cork", "New York", "Oslo", "北京", None]
    with fails_with(InvalidArgument, "NOT_A_SELECT_FILTER"):
        await options(ann, page, "date_range")
    with fails_with(InvalidArgument, "FILTER_NOT_FOUND"):
        await options(ann, page, "colour")


async def test_a_value_of_the_wrong_kind_is_refused(ann):
    page = await build(ann, orders(dimensions=(CHANNEL,), where=above(1)))
    damaged = pb.FilterValue()
    damaged.select.values.add(decimal="twelve")
    for values in (
        {"channel": numbers(1, 2)},
        {"date_range": select("2024")},
        {"total": numbers("ten")},
        {"total": numbers("1e999999")},
        {"total": numbers(2, 1)},
        {"channel": select(*map(str, range(1001)))},
        {"channel": damaged},
    ):
        with fails_with(InvalidArgument, "INVALID_FILTER_VALUE"):
            await query_page(ann, page, values=values)
    [part] = await query_page(ann, page, values={"channel": select(), "total": numbers()})
    assert part.sql_mode == pb.SQL_MODE_ORIGINAL


async def test_a_filter_whose_column_has_gone_says_that_the_data_changed(ann, shop):
    page = await build(ann, orders(dimensions=(CHANNEL,)), orders())
    make_database(shop, "ALTER TABLE orders DROP COLUMN channel")
    second = [pb.ArtifactQuery(artifact_id=page.artifacts[1].artifact_id)]
    assert rows_of(await query_page(ann, page, queries=second)) == [(765,)]
    with fails_with(FailedPrecondition, "SOURCE_CHANGED"):
        await query_page(ann, page, queries=second, values=ONLINE)
    with fails_with(FailedPrecondition, "SOURCE_CHANGED"):
        await options(ann, page, "channel")


async def test_only_sql_needs_the_model_and_only_for_a_value(home, shop):
    saved = "SELECT sum(total) FROM orders"
    written = f"{saved} WHERE ordered_at >= '2024-03-01' AND ordered_at < '2024-04-01'"
    script = ({"sql": written}, {"sql": f"{saved} WHERE total > 0"})
    with ScriptedModel(*script, otherwise=Reply(status=401)) as model:
        async with hosted(home, "sqlgen", data=(str(shop),), **model.settings) as server:
            ann = server.caller("ann").sqlgen
            page = await build(ann, orders(), saved, request_text="all our takings")
            assert rows_of(await query_page(ann, page)) == [(765,), (765,)]
            assert not model.requests

            parts = await query_page(ann, page, values=MARCH)
            assert rows_of(parts) == [(270,), (270,)]
            assert [p.sql_mode for p in parts] == [pb.SQL_MODE_REBUILD, pb.SQL_MODE_GENERATE_JSON]
            assert "all our takings" in model.requests[0].text
            assert "orders.ordered_at is on or after 2024-03-01" in model.requests[0].text

            for _ in ("it ignores the value", "it is down"):
                with fails_with(FailedPrecondition, "CANNOT_FILTER"):
                    await query_page(ann, page, values=MARCH)
            planned = [pb.ArtifactQuery(artifact_id=page.artifacts[0].artifact_id)]
            assert rows_of(await query_page(ann, page, queries=planned, values=MARCH)) == [(270,)]


async def test_measures_say_how_they_read(ann):
    mean = m.Aggregate(function="avg", of=TOTAL)
    measures = (
        total("average_sounding"),
        m.Measure(name="a", of=mean),
        m.Measure(name="b", of=m.Share(of=total().of)),
        m.Measure(
            name="c", of=m.Arithmetic(operator="/", left=total(where=RETAIL).of, right=total().of)
        ),
        m.Measure(name="d", of=COUNT.of, hidden=True),
    )
    page = await build(ann, orders(dimensions=(CITY,), measures=measures))
    described = json.loads(page.page_json)["components"][0]["measures"]
    assert [(entry.get("format"), entry.get("additive", True)) for entry in described] == [
        (None, True),
        (None, False),
        ("percent", True),
        ("percent", False),
    ]


async def test_only_its_owner_deletes_a_page_and_a_repeat_is_harmless(server, ann):
    kept, page = await build(ann, orders()), await build(ann, orders(dimensions=(CHANNEL,)))
    request = pb.DeletePageRequest(page_id=page.page_id, request_id="once")
    other = server.caller("ann2").sqlgen
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await other.DeletePage(request)
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await options(other, page, "channel")
    await ann.DeletePage(request)
    await ann.DeletePage(request)
    assert await page_ids(ann) == [kept.page_id]
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await ann.DeletePage(pb.DeletePageRequest(page_id=page.page_id))
    again = await build(ann, orders(), page_id=page.page_id)
    assert len(again.artifacts) == 1
