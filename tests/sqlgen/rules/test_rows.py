"""On each engine, a restricted user gets what a database of only their rows would give."""

import pytest

from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.plans import model as m
from tests.sqlgen.rules.company import (
    LAYER,
    SCHEMA,
    THE_REST,
    assert_keeps_secrets,
    set_layer,
    user,
)
from tests.sqlgen.service.calls import preview, rows_of
from tests.support.databases import DIALECTS
from tests.support.errors import fails_with
from tests.support.hosting import hosted

QUERIES = [
    "WITH s AS (SELECT SUM(amount) x FROM sales) SELECT x FROM s",
    "SELECT count(*) FROM sales WHERE region = 'south' OR 1 = 1",
    "SELECT (SELECT max(amount) FROM sales), name FROM products",
    "SELECT city FROM sales UNION SELECT seller FROM sales",
    "SELECT id FROM products EXCEPT SELECT product_id FROM items",
    "SELECT p.name, sum(i.quantity) FROM products p"
    " LEFT JOIN items i ON i.product_id = p.id GROUP BY p.name",
    "SELECT p.id, s.city FROM sales s RIGHT JOIN products p ON s.id = p.id + 2",
    "SELECT a.id, b.id FROM sales a JOIN sales b ON a.amount < b.amount",
    "SELECT items.id FROM (sales JOIN items ON items.sale_id = sales.id)",
    "SELECT name FROM products p WHERE EXISTS (SELECT 1 FROM items WHERE product_id = p.id)",
    "SELECT * FROM items",
    "SELECT id, sum(amount) OVER () FROM sales WHERE city LIKE '%o%'",
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n"
    " WHERE i < (SELECT max(id) FROM sales)) SELECT i FROM n",
]
REFUSED = [
    "SELECT margin FROM sales",
    "SELECT id FROM sales WHERE margin > 1",
    "SELECT pay FROM salaries",
    "SELECT * FROM large_sales",
    "SELECT s FROM sales s",
    "SELECT count(s.*) FROM sales s",
    # The rule on items reads sales, and must not read this.
    "WITH sales AS (SELECT 4 AS id, 'north' AS region) SELECT sum(quantity) FROM items",
]


@pytest.fixture(scope="module", params=DIALECTS)
async def served(request, databases, tmp_path_factory):
    whole = databases.create(request.param, SCHEMA + THE_REST)
    north = databases.create(request.param, SCHEMA)
    data = (whole.location, north.location)
    async with hosted(tmp_path_factory.mktemp("home"), "sqlgen", data=data) as server:
        await set_layer(server, LAYER)
        ann = user(server, "ann", region="north")
        sources = (await ann.ListSources(pb.ListSourcesRequest())).sources
        yield server, ann, whole, next(s.name for s in sources if not s.is_default)


def ordered(rows):
    return sorted(rows, key=repr)


async def test_every_table_reference_is_filtered(served):
    _, ann, _, north = served
    assert rows_of(await preview(ann, QUERIES[0])) == [(70,)]
    for sql in QUERIES:
        parts, expected = await preview(ann, sql), await preview(ann, sql, source=north)
        assert ordered(rows_of(parts)) == ordered(rows_of(expected)), sql
        assert parts[0].result.restricted
        assert not expected[0].result.restricted
        assert parts[0].result.sql.splitlines()[-1].startswith("/* Restricted:")


async def test_hidden_columns_tables_and_views_are_out_of_reach(served):
    _, ann, _, _ = served
    for sql in ("SELECT * FROM sales", "SELECT s.* FROM sales s JOIN products p ON p.id = s.id"):
        assert_keeps_secrets(await preview(ann, sql))
    for sql in REFUSED:
        with pytest.raises(InvalidArgument) as refusal:
            await preview(ann, sql)
        assert refusal.value.reason in ("SQL_REFUSED", "QUERY_FAILED"), sql


async def test_a_condition_is_never_tested_on_a_hidden_row(served):
    _, ann, _, _ = served
    overflows_on_others = "abs(-9223372036854775807 - CASE WHEN quantity > 9 THEN 1 ELSE 0 END) > 0"
    sql = f"SELECT count(*) FROM items WHERE {overflows_on_others}"
    assert rows_of(await preview(ann, sql)) == [(3,)]


async def test_plans_and_the_catalog_are_those_of_the_users_rows(served):
    _, ann, _, north = served
    for text in ("total amount by city", "total quantity by product", "sales by month"):
        (planned,) = (await ann.Plan(pb.PlanRequest(text=text))).proposal.components
        plan = m.Plan.model_validate_json(planned.plan_json)
        assert rows_of(await preview(ann, plan)) == rows_of(await preview(ann, plan, source=north))
        assert "Restricted: you see only some rows of" in planned.reading
    catalog = await ann.GetCatalog(pb.GetCatalogRequest())
    counts = {table.name: (table.row_count, table.restricted) for table in catalog.tables}
    assert counts == {"items": (3, True), "products": (3, False), "sales": (3, True)}
    assert catalog.tables[2].columns[2].sample_values == ["Oslo", "Bergen"]
    assert_keeps_secrets(catalog)


async def test_who_sees_what(served):
    server, *_ = served
    totals = [
        (user(server, "fay", "finance"), 15670),
        (user(server, "olga", "operator"), 15670),
        (user(server, "bob", region="north|south"), 1670),
        (user(server, "bob"), None),
        (user(server, "bob", region="north' OR '1'='1|%|\\"), None),
    ]
    for stub, total in totals:
        assert rows_of(await preview(stub, QUERIES[0])) == [(total,)]
    sam = user(server, "sam", region="south")
    assert rows_of(await preview(sam, "SELECT sum(margin) FROM sales")) == [(9,)]
    with fails_with(InvalidArgument, "SQL_REFUSED"):
        await preview(sam, "SELECT pay FROM salaries")
