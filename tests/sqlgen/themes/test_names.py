"""Titles, labels and suggestions keep the names that users gave."""

import pytest

from tallytree_sqlgen.pages.filters.choosing import choose_filters
from tallytree_sqlgen.planning.outcomes import Request
from tallytree_sqlgen.planning.suggestions import suggest_questions
from tests.sqlgen.themes.conftest import NOW

LINES = """
CREATE TABLE lineitem (
    l_linenumber INTEGER, l_seqno INTEGER, l_quantity REAL, l_discount REAL, l_shipmode TEXT,
    l_shipdate DATE
);
INSERT INTO lineitem VALUES
    (1, 7, 5, 0.1, 'AIR', '2024-11-01'), (2, 8, 6, 0.3, 'RAIL', '2024-12-31');
"""


@pytest.mark.parametrize(
    ("table", "title"),
    [
        ("Sales 2026", "Sales 2026"),
        ("sales_orders", "Sales orders"),
        ("messy", "Messy records"),
        ("marketing", "Marketing records"),
        ("Athens", "Athens"),
        ("news", "News"),
        ("InvoiceLine", "Invoice lines"),
        ("company", "Companies"),
    ],
)
def test_only_a_known_noun_changes_its_number(analyst_of, table, title):
    analyst = analyst_of(
        f'CREATE TABLE "{table}" (kind TEXT); INSERT INTO "{table}" VALUES (1), (2), (2);'
    )
    suggested = suggest_questions(Request("", analyst.catalog, NOW))

    assert suggested[-1] == f"number of {title.lower()}"
    page = analyst.page(suggested[-1])
    assert (page.title, analyst.rows(page.components[0])) == (title, [(3,)])


def test_labels_lose_the_prefix_and_serial_numbers_are_no_figures(analyst_of):
    analyst = analyst_of(LINES)
    page = analyst.page("overview for 2024")

    figures = {c.title: analyst.rows(c)[0][0] for c in page.components if c.chart == "kpi"}
    assert figures == {"Lineitems": 2, "Average discount": pytest.approx(0.2), "Quantity": 11}
    assert "Lineitems by shipmode" in [component.title for component in page.components]
    filters = choose_filters(page.components, analyst.catalog, NOW.date(), "en")
    assert [each.label for each in filters] == ["Shipdate", "Shipmode"]
    assert analyst.page("各shipmode的平均discount").title == "各shipmode的平均折扣"
    assert suggest_questions(Request("", analyst.catalog, NOW))[0] == "quantity by shipmode"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("90-й перцентиль выручки", ("90-й", "перцентиль")),
        ("销售额的第90百分位数", ("第90", "百分位数")),
    ],
)
def test_a_refusal_quotes_words_whole_in_any_language(store, text, words):
    assert all(word in store.outcome(text).message for word in words)
