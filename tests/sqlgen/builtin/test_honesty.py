"""The planner asks or declines rather than guess."""

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from tallytree_sqlgen.planning.builtin.search import plan_builtin
from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import Clarification, NotAboutData, Proposal, Refusal
from tallytree_sqlgen.planning.suggestions import suggest_questions

DELIVERIES = """
CREATE TABLE depots (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE parcels (
    id INTEGER PRIMARY KEY, billing_city TEXT, delivery_city TEXT, sent_on DATE, arrived_on DATE,
    origin_id INTEGER REFERENCES depots, destination_id INTEGER REFERENCES depots,
    state TEXT, last_event TEXT, weight REAL
);
INSERT INTO depots VALUES (1, 'Harbour'), (2, 'Airfield'), (3, 'The One');
INSERT INTO parcels VALUES
    (1, 'Lima', 'Quito', '2024-01-30', '2024-02-02', 1, 2, 'IN', 'view', 1.5),
    (2, 'Lima', 'Lima', '2024-02-10', '2024-02-12', 1, 3, 'OR', 'scan', 2.5),
    (3, 'São Paulo', 'Quito', '2024-02-11', '2024-03-01', 2, 1, 'OR', 'scan', 4.0),
    (4, 'Lima', 'Quito', '2024-02-12', '2024-03-02', 1, 2, 'OR', 'scan', 8.0);
"""


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("churn by plan", ("churn", "plan")),
        ("revenue by flavour", ("flavour",)),
        ("revenue by city in Atlantis", ("Atlantis",)),
        ("net profit by category", ("net profit",)),
        ("median total by channel", ("median",)),
        ("average total of cancelled orders", ("cancelled",)),
        ("how many orders were refunded by customers", ("refunded",)),
        ("average shipping for students", ("students",)),
        ("new customers by month", ("new",)),
        ("90th percentile of total", ("90th percentile",)),
        ("revenue by sub-region", ("sub-region",)),
        ("revenue from 3rd-party b2b vendors", ("3rd-party b2b vendors",)),
    ],
)
def test_unknown_words_are_named_and_never_dropped(shop, text, unknown):
    outcome = shop.outcome(text)
    assert (outcome.reason, outcome.unknown_words) == ("NO_SUCH_DATA", unknown)


@pytest.mark.parametrize(
    "text",
    [
        "total shipping by category",
        "total shipping for books",
        "revenue by colour",
        "which region has the most customers, and their cities",
        "score of orders",
        "currency of orders",
        "manager of orders",
        "color of orders",
        "number of booked orders",
        "number of paid orders",
        "number of shipped orders by month",
        "average total of shipped orders",
        "number of returning customers",
        "sum of total by product",
        "orders in March 2024 vs last year",
        "cumulative revenue by month",
        "running total of revenue by month",
        "revenue running total by month",
        "moving average of revenue by month",
        "monthly trailing average of revenue",
        "the weighted average price by category",
        "show accumulated revenue by month",
        "average salary of customers",
        "how many orders were not sent",
        "how many customers over 30",
        "revenue by month and orders by status",
        "online revenue and retail orders",
        "customers and orders in 2024",
        "products by month",
        "revenue in my region",
        "orders over 100",
        "top 0 products by revenue",
        "orders on 01/02/2024",
        "orders on 31 February 2024",
        "orders in 2024-13",
        "orders since 5000 years ago",
        "orders before 2023 years ago",
        "orders in the last 5000 quarters of 1000 years ago",
        "orders by status " * 40,
    ],
)
def test_what_it_cannot_get_right_is_declined(shop, text):
    assert isinstance(shop.outcome(text), Refusal)


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("share of online orders by status", [{2 / 3, 1 / 3}, {0.4, 0.5, 0}]),
        ("share of orders by status that are online", [{0.4, 0.5, 0}, {2 / 3, 1 / 3}]),
        ("percentage of online orders in Cork", [{1 / 2}, {1 / 3}, {1 / 8}]),
    ],
)
def test_it_asks_which_is_the_part_and_which_the_whole(shop, text, shares):
    choices = shop.outcome(text).choices
    assert [{row[-1] for row in shop.run(choice.proposal)} for choice in choices] == shares


