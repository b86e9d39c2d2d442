import asyncio
import json

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tallytree.errors import AlreadyExists, FailedPrecondition, InvalidArgument, NotFound
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_value
from tallytree_runtime.storage.database import open_database
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.tables import MIGRATIONS, metadata
from tests.sqlgen.service.calls import (
    ORDERED_AT,
    add,
    build,
    component,
    orders,
    page_ids,
    preview,
    query_page,
    rows_of,
)
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.shop import make_database, reference_rows
from tests.support.stores import settings_of

TAGS = "SELECT count(*) FROM tags"


async def get(stub, page_id):
    return (await stub.GetPage(pb.GetPageRequest(page_id=page_id))).page


async def test_the_page_json_has_its_frozen_shape(ann):
    month = m.Dimension(name="month", label="Month", of=ORDERED_AT, grain="month")
    tags = m.Plan(source="tags", details=(m.Dimension(name="tag_name", of=m.Field(column="name")),))
    components = [
        component(orders(dimensions=(month,)), chart="line", title="Trend", reading="By month."),
        component(tags),
        component(TAGS, component_id="count", chart="kpi"),
    ]
    proposal = pb.Proposal(title="销售", components=components, language="zh")
    page = await build(ann, proposal=proposal)
    blank = {"title": "", "reading": ""}
    assert json.loads(page.page_json) == {
        "version": 1,
        "pageId": page.page_id,
        "pageTitle": "销售",
        "language": "zh",
        "layout": "grid",
        "components": [
            {
                "id": "c1",
                "type": "line",
                "title": "Trend",
                "dataSource": "d1",
                "reading": "By month.",
                "dimensions": [
                    {"column": "month", "label": "Month", "grain": "month", "filter": "date_range"}
                ],
                "measures": [{"column": "total", "label": "total"}],
            },
            {
                "id": "c2",
                "type": "table",
                "dataSource": "d2",
                "dimensions": [{"column": "tag_name", "label": "tag name"}],
                "measures": [],
                **blank,
            },
            {"id": "count", "type": "kpi", "dataSource": "d3", **blank},
        ],
        "dataSources": {f"d{n}": {"sql": a.artifact_id} for n, a in enumerate(page.artifacts, 1)},
        "filters": [
            {
                "id": "date_range",
                "type": "date_range",
                "label": "日期范围",
                "components": ["c1"],
                "value": None,
            }
        ],
    }


async def test_an_artifact_records_its_query_exactly(ann, shop):
    big = m.Constant(value=9007199254740993)
    plan = orders(where=m.Compare(left=m.Field(column="id"), operator="<", right=big))
    (artifact,) = (await build(ann, plan, request_text="total of O'Neil's 北京")).artifacts
    assert m.Plan.model_validate_json(artifact.component.plan_json) == plan
    assert list(map(from_value, artifact.parameters.values())) == [9007199254740993]
    assert reference_rows(shop, artifact.sql) == [(765,)]
    assert artifact.request_text == "total of O'Neil's 北京"
    assert (
        artifact.catalog_fingerprint == (await ann.GetCatalog(pb.GetCatalogRequest())).fingerprint
    )


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"components": []}, "INVALID_PROPOSAL"),
        ({"components": [component(TAGS)] * 25}, "INVALID_PROPOSAL"),
        ({"components": [component(TAGS, component_id="c1")] * 2}, "INVALID_PROPOSAL"),
        ({"components": [component(TAGS)], "language": "<b>"}, "INVALID_PROPOSAL"),
        ({"components": [component(TAGS)], "title": "x" * 500_000}, "INVALID_PROPOSAL"),
        ({"components": [component(TAGS), component("DROP TABLE tags")]}, "SQL_REFUSED"),
        ({"components": [component(TAGS), component(orders(source="x"))]}, "INVALID_PLAN"),
    ],
)
async def test_a_bad_proposal_stores_nothing(ann, fields, reason):
    with fails_with(InvalidArgument, reason):
        await build(ann, proposal=pb.Proposal(**fields), request_id="r1")
    assert await page_ids(ann) == []
    assert (await build(ann, TAGS, request_id="r1")).artifacts


async def test_a_repeat_builds_one_page(ann):
    pages = await asyncio.gather(*(build(ann, TAGS, request_id="r1") for _ in range(5)))
    assert pages == [pages[0]] * 5
    assert await build(ann, orders(), page_id=pages[0].page_id) == pages[0]
    assert await page_ids(ann) == [pages[0].page_id]
    with fails_with(AlreadyExists, "REQUEST_ID_REUSED"):
        await build(ann, orders(), request_id="r1")
    with fails_with(InvalidArgument, "INVALID_ID"):
        await build(ann, TAGS, page_id="mine")


