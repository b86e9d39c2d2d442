import json

import pytest

from tallytree_sqlgen.plans.model import Measure, Plan


@pytest.mark.parametrize(
    ("table", "expression", "where", "reference"),
    [
        ("orders", "count(*)", None, "count(*) FROM orders"),
        ("orders", "COUNT(Shipping)", None, "count(shipping) FROM orders"),
        ("orders", "count(distinct customer_id)", None, "count(DISTINCT customer_id) FROM orders"),
        ("orders", 'avg(-("total" - 1.5) / 2)', None, "avg((1.5 - total) / 2) FROM orders"),
        (
            "order_lines",
            "sum((products.price - unit_price) * quantity)",
            "regions.name = 'North' or customers.city = 'Oslo'",
            "20",
        ),
        (
            "orders",
            "sum(shipping) / sum(total)",
            "status = 'delivered'",
            "sum(shipping) / sum(total) FROM orders WHERE status = 'delivered'",
        ),
        ("orders", "count(*) filter (where status = 'pending') / count(*)", None, "0.25"),
        (
            "orders",
            "count(*) filter (where status = 'delivered') / count(*)",
            "channel = 'online'",
            "2.0 / 3",
        ),
        ("orders", "count(*)", "ordered_at between '2024-03-01' and '2024-03-31'", "4"),
        ("orders", "count(*)", "ordered_at > '2024-03-31'", "1"),
        ("orders", "count(*)", "ordered_at != '2024-03-31' and not total < 65", "4"),
        ("orders", "count(*)", "channel not in ('retail', 'online')", "1"),
        ("orders", "count(*)", "shipping is not null and total >= shipping * 20", "3"),
        ("customers", "count(*)", "last_name = 'O''Neil' or city in ('北京')", "2"),
        ("products", "count(*)", "name like '%book'", "1"),
        ("products", "count(*)", "name not like '%_off%'", "4"),
        ("routes", "count(*)", "is_late and goal.name = 'South'", "1"),
    ],
)
def test_a_metric_gives_what_reference_sql_gives(shop, table, expression, where, reference):
    metric = json.dumps({"expression": expression, "filter": where}, ensure_ascii=False)
    catalog = shop.layered(f"{table}: {{metrics: {{mine: {metric}}}}}")
    (found,) = (metric for metric in catalog.metrics if metric.name == "mine")
    plan = Plan(source=table, measures=(Measure(name="mine", of=found.at(())),))
    ((expected,),) = shop.database.rows(f"SELECT {reference}")
    assert shop.rows(plan, catalog) == [(pytest.approx(expected),)]


def test_a_proposed_metric_can_be_named_replaced_or_hidden(shop):
    def revenue(settings):
        return shop.layered(f"order_lines: {{metrics: {{revenue: {settings}}}}}").metrics

    (named,) = revenue("{synonyms: [takings], description: Before tax}")
    assert (named.of, named.synonyms) == (shop.catalog.metrics[0].of, ("takings",))
    assert "Before tax" in named.definition
    assert [metric.definition for metric in revenue("sum(unit_price)")] == ["sum(unit_price)"]
    assert revenue("{hidden: true}") == ()