@pytest.mark.parametrize(
    ("text", "before"),
    [
        ("revenue vs retail", ()),
        ("revenue vs this year", ()),
        ("revenue vs last 30 days", ()),
        ("revenue in 2023 vs last year", ()),
        ("compare revenue last year", ()),
        ("compare revenue this month", ()),
        ("compare revenue by month with Oslo", ()),
        ("online revenue vs total revenue by month", ()),
        ("online revenue vs retail orders", ()),
        ("revenue growth January vs March", ()),
        ("revenue growth from January to March", ()),
        ("revenue last month as a percentage of last year", ()),
        ("correlation between revenue and orders", ()),
        ("online revenue and share of orders", ()),
        ("returned orders / orders", ()),
        ("vs Cork", ("revenue in Oslo",)),
        ("vs 2022", ("revenue in 2023",)),
    ],
)
def test_a_comparison_is_declined_rather_than_answered_for_one_side(shop, text, before):
    assert isinstance(shop.outcome(text, before), Refusal)


def test_it_asks_how_far_a_share_reaches(shop):
    choices = shop.outcome("revenue and orders share by channel").choices
    online = [row[1:] for c in choices for row in shop.run(c.proposal) if row[0] == "online"]
    assert online == [(290 / 765, 3 / 8), (290, 3 / 8)]


def test_a_title_names_the_part_of_two_shares_once(shop):
    title = shop.proposal("percentage of revenue and orders from Oslo").title
    assert title == "Oslo as a share of revenue and orders"


def test_a_theme_does_not_add_up_compared_periods(shop):
    page = plan_page(shop.request("revenue rankings vs last year")).outcome
    assert shop.run(page) == [("2023", 100), ("2024", 665)]
    to_date = plan_page(shop.request("revenue overview vs last year")).outcome
    assert shop.run(to_date) == [(355, None)]


def test_a_follow_up_does_not_limit_a_share_by_what_picks_its_part(shop):
    before = ["percentage of revenue from Oslo by month"]
    assert shop.outcome("what about Cork", before).reason == "CANNOT_COMBINE"
    assert shop.proposal("only online", before).title.endswith("by month, online")


@pytest.mark.parametrize(
    "text",
    [
        "delete all orders before 2022",
        "Please update the price of Kite to 12",
        "DROP TABLE orders",
        "can you remove customers in Oslo",
        "set status to delivered",
        "wipe everything",
    ],
)
def test_a_request_to_change_data_is_refused(shop, text):
    assert shop.outcome(text).reason == "READ_ONLY"


@pytest.mark.parametrize(
    "text", ["hello", "what can you do?", "what is my region?", "thanks!", "?", "tell me a joke"]
)
@pytest.mark.parametrize("before", [(), ("orders by status",)])
def test_talk_is_not_taken_for_a_question(shop, text, before):
    assert shop.outcome(text, before) == NotAboutData()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parcels by city", ["billing", "delivery"]),
        ("parcels in Lima", ["billing", "delivery"]),
        ("parcels by month", ["arrived", "sent"]),
        ("parcels by depot", ["destination", "origin"]),
    ],
)
def test_two_close_readings_become_a_question(asker_of, text, words):
    outcome = asker_of(DELIVERIES).outcome(text)
    assert isinstance(outcome, Clarification)
    found = [[word for word in words if word in choice.label] for choice in outcome.choices]
    assert sorted(found) == [[word] for word in words]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("parcels by delivery city", [("Quito", 3), ("Lima", 1)]),
        ("parcels by origin", [("Harbour", 3), ("Airfield", 1)]),
        ("parcels from Harbour", [(3,)]),
        ("parcels to Harbour", [(1,)]),
        ("parcels to The One", [(1,)]),
        ("parcels sent in February", [(3,)]),
        ("parcels arrived in February by month", [("2024-02", 2)]),
        ("parcels in sao paulo", [(1,)]),
        ("weight of parcels in IN", [(1.5,)]),
        ("number of view parcels", [(1,)]),
    ],
)
def test_one_more_word_settles_it(asker_of, text, rows):
    assert asker_of(DELIVERIES).rows(text) == rows