async def test_pages_are_listed_newest_first_without_artifacts(ann):
    built = [await build(ann, TAGS) for _ in range(3)]
    start = await ann.ListPages(pb.ListPagesRequest(page_size=2))
    rest = await ann.ListPages(pb.ListPagesRequest(page_token=start.next_page_token))
    for page in built:
        page.ClearField("artifacts")
    assert ([*start.pages, *rest.pages], rest.next_page_token) == (built[::-1], "")


async def test_a_page_is_its_owners_alone(server, ann):
    page, other = await build(ann, TAGS, request_id="r1"), server.caller("ann2").sqlgen
    assert await page_ids(other) == []
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await get(other, page.page_id)
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await query_page(other, page)
    own = await build(other, orders(), page_id=page.page_id, request_id="r1")
    assert rows_of(await query_page(other, own)) == [(765,)]
    assert await get(ann, page.page_id) == page


async def test_a_page_outlives_its_source_and_works_when_that_returns(home, shop):
    async with hosted(home, "sqlgen", data=(str(shop),)) as server:
        page = await build(server.caller().sqlgen, TAGS, request_id="r1")
    async with hosted(home, "sqlgen") as server:
        ann = server.caller().sqlgen
        assert await get(ann, page.page_id) == await build(ann, TAGS, request_id="r1") == page
        with fails_with(NotFound, "SOURCE_NOT_FOUND"):
            await query_page(ann, page)
    async with hosted(home, "sqlgen", data=(str(shop),)) as server:
        assert rows_of(await query_page(server.caller().sqlgen, page)) == [(3,)]
    async with hosted(home, "sqlgen") as server:
        await add(server.caller(operator=True).sqlgen, shop)
        assert rows_of(await query_page(server.caller().sqlgen, page)) == [(3,)]


async def test_a_page_runs_on_todays_data(ann, shop):
    page = await build(ann, orders(), TAGS)
    make_database(shop, "DELETE FROM tags WHERE id = 1")
    parts = await query_page(ann, page)
    assert rows_of(parts) == [(765,), (2,)]
    assert [part.result.artifact_id for part in parts] == [a.artifact_id for a in page.artifacts]
    assert {part.sql_mode for part in parts} == {pb.SQL_MODE_ORIGINAL}

    second = pb.ArtifactQuery(artifact_id=page.artifacts[1].artifact_id)
    make_database(shop, "ALTER TABLE orders DROP total")
    assert rows_of(await query_page(ann, page, queries=[second])) == [(2,)]
    with fails_with(FailedPrecondition, "SOURCE_CHANGED", "total"):
        await query_page(ann, page)
    with fails_with(NotFound, "ARTIFACT_NOT_FOUND"):
        await query_page(ann, await build(ann, TAGS), queries=[second])
    with fails_with(InvalidArgument, "TOO_MANY_QUERIES"):
        await query_page(ann, page, queries=[second] * 25)


async def test_the_migrations_make_the_tables_that_the_code_uses(tmp_path):
    def differences(connection: sa.Connection):
        options = {"version_table": "sqlgen_schema_version"}
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    async with open_database(settings_of(tmp_path, "sqlite"), "sqlgen", MIGRATIONS) as database:
        assert await database.read(differences) == []


async def test_validating_checks_a_query_and_runs_nothing(ann):
    [part] = await preview(ann, orders(), validate_only=True)
    assert part.result.sql.startswith("SELECT")
    assert not part.result.columns
    assert not part.result.rows
    with fails_with(InvalidArgument, "SQL_REFUSED"):
        await preview(ann, "DELETE FROM orders", validate_only=True)


async def test_the_reading_of_sql_says_what_the_guard_noticed(ann):
    edited = component("SELECT date('now'), 1/4", reading="Edited.")
    page = await build(ann, proposal=pb.Proposal(components=[edited]))
    [saved] = json.loads(page.page_json)["components"]
    [abroad] = await query_page(ann, page, now="2024-03-31T12:00+08:00")

    assert saved["reading"].startswith("Edited. Division here keeps fractions")
    assert abroad.reading.removeprefix(saved["reading"]).startswith(" Days and hours are in UTC")


async def test_a_page_that_takes_a_deleted_ones_id_runs_its_own_queries(ann, shop):
    page_id = "5" * 32
    for sql in (TAGS, "SELECT max(total) FROM orders"):
        page = await build(ann, sql, page_id=page_id)
        (answer,) = await query_page(ann, page)
        assert rows_of([answer]) == reference_rows(shop, sql)
        await ann.DeletePage(pb.DeletePageRequest(page_id=page_id))
