"""Two sqlgen services with homes of their own, on one PostgreSQL or MySQL."""

import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tallytree.errors import NotFound
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.ids import new_id
from tallytree_runtime.storage.database import open_database
from tallytree_sqlgen.tables import MIGRATIONS, metadata
from tests.sqlgen.service.calls import (
    add,
    build,
    component,
    orders,
    page_ids,
    preview,
    query_page,
    rows_of,
    source_names,
)
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.shop import make_database
from tests.support.stores import new_store
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return make_database(tmp_path_factory.mktemp("data").resolve() / "shop.sqlite")


@pytest.fixture(scope="module", params=["postgres", "mysql"])
async def servers(request, tmp_path_factory, shop):
    settings = new_store(request.param) | {"data": (str(shop),)}
    async with (
        hosted(tmp_path_factory.mktemp("one"), "sqlgen", **settings) as one,
        hosted(tmp_path_factory.mktemp("two"), "sqlgen", **settings) as two,
    ):
        yield one, two


@pytest.fixture
def user():
    return f"ann-{new_id()}"


@pytest.fixture
async def both(servers, user):
    return [server.caller(user, operator=True).sqlgen for server in servers]


async def test_the_migrations_make_the_tables_that_the_code_uses(servers):
    def differences(connection):
        options = {"version_table": "sqlgen_schema_version", "compare_type": False}
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    async with open_database(servers[0].settings, "sqlgen", MIGRATIONS) as database:
        assert await database.read(differences) == []


async def test_a_page_is_built_once_and_is_its_owners_through_either(servers, both, user):
    one, two = both
    proposal = pb.Proposal(title="销售 🌳", components=[component(orders())])
    built = await asyncio.gather(*(build(s, proposal=proposal, request_id="r") for s in both * 4))
    page = built[0]
    assert (built, page.title) == ([page] * 8, "销售 🌳")
    assert rows_of(await query_page(two, page)) == rows_of(await preview(one, orders()))
    for lookalike in (user.upper(), f"{user} ", user.replace("a", "á", 1)):
        assert await page_ids(servers[1].caller(lookalike).sqlgen) == []

    await two.DeletePage(pb.DeletePageRequest(page_id=page.page_id))
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await query_page(one, page)


async def test_pages_are_listed_newest_first_across_replicas(both):
    built = [(await build(stub, orders())).page_id for stub in both * 2]
    listed, token = [], ""
    for stub in both:
        part = await stub.ListPages(pb.ListPagesRequest(page_size=2, page_token=token))
        listed, token = listed + [page.page_id for page in part.pages], part.next_page_token
    assert (listed, token) == (built[::-1], "")


async def test_a_page_that_is_shared_through_one_is_seen_through_the_other(servers, both, user):
    page, friend = await build(both[0], orders()), f"{user}-friend"
    sharing = pb.Sharing(users=[friend])
    await both[0].SharePage(pb.SharePageRequest(page_id=page.page_id, sharing=sharing))
    assert rows_of(await query_page(servers[1].caller(friend).sqlgen, page))


async def test_sources_and_uploads_reach_the_other_replica(both, tmp_path):
    one, two = both
    await add(one, make_database(tmp_path.resolve() / "own.sqlite"), name="own")
    header = pb.UploadHeader(file_name="sales.csv", name="sales")
    parts = [{"header": header}, {"chunk": b"city,total\n" + b"Oslo,2\n" * 20_000}, {"end": True}]
    await one.UploadSource(pb.UploadSourceRequest(**part) for part in parts)
    assert {"own", "sales"} <= set(await source_names(two))
    (row,) = rows_of(await preview(two, "SELECT SUM(total) FROM sales", source="sales"))
    assert list(row) == [40_000]


async def test_the_audit_log_has_the_queries_of_both(both, user):
    for stub in both:
        await preview(stub, "SELECT COUNT(*) FROM orders")

    async def has_both():
        listed = await both[0].ListAuditEntries(pb.ListAuditEntriesRequest(user=user))
        return len(listed.entries) == 2

    await eventually(has_both)