def test_a_ranking_without_a_measure_asks_for_one(shop):
    outcome = shop.outcome("top 2 customers")
    assert sorted(choice.label for choice in outcome.choices) == [
        "Top 2 customers by orders",
        "Top 2 customers by revenue",
    ]


def test_a_synonym_or_typo_is_owned_up_to_and_not_exact(shop):
    verdict = plan_builtin(shop.request("turnover by chanel"))
    reading = verdict.outcome.components[0].reading
    assert 'Took "turnover" as "revenue". Took "chanel" as "channel".' in reading
    assert not verdict.is_exact
    assert plan_builtin(shop.request("revenue by channel")).is_exact


def test_suggested_questions_have_answers(shop):
    suggestions = suggest_questions(shop.request("hello"))
    assert len(suggestions) == 3
    assert all(shop.run(plan_page(shop.request(text)).outcome) for text in suggestions)


def test_a_word_that_is_passed_over_is_owned_up_to_and_not_exact(shop):
    verdict = plan_builtin(shop.request("how many customers live in Oslo"))
    assert 'Passed over "live".' in verdict.outcome.components[0].reading
    assert not verdict.is_exact


def test_an_aggregate_that_was_not_named_is_owned_up_to(shop):
    assert "so it is the average" in shop.proposal("price by category").components[0].reading


def test_the_explanation_shows_links_and_runner_up_plans(asker_of):
    lines = plan_builtin(asker_of(DELIVERIES).request("parcels by city")).explanation
    assert '"parcels": table parcels' in lines
    plans = [line for line in lines if line.startswith(("Best plan, cost", "Runner-up, cost"))]
    assert sorted("billing_city" in line for line in plans) == [False, True]


def test_the_explanation_of_a_decline_shows_what_was_not_understood(shop):
    assert (
        '"flavour": not understood' in plan_builtin(shop.request("revenue by flavour")).explanation
    )


WORDS = """orders revenue total average by top 3 0 in 2024 March last days customers city retail
not and or , of name price most with over between from to each monthly distinct only "Kite" list
without shipping sorted pie products tags year count 9999 ago since bestseller signed up id
share growth vs both than cheapest contains drop filter all when bin ratio yoy descending x who"""


@seed(2)
@settings(max_examples=600, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text(max_size=30),
    st.sampled_from([(), ("top 2 products by revenue",), ("list customers",)]),
)
def test_any_text_gets_an_outcome_and_any_plan_runs(shop, text, before):
    outcome = shop.outcome(text, before)
    if isinstance(outcome, Proposal):
        assert isinstance(shop.run(outcome), list)
    else:
        assert isinstance(outcome, Clarification | Refusal | NotAboutData)


def test_a_total_is_added_up_even_where_each_group_has_one_row(asker_of):
    script = """
        CREATE TABLE readings (id INTEGER PRIMARY KEY, label TEXT, amount INTEGER);
        INSERT INTO readings VALUES (1, 'dawn', 3), (2, 'dusk', 4);
    """
    assert asker_of(script).rows("total amount by label") == [("dusk", 4), ("dawn", 3)]


def test_products_sold_may_be_units_or_different_products(shop):
    asked = shop.outcome("number of products sold by category")
    assert [dict(shop.run(choice.proposal))["book"] for choice in asked.choices] == [15, 2]


@pytest.mark.parametrize(
    "text",
    [
        "total same month last year",
        "total by channel in the latest month",
        "average revenue by channel",
        "revenue by month for the top 3 products",
    ],
)
def test_what_would_be_answered_as_another_question_is_declined(shop, text):
    assert isinstance(shop.outcome(text), Refusal)


@pytest.mark.parametrize(
    ("text", "best"), [("most popular product", "Atlas"), ("most popular category", "book")]
)
def test_what_makes_goods_popular_is_asked(shop, text, best):
    asked = shop.outcome(text)
    assert isinstance(asked, Clarification)
    assert shop.run(asked.choices[0].proposal)[0][0] == best
