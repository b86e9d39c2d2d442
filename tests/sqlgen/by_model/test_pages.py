"""The model on shares, on pages that its form cannot say, and on SQL that a filter changes."""

from dataclasses import replace

import pytest

from tallytree.errors import FailedPrecondition
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.catalog.model import Metric
from tallytree_sqlgen.planning.by_model import form
from tallytree_sqlgen.planning.by_model.lifting import lift
from tallytree_sqlgen.planning.by_model.lowering import lower
from tallytree_sqlgen.planning.outcomes import Component, Fact, Request
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.plans import model as m
from tests.support.errors import fails_with
from tests.support.shop import reference_rows

ORDERS = {"name": "orders", "function": "count", "of": "orders"}
BY_CHANNEL = {"measures": [ORDERS], "group_by": [{"column": "orders.channel"}]}
SQL = "SELECT channel, count(*) AS n FROM orders GROUP BY 1"
IN_MARCH = SQL.replace("GROUP", "WHERE ordered_at LIKE '2024-03%' GROUP")


def page(*components, **rest):
    return {"kind": "page", "components": components, **rest}


@pytest.fixture
async def planner(model, tmp_path):
    planner = Planner(Settings(_env_file=None, home=tmp_path, **model.settings), None)
    yield planner
    await planner.close()


async def test_a_share_is_of_the_whole_and_is_a_pie(model, plan, data):
    model.add(page(BY_CHANNEL | {"measures": [ORDERS | {"shown_as": "share"}]}))
    [component] = (await plan()).components
    assert component.chart == "pie"
    assert sorted(data.rows(component.query)) == reference_rows(
        data.path, "SELECT channel, count(*) / 8.0 FROM orders GROUP BY 1"
    )


@pytest.mark.parametrize("shown_as", ["share", "with_previous"])
def test_a_share_or_a_comparison_survives_being_shown_to_the_model(data, shown_as):
    march = {"column": "orders.ordered_at", "operator": "during", "values": ["2024-03"]}
    fields = BY_CHANNEL | {"measures": [ORDERS | {"shown_as": shown_as}], "filters": [march]}
    plan = lower(form.Query.model_validate(fields), data.catalog)
    assert lower(lift(plan, data.catalog), data.catalog) == plan


def test_a_metric_keeps_its_own_filter_and_divisor(data):
    online = m.In(of=m.Field(column="channel"), values=(m.Constant(value="online"),))
    rate = Metric("rate", "orders", "count", None, "", online, m.Aggregate(function="count"))
    delivered = {"column": "orders.status", "operator": "is", "values": ["delivered"]}
    measure = {"name": "r", "function": "metric", "of": "rate", "filters": [delivered]}
    query = form.Query.model_validate({"measures": [measure]})
    assert data.rows(lower(query, replace(data.catalog, metrics=(rate,)))) == [(2 / 5,)]


async def test_a_component_that_no_form_can_say_is_kept_by_its_id(model, plan, data):
    size = m.Dimension(name="size", of=m.Field(column="total"), bin_width=100)
    count = m.Measure(name="orders", of=m.Aggregate(function="count"))
    binned = m.Plan(source="orders", dimensions=(size,), measures=(count,))
    model.add(page({"id": "c2"}, BY_CHANNEL))
    previous = (Component("c2", "Sizes", "histogram", binned, "In ranges of 100."),)
    kept, added = (await plan("and the ways we sell", previous=previous)).components
    assert (kept.component_id, kept.title, kept.query, added.component_id) == (
        "c2",
        "Sizes",
        binned,
        "c1",
    )
    assert "In ranges of 100." in model.requests[0].messages[-1]["content"]


async def test_a_reading_names_the_memories_that_were_used(model, planner, data):
    model.add(page(BY_CHANNEL, facts_used=[2]))
    facts = (Fact("m1", "I like tea"), Fact("m2", "Traffic means orders"))
    decision = await planner.plan(Request("traffic by channel", data.catalog, data.now, (), facts))
    reading = decision.outcome.components[0].reading
    assert reading.endswith('Memories used: "Traffic means orders".')


async def test_sql_is_written_again_under_a_filter_and_mended(model, planner, data):
    model.add({"sql": "DELETE FROM orders"}, {"sql": "SELECT 1"}, {"sql": IN_MARCH})
    sql = await planner.rewrite_sql(data.catalog, data.now, "orders", SQL, ["only March 2024"])
    assert sql == IN_MARCH
    first, _, last = (request.messages[-1]["content"] for request in model.requests)
    assert "only March 2024" in first
    assert "2 columns" in last


async def test_sql_that_never_passes_the_guard_is_not_returned(model, planner, data):
    model.add(*[{"sql": "SELECT secret, 1 FROM nowhere"}] * 3)
    with fails_with(FailedPrecondition, "CANNOT_FILTER"):
        await planner.rewrite_sql(data.catalog, data.now, "orders", SQL, ["only March"])
    assert len(model.requests) == 3


async def test_with_no_model_sql_cannot_be_filtered(data, tmp_path):
    planner = Planner(Settings(_env_file=None, home=tmp_path), None)
    with fails_with(FailedPrecondition, "CANNOT_FILTER"):
        await planner.rewrite_sql(data.catalog, data.now, "orders", SQL, ["only March"])
