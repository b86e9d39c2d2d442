"""The model planner behind the real Plan RPC."""

from contextlib import asynccontextmanager

import pytest

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_row
from tests.support.hosting import hosted
from tests.support.scripted_model import Reply
from tests.support.shop import reference_rows

PLAIN = "number of orders by channel"
COLLOQUIAL = "which way of selling keeps the tills ringing for orders"
ORDERS_BY_CHANNEL = "SELECT channel, COUNT(*) FROM orders GROUP BY 1"
FORM = {
    "measures": [{"name": "orders", "function": "count", "of": "orders"}],
    "group_by": [{"column": "orders.channel"}],
}
PAGE = {"kind": "page", "components": [FORM]}


@pytest.fixture
def serve(tmp_path, data, model):
    @asynccontextmanager
    async def serve(planner):
        settings = {"planner": planner, "data": (str(data.path),), **model.settings}
        async with hosted(tmp_path, "sqlgen", **settings) as server:
            yield server.caller().sqlgen

    return serve


async def rows(sqlgen, response):
    (component,) = response.proposal.components
    parts = sqlgen.Preview(pb.PreviewRequest(component=component))
    return sorted([from_row(row) async for part in parts for row in part.result.rows])


async def test_with_planner_model_the_model_plans_everything(serve, model, data):
    model.add(PAGE | {"facts_used": [1]})
    facts = [pb.Fact(memory_id="m1", text="I count orders")]
    async with serve("model") as sqlgen:
        response = await sqlgen.Plan(pb.PlanRequest(text=PLAIN, facts=facts))
        assert await rows(sqlgen, response) == reference_rows(data.path, ORDERS_BY_CHANNEL)
    assert (response.proposal.planner, response.used_memory_ids) == ("model", ["m1"])


@pytest.mark.parametrize(
    ("planner", "text", "planned_by"),
    [("auto", PLAIN, "builtin"), ("auto", COLLOQUIAL, "model"), ("builtin", COLLOQUIAL, "")],
)
async def test_the_model_is_asked_only_when_needed(serve, model, planner, text, planned_by):
    model.add(PAGE)
    async with serve(planner) as sqlgen:
        response = await sqlgen.Plan(pb.PlanRequest(text=text))
    assert response.proposal.planner == planned_by
    assert len(model.requests) == (planned_by == "model")


@pytest.mark.parametrize("failure", [None, Reply(status=401), Reply("{", finish="length")])
async def test_the_built_in_planner_stands_in_and_says_so(serve, model, data, failure):
    model.otherwise = failure
    if failure is None:
        model.stop()
    async with serve("model") as sqlgen:
        response = await sqlgen.Plan(pb.PlanRequest(text=PLAIN))
        assert await rows(sqlgen, response) == reference_rows(data.path, ORDERS_BY_CHANNEL)
    assert response.proposal.planner == "builtin"
    assert "TALLYTREE_MODEL" in response.notes[0]


@pytest.mark.parametrize("chart", ["auto", "bar", "kpi", "heatmap"])
async def test_the_models_sql_becomes_a_page_that_a_follow_up_sees(serve, model, data, chart):
    model.add(PAGE | {"components": [{"sql": ORDERS_BY_CHANNEL, "chart": chart}]}, PAGE)
    async with serve("model") as sqlgen:
        response = await sqlgen.Plan(pb.PlanRequest(text=COLLOQUIAL))
        assert await rows(sqlgen, response) == reference_rows(data.path, ORDERS_BY_CHANNEL)
        built = await sqlgen.BuildPage(pb.BuildPageRequest(proposal=response.proposal))
        await sqlgen.Plan(pb.PlanRequest(text="as a pie", previous_page_id=built.page.page_id))
    assert "COUNT(*)" in model.requests[1].messages[-1]["content"]
