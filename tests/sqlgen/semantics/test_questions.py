import pytest

from tallytree_sqlgen.planning.builtin.search import plan_builtin
from tallytree_sqlgen.planning.outcomes import Proposal, Request

LAYER = """\
orders:
    synonyms: [deals]
    columns:
      channel: {synonyms: [storefront]}
      shipping: {synonyms: [postage]}
    metrics:
      net takings:
        expression: sum(total - shipping)
        filter: status = 'delivered'
        synonyms: [bookings]
      bounce ratio: count(*) filter (where status = 'returned') / count(*)
"""
TAKINGS = "sum(CASE WHEN status = 'delivered' THEN total - shipping END)"


@pytest.mark.parametrize(
    ("question", "reference"),
    [
        ("net takings", f"SELECT {TAKINGS} FROM orders"),
        ("bookings in 2024", f"SELECT {TAKINGS} FROM orders WHERE ordered_at >= '2024-01-01'"),
        (
            "bounce ratio by storefront",
            "SELECT channel, avg(status = 'returned') FROM orders GROUP BY 1",
        ),
        ("total postage by storefront", "SELECT channel, sum(shipping) FROM orders GROUP BY 1"),
        ("how many deals", "SELECT count(*) FROM orders"),
    ],
)
def test_a_layers_metrics_and_synonyms_answer_questions(shop, question, reference):
    catalog = shop.layered(LAYER)
    outcome = plan_builtin(Request(question, catalog, shop.now, ())).outcome
    assert isinstance(outcome, Proposal), outcome
    rows = shop.rows(outcome.components[0].query, catalog)
    assert sorted(rows) == sorted(shop.database.rows(reference))
