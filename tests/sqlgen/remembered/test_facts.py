"""What a user said once changes later pages, with no model, and the page says so."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import Example, Fact, NotAboutData, Proposal, Request
from tallytree_sqlgen.planning.remembered.recalling import plan_recalling
from tallytree_sqlgen.queries import prepare
from tests.support.hosting import hosted
from tests.support.scripted_model import ScriptedModel
from tests.support.shop import make_database

NOW = datetime(2024, 4, 10, tzinfo=UTC)
BIG = "by big orders I mean a total over 90"
APRIL = "our fiscal year starts in April"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    path = make_database(tmp_path_factory.mktemp("shop") / "shop.sqlite")
    return path, read_sqlite_catalog(path)


def outcome_of(shop, text, *facts, examples=()):
    known = (Fact("other", "I like coffee"), *(Fact(f"m{n}", fact) for n, fact in enumerate(facts)))
    request = Request(text, shop[1], NOW, facts=known, examples=examples)
    return plan_recalling(request, plan_page).outcome


def rows_of(shop, proposal, now=NOW):
    assert isinstance(proposal, Proposal), proposal
    query = prepare(proposal.components[0].query, shop[1], now)
    with closing(sqlite3.connect(shop[0])) as database:
        return database.execute(query.sql, query.parameters).fetchall()


@pytest.mark.parametrize(
    ("fact", "text", "rows"),
    [
        (BIG, "how many big orders", [(3,)]),
        (BIG, "big orders by channel in 2024", [("online", 1), ("wholesale", 1)]),
        (BIG, "average shipping of big orders", [(7.0,)]),
        ("a big order is an order with a total over 90", "number of big orders", [(3,)]),
        ('when I say "big orders", I mean orders with total over 90', "count big orders", [(3,)]),
        ("by direct I mean retail or online", "number of direct orders", [(7,)]),
        ("by revenue I mean total shipping", "revenue in 2023", [(5.0,)]),
        ("my region is North", "number of orders in my region", [(2,)]),
        ("大订单是指总额超过90的订单", "大订单有多少", [(3,)]),
        ("крупные заказы — это заказы с суммой больше 90", "сколько крупных заказов", [(3,)]),
        (APRIL, "total this fiscal year", [(310.0,)]),
        (APRIL, "total last fiscal year", [(455.0,)]),
        (APRIL, "total in FY2024", [(455.0,)]),
        (APRIL, "total in fiscal Q3 2024", [(100.0,)]),
        (APRIL, "total in fiscal Q1", [(310.0,)]),
        (APRIL, "total in Q3 of last fiscal year", [(100.0,)]),
        (APRIL, "total in Q1 this fiscal year", [(310.0,)]),
        (APRIL, "сколько заказов в 3 квартале прошлого финансового года", [(1,)]),
        (APRIL, "total by fiscal year", [("FY2024", 455.0), ("FY2025", 310.0)]),
        ("our financial year ends in January", "total this financial year", [(600.0,)]),
        ("我们的财年从4月开始", "本财年的订单数", [(1,)]),
        (
            "наш финансовый год начинается в апреле",
            "сколько заказов в прошлом финансовом году",
            [(7,)],
        ),
    ],
)
def test_a_fact_changes_the_page_and_is_named(shop, fact, text, rows):
    proposal = outcome_of(shop, text, fact)
    assert rows_of(shop, proposal) == rows
    assert proposal.used_memory_ids == ("m0",)


def test_a_saved_fiscal_page_rolls_forward(shop):
    proposal = outcome_of(shop, "total last fiscal year", APRIL)
    assert rows_of(shop, proposal, NOW.replace(year=2025)) == [(310.0,)]


def test_facts_leave_other_requests_alone(shop):
    proposal = outcome_of(shop, "total this year", BIG, APRIL, "my region is North")
    assert (rows_of(shop, proposal), proposal.used_memory_ids) == ([(665.0,)], ())


@pytest.mark.parametrize(
    ("text", "facts", "saying"),
    [
        ("total this fiscal year", (), "when your fiscal year starts"),
        ("total this fiscal year", ("our fiscal year starts on 6 April",), "when your fiscal"),
        ("revenue by channel", ("by revenue I mean margin after rebates",), "You told me"),
    ],
)
def test_what_is_unknown_or_unusable_is_never_passed_over(shop, text, facts, saying):
    assert saying in outcome_of(shop, text, *facts).message


def test_asking_for_the_fact_itself_is_not_planned(shop):
    assert outcome_of(shop, "what is my region?", "my region is North") == NotAboutData()


def test_a_confirmed_page_answers_the_same_words_only(shop):
    corrected = outcome_of(shop, "retail total last year")
    examples = (
        Example("e1", "Last year's numbers", corrected),
        Example("e2", "total in March", corrected),
    )
    again = outcome_of(shop, "last year's numbers?", examples=examples)
    assert (rows_of(shop, again), again.used_memory_ids) == ([(100.0,)], ("e1",))
    assert "you confirmed" in again.components[0].reading
    assert rows_of(shop, outcome_of(shop, "total in January", examples=examples)) == [(65.0,)]


def test_an_example_that_no_longer_fits_the_data_is_ignored(shop):
    page = outcome_of(shop, "number of orders")
    stale = replace(page, components=(replace(page.components[0], query="SELECT x FROM gone"),))
    again = outcome_of(
        shop, "number of orders", examples=(Example("e1", "number of orders", stale),)
    )
    assert (rows_of(shop, again), again.used_memory_ids) == ([(8,)], ())


async def test_the_model_sees_similar_examples_and_is_spared_what_facts_settle(shop, tmp_path):
    def example(sql):
        component = pb.Component(component_id="c1", title="Stuck", chart="table", sql=sql)
        proposal = pb.Proposal(title="Stuck", components=[component])
        return pb.Example(memory_id="e1", text="stuck parcels", proposal=proposal)

    sql = "SELECT id FROM orders WHERE status = 'pending'"
    with ScriptedModel() as model:
        async with hosted(tmp_path, "sqlgen", data=(str(shop[0]),), **model.settings) as server:
            plan = server.caller().sqlgen.Plan
            fact = pb.Fact(memory_id="m0", text=BIG)
            settled = await plan(pb.PlanRequest(text="how many big orders", facts=[fact]))
            assert (settled.used_memory_ids, model.requests) == (["m0"], [])
            assert BIG in settled.proposal.components[0].reading

            examples = [example(sql), pb.Example(text="spoilt")]
            await plan(pb.PlanRequest(text="stuck parcels by channel", examples=examples))
    assert sql in model.requests[0].text


def test_a_title_says_once_that_its_year_is_fiscal(shop):
    for text in ("total last fiscal year", "total in FY2024"):
        assert outcome_of(shop, text, APRIL).title.count("(fiscal)") == 1
