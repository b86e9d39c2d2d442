from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import InvalidArgument, NotFound
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.service.calls import add, build, page_ids, query_page, rows_of
from tests.support.errors import fails_with
from tests.support.shop import make_database, reference_rows


async def plan(stub, text, **fields):
    return await stub.Plan(pb.PlanRequest(text=text, **fields))


async def rows_for(stub, response):
    assert response.WhichOneof("outcome") == "proposal", response
    page = await build(stub, proposal=response.proposal, source=response.source_id)
    return page, sorted(rows_of(await query_page(stub, page)))


async def test_words_become_a_proposal_and_nothing_is_stored(ann, shop):
    response = await plan(ann, "number of orders by channel")
    assert await page_ids(ann) == []
    assert response.proposal.planner == "builtin"
    _, rows = await rows_for(ann, response)
    assert rows == reference_rows(shop, "SELECT channel, count(*) FROM orders GROUP BY 1")


async def test_a_follow_up_refines_the_previous_page_of_the_same_source(operator, shop, tmp_path):
    page, _ = await rows_for(operator, await plan(operator, "average shipping by channel"))
    _, rows = await rows_for(
        operator, await plan(operator, "only retail", previous_page_id=page.page_id)
    )
    assert rows == [("retail", 10 / 3)]

    other = (await add(operator, make_database(tmp_path / "other.sqlite"))).name
    with_page = await plan(operator, "only retail", source=other, previous_page_id=page.page_id)
    assert with_page == await plan(operator, "only retail", source=other)


async def test_what_gets_no_page_says_why(ann):
    refused = await plan(ann, "number of orders by churn")
    assert refused.refusal.unknown_words == ["churn"]
    assert refused.suggestions
    assert (await plan(ann, "hello")).WhichOneof("outcome") == "not_about_data"


async def test_an_ambiguous_request_offers_choices_that_can_be_built(operator, tmp_path):
    path = make_database(
        tmp_path / "post.sqlite",
        """CREATE TABLE parcels (id INTEGER PRIMARY KEY, sender_city TEXT, receiver_city TEXT);
        INSERT INTO parcels VALUES (1, 'Oslo', 'Cork'), (2, 'Oslo', 'Cork')""",
    )
    source = (await add(operator, path)).name
    response = await plan(operator, "number of parcels by city", source=source)
    pages = [
        await build(operator, proposal=choice.proposal, source=source)
        for choice in response.clarification.choices
    ]
    answers = [rows_of(await query_page(operator, page)) for page in pages]
    assert sorted(answers) == [[("Cork", 2)], [("Oslo", 2)]]


async def test_a_bad_request_is_refused_with_its_reason(server, ann):
    with fails_with(InvalidArgument, "EMPTY_MESSAGE"):
        await plan(ann, " \n")
    with fails_with(InvalidArgument, "MESSAGE_TOO_LONG"):
        await plan(ann, "x" * 8001)
    with fails_with(InvalidArgument, "INVALID_CLOCK"):
        await plan(ann, "orders", clock=Clock(now="soon"))
    with fails_with(NotFound, "SOURCE_NOT_FOUND"):
        await plan(ann, "orders", source="nowhere")
    page = await build(server.caller("ann2").sqlgen, "SELECT id FROM tags")
    with fails_with(NotFound, "PAGE_NOT_FOUND"):
        await plan(ann, "by week", previous_page_id=page.page_id)
