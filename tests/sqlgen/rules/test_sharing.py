"""A shared page runs with its viewer's rights."""

import json

from tallytree.errors import AlreadyExists, InvalidArgument, NotFound, PermissionDenied
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.plans import model as m
from tests.sqlgen.rules.company import assert_keeps_secrets, set_layer, user
from tests.sqlgen.service.calls import add, build, component, preview, query_page, rows_of
from tests.support.errors import fails_with
from tests.support.shop import make_database

TOTAL = "SELECT sum(amount) FROM sales"
BY_CITY = m.Plan(
    source="sales",
    dimensions=(m.Dimension(name="city", of=m.Field(column="city")),),
    measures=(m.Measure(name="sales", of=m.Aggregate(function="count")),),
)


async def share(stub, page, **sharing):
    return (await stub.SharePage(pb.SharePageRequest(page_id=page.page_id, sharing=sharing))).page


async def get(stub, page):
    return (await stub.GetPage(pb.GetPageRequest(page_id=page.page_id))).page


async def listed(stub):
    return (await stub.ListPages(pb.ListPagesRequest(include_shared=True))).pages


async def test_a_viewer_gets_the_page_as_their_own_rights_make_it(ann, sam):
    components = [
        component(BY_CITY, reading="Memories used: I live in Palermo."),
        component("SELECT sum(margin) FROM sales"),
        component(TOTAL),
    ]
    page = await build(
        sam, proposal=pb.Proposal(components=components, title="Sales"), request_text="south"
    )
    await share(sam, page, users=["ann"])
    assert rows_of(await query_page(sam, page)) == [("Palermo", 2), (9,), (1600,)]

    seen, parts = await get(ann, page), await query_page(ann, page)
    assert rows_of(parts) == [("Oslo", 2), ("Bergen", 1), (70,)]
    assert all(part.result.restricted and "Restricted" in part.reading for part in parts)
    assert (seen.owner, seen.owned, seen.omitted_components) == ("sam", False, 1)
    assert [c["id"] for c in json.loads(seen.page_json)["components"]] == ["c1", "c3"]
    request = pb.ListFilterOptionsRequest(page_id=page.page_id, filter_id="city")
    assert [value.text for value in (await ann.ListFilterOptions(request)).values] == [
        "Bergen",
        "Oslo",
    ]
    followed = await ann.Plan(pb.PlanRequest(text="only Oslo", previous_page_id=page.page_id))
    assert_keeps_secrets(seen, parts, await listed(ann), followed)

    closed = await share(sam, await build(sam, "SELECT sum(margin) FROM sales"), everyone=True)
    with fails_with(PermissionDenied, "PAGE_RESTRICTED"):
        await get(ann, closed)


async def test_a_page_is_private_until_it_is_shared_and_stays_its_owners(server, ann, sam):
    page, bob = await build(sam, TOTAL), user(server, "bob")

    async def sees(stub):
        try:
            await query_page(stub, await get(stub, page))
        except NotFound:
            assert await listed(stub) == []
            return False
        return [p.page_id for p in await listed(stub)] == [page.page_id]

    assert not await sees(ann)
    as_owner = pb.QueryPageRequest(page_id=page.page_id, as_owner=True)
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        assert not [part async for part in ann.QueryPage(as_owner)]
    await share(sam, page, users=["ann"])
    assert (await sees(ann), await sees(bob)) == (True, False)
    assert (await listed(sam))[0].sharing.users == (await get(sam, page)).sharing.users == ["ann"]
    assert (await ann.ListPages(pb.ListPagesRequest())).pages == []
    with fails_with(PermissionDenied, "NOT_PAGE_OWNER"):
        await ann.DeletePage(pb.DeletePageRequest(page_id=page.page_id))
    with fails_with(PermissionDenied, "NOT_PAGE_OWNER"):
        await share(ann, page, everyone=True)
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await share(bob, page, everyone=True)
    with fails_with(InvalidArgument, "INVALID_USER"):
        await share(sam, page, users=[""])

    await share(sam, page, everyone=True)
    assert (await sees(bob), await sees(user(server, "bob", tenant="other"))) == (True, False)
    eve = user(server, "eve")
    with fails_with(AlreadyExists, "PAGE_ID_TAKEN"):
        await share(eve, await build(eve, "SELECT 1", page_id=page.page_id), users=["ann"])
    await share(sam, page)
    assert not await sees(ann)


async def test_sharing_a_page_does_not_share_its_source(ann, sam, company):
    other = make_database(company.with_name("shop.sqlite"))
    await add(sam, other)
    page = await share(
        sam, await build(sam, "SELECT count(*) FROM tags", source="shop"), everyone=True
    )
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await query_page(ann, page)
    assert await listed(ann) == []
    await add(ann, other)
    assert rows_of(await query_page(ann, page)) == [(3,)]


async def test_shown_sql_holds_no_rule_so_an_edit_of_it_is_right_for_every_viewer(server, ann):
    await set_layer(
        server,
        """version: 1
tables:
  sales:
    rows: [{roles: finance, where: true}, {where: margin < 4 and city != 'Palermo'}]
    columns: {margin: {visible_to: {roles: finance}}}""",
    )
    (shown,) = await preview(ann, BY_CITY)
    page = await share(
        ann, await build(ann, f"SELECT sum(sales) FROM ({shown.result.sql}) t"), everyone=True
    )
    assert rows_of(await query_page(ann, page)) == [(3,)]
    (whole,) = await query_page(user(server, "fay", "finance"), page)
    assert (rows_of([whole]), whole.result.restricted) == ([(7,)], False)
    audited = await ann.ListAuditEntries(pb.ListAuditEntriesRequest())
    assert_keeps_secrets(shown.result.sql, page, await build(ann, BY_CITY), audited)
