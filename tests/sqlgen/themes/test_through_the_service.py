"""Themes, follow-ups and languages behind the real Plan RPC."""

import pytest

from tallytree.common.v1.common_pb2 import Clock
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_row
from tests.support.hosting import hosted

CLOCK = Clock(now="2025-02-10T12:00:00Z")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
async def sqlgen(home, store):
    async with hosted(home, "sqlgen", data=(str(store.path),)) as server:
        yield server.caller("ann").sqlgen


async def plan(sqlgen, text, **fields):
    return await sqlgen.Plan(pb.PlanRequest(text=text, clock=CLOCK, **fields))


async def build(sqlgen, response):
    request = pb.BuildPageRequest(proposal=response.proposal, clock=CLOCK)
    return (await sqlgen.BuildPage(request)).page.page_id


async def rows(sqlgen, component):
    parts = sqlgen.Preview(pb.PreviewRequest(component=component, clock=CLOCK))
    return [from_row(row) async for part in parts for row in part.result.rows]


async def test_what_was_picked_out_of_a_request_is_returned(sqlgen):
    response = await plan(sqlgen, "sales overview for Peru last quarter")
    found = response.extraction
    assert (found.theme, found.places, response.language) == ("overview", ["Peru"], "en")
    assert found.times == ["last quarter (2024-10-01 to 2024-12-31)"]
    assert found.measures[:2] == ["revenue", "orders"]
    assert found.components == [component.title for component in response.proposal.components]


async def test_a_follow_up_edits_the_saved_page_in_its_language(sqlgen, store):
    page_id = await build(sqlgen, await plan(sqlgen, "обзор продаж"))
    response = await plan(sqlgen, "2023", previous_page_id=page_id)
    assert (response.language, response.proposal.title) == ("ru", "Выручка: обзор, 2023 год")
    assert await rows(sqlgen, response.proposal.components[0]) == store.reference(
        "SELECT sum(revenue), NULL FROM facts WHERE day < '2024-01-01'"
    )


async def test_the_reason_for_a_rejection_refines_that_proposal(sqlgen):
    page_id = await build(sqlgen, await plan(sqlgen, "orders by channel"))
    rejected = (await plan(sqlgen, "revenue by month and top 5 products")).proposal
    response = await plan(sqlgen, "no, by quarter", rejected=rejected, previous_page_id=page_id)
    assert response.extraction.components == ["Revenue by quarter", "Top 5 products by revenue"]


async def test_suggestions_are_in_the_users_language_and_work(sqlgen):
    for text in ("各国家的利润", "прибыль по странам"):
        refused = await plan(sqlgen, text)
        assert refused.suggestions
        for suggestion in refused.suggestions:
            response = await plan(sqlgen, suggestion)
            assert response.proposal.language == refused.language != "en"


async def test_a_theme_is_picked_up_with_no_restart(sqlgen, home):
    (home / "themes").mkdir()
    (home / "themes" / "pulse.yaml").write_text("words: [pulse]\ntitle: Pulse\ncomponents: [{}]")
    assert (await plan(sqlgen, "sales pulse")).extraction.theme == "pulse"
