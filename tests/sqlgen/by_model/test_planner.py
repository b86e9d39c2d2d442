import json

import pytest

from tallytree.errors import FailedPrecondition, Unavailable
from tallytree_sqlgen.planning.outcomes import Fact, NotAboutData, Refusal
from tallytree_sqlgen.plans.model import Trailing
from tests.support.errors import fails_with
from tests.support.scripted_model import Reply

COUNT = {"measures": [{"name": "orders", "function": "count", "of": "orders"}]}


def page(*components, **rest):
    return {"kind": "page", "components": components, **rest}


def orders_in(*cities):
    return COUNT | {"filters": [{"column": "customers.city", "operator": "is", "values": cities}]}


async def test_a_page_has_a_chart_and_a_reading_for_each_component(model, plan, data):
    by_channel = COUNT | {"group_by": [{"column": "orders.channel"}], "chart": "pie"}
    model.add(page(COUNT, by_channel | {"title": "渠道"}, title="订单"))
    proposal = await plan("订单概览", language="zh")
    assert (proposal.title, proposal.planner, proposal.language) == ("订单", "model", "zh")
    total, split = proposal.components
    assert (total.component_id, total.chart, data.rows(total.query)) == ("c1", "kpi", [(8,)])
    assert (split.component_id, split.chart, split.title) == ("c2", "pie", "渠道")
    assert "orders.channel" in split.reading


async def test_only_the_facts_that_were_used_are_reported(model, plan):
    model.add(page(orders_in("Oslo"), facts_used=[2, 0, 9]))
    facts = (Fact("tea", "I like tea"), Fact("home", "My city is Oslo"))
    assert (await plan("orders in my city", facts=facts)).used_memory_ids == ("home",)
    assert "2. My city is Oslo" in model.requests[0].text


async def test_a_follow_up_edits_the_last_form_and_its_period_stays_relative(model, plan, data):
    def add_a_group(request):
        last = json.loads(request.text.split("THE LAST PAGE\n")[1].splitlines()[0])
        return page(last | {"group_by": [{"column": "orders.channel"}]})

    recent = {"column": "orders.ordered_at", "operator": "during", "values": ["last 7 days"]}
    model.add(page(COUNT | {"filters": [recent]}), add_a_group)
    first = await plan("orders in the last 7 days")
    (refined,) = (await plan("by channel", previous=first.components)).components
    assert refined.query.where.period == Trailing(count=7, unit="day")
    assert sorted(data.rows(refined.query)) == [("online", 1), ("retail", 1)]


async def test_a_tie_between_keys_goes_back_to_the_model(model, plan, data):
    flights = {"measures": [{"name": "flights", "function": "count", "of": "flights"}]}
    named = "airports.city via flights.origin_id"
    model.add(*(page(flights | {"group_by": [{"column": c}]}) for c in ("airports.city", named)))
    (component,) = (await plan("flights by origin")).components
    assert named in model.requests[1].messages[-1]["content"]
    assert data.rows(component.query) == [("Oslo", 2), ("Cork", 1)]


async def test_a_repaired_value_is_owned_up_to(model, plan, data):
    model.add(page(orders_in("Beijing")), page(orders_in("北京")))
    (component,) = (await plan("orders in Beijing")).components
    assert "北京" in model.requests[1].messages[-1]["content"]
    assert data.rows(component.query) == [(2,)]
    assert 'no "Beijing"' in component.reading


@pytest.mark.parametrize(
    "repair",
    [
        page(orders_in("Oslo", "Atlantis")),
        page(orders_in("Oslo")),
        page(COUNT),
        page({"sql": "SELECT COUNT(*) FROM orders"}),
        {"kind": "not_about_data"},
    ],
)
async def test_an_unknown_value_is_refused_and_never_dropped(model, plan, repair):
    model.add(page(orders_in("Oslo", "Atlantis")), repair, repair)
    refusal = await plan("orders in Oslo and Atlantis")
    assert (refusal.reason, refusal.unknown_words) == ("NO_SUCH_DATA", ("Atlantis",))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (page(), "NOT_UNDERSTOOD"),
        (page({"measures": [{"name": "n", "function": "sum", "of": "status"}]}), "NOT_UNDERSTOOD"),
        (page(COUNT | {"group_by": [{"column": "orders.churn"}]}), "NO_SUCH_DATA"),
        (page(COUNT | {"sql": "SELECT 1"}), "NOT_UNDERSTOOD"),
        (page({"sql": "DELETE FROM orders"}), "NOT_UNDERSTOOD"),
        (page({"sql": "SELECT 1; DROP TABLE orders"}), "NOT_UNDERSTOOD"),
        (page({"sql": "SELECT COUNT(*) FROM orders o WHERE o.status = 'lost'"}), "NO_SUCH_DATA"),
        (
            page({"sql": "SELECT SUM(total) FROM orders o JOIN payments ON order_id = o.id"}),
            "CANNOT_COMBINE",
        ),
    ],
)
async def test_two_failed_repairs_end_in_a_refusal(model, plan, answer, reason):
    model.otherwise = answer
    assert (await plan()).reason == reason
    assert len(model.requests) == 3


async def test_sql_from_the_model_is_marked_as_such(model, plan, data):
    sql = "WITH a AS (SELECT total FROM orders WHERE status = 'pending') SELECT SUM(total) FROM a"
    model.add(page({"sql": sql}))
    (component,) = (await plan()).components
    assert data.rows(component.query) == [(400,)]
    assert "model wrote this SQL" in component.reading


async def test_the_model_may_say_that_there_is_no_page(model, plan):
    model.add({"kind": "not_about_data"}, {"kind": "changes_data"})
    assert await plan("hello") == NotAboutData()
    assert (await plan("delete all orders")).reason == "READ_ONLY"


@pytest.mark.parametrize("kind", ["missing_data", "page"])
async def test_a_request_is_not_answered_in_part(model, plan, kind):
    model.add(page(COUNT, missing=["churn"]) | {"kind": kind})
    refusal = await plan("orders and churn")
    assert isinstance(refusal, Refusal)
    assert (refusal.reason, refusal.unknown_words) == ("NO_SUCH_DATA", ("churn",))


async def test_a_failing_model_is_the_callers_to_handle(model, plan):
    model.add(Reply(status=401))
    with fails_with(FailedPrecondition, "MODEL_REFUSED"):
        await plan()
    model.stop()
    with fails_with(Unavailable, "MODEL_UNAVAILABLE"):
        await plan()
