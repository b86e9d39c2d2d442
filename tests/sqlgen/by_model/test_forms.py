from pathlib import Path

import pytest
import yaml

from tallytree.errors import InvalidArgument
from tallytree_runtime.model.json_output import strict_schema
from tallytree_sqlgen.planning.by_model.form import Answer, Query
from tallytree_sqlgen.planning.by_model.lifting import lift
from tallytree_sqlgen.planning.by_model.lowering import lower
from tallytree_sqlgen.planning.by_model.period_text import read_period, write_period
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.periods import resolve
from tests.support.shop import reference_rows

CASES = yaml.safe_load(Path(__file__).with_name("forms.yaml").read_text(encoding="utf-8"))
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
ORDERS = {"name": "n", "function": "count", "of": "orders"}


@each_case
def test_a_form_gives_the_rows_of_reference_sql(case, data):
    plan = lower(Query(**case["form"]), data.catalog)
    assert data.rows(plan) == reference_rows(data.path, case["same_rows_as"])


@each_case
def test_a_plan_shown_to_the_model_as_a_form_means_the_same(case, data):
    form = lift(lower(Query(**case["form"]), data.catalog), data.catalog)
    assert data.rows(lower(form, data.catalog)) == reference_rows(data.path, case["same_rows_as"])


def test_a_plan_that_no_form_can_say_is_not_simplified(data):
    either = m.AnyOf(of=tuple(m.IsNull(of=m.Field(column=c)) for c in ("shipping", "customer_id")))
    plan = lower(Query(measures=[ORDERS]), data.catalog).model_copy(update={"where": either})
    assert lift(plan, data.catalog) is None


def test_a_fiscal_year_is_not_shown_to_the_model_as_a_calendar_one(data):
    plan, day = lower(Query(measures=[ORDERS]), data.catalog), m.Field(column="ordered_at")
    this_year = m.During(field=day, period=m.Calendar(unit="year", year_start=4))
    by_year = m.Dimension(name="year", of=day, grain="year", year_start=4)
    for fiscal in ({"where": this_year}, {"dimensions": (by_year,)}):
        assert lift(plan.model_copy(update=fiscal), data.catalog) is None


def orders_where(column, operator, *values):
    wanted = {"column": column, "operator": operator, "values": values}
    return {"measures": [ORDERS], "filters": [wanted]}


def measuring(function, of, **rest):
    return {"measures": [{"name": "n", "function": function, "of": of}], **rest}


@pytest.mark.parametrize(
    ("form", "saying"),
    [
        ({}, "needs"),
        (measuring("sum", "orders.totl"), 'closest are "orders.total"'),
        (measuring("sum", "orders"), "needs a column"),
        (measuring("sum", "SUM(orders.total)"), "Can't read"),
        (measuring("sum", "orders.total +"), "Can't read"),
        (measuring("sum", "(" * 200), "Can't read"),
        (measuring("count", ""), "Can't read"),
        (measuring("count", "1"), "no table or column"),
        (measuring("metric", "profit"), "order_lines.revenue"),
        (measuring("count", "orders", group_by=[{"column": "airports.city"}]), "No key leads"),
        (measuring("count", "orders", group_by=[{"column": "channel"}], limit=1), "sort_by"),
        (
            measuring("count", "flights", group_by=[{"column": "airports.city"}]),
            "via flights.(origin|destination)_id.* or .*via flights.(origin|destination)_id",
        ),
        ({"measures": [ORDERS, ORDERS]}, "Two measures"),
        ({"measures": [ORDERS, {"name": "x", "function": "formula", "of": "x / n"}]}, "not one"),
        (orders_where("orders.total", ">", "big"), "is a number"),
        (orders_where("orders.total", ">"), "no value"),
        (orders_where("orders.total", "during", "2024"), "does not apply"),
        (orders_where("orders.status", "contains", "lost"), 'no "lost".* It has .*"returned"'),
        (orders_where("orders.ordered_at", "during", "2024-02-30"), "not a period"),
        (orders_where("orders.ordered_at", "during", "last 0 days"), "not a period"),
        (orders_where("orders.ordered_at", "during", "2024-03-01", "2024-03-31"), "one value"),
        (orders_where("orders.ordered_at", "during", "2023-11", "2024-03"), "one value"),
    ],
)
def test_a_mistake_is_explained(data, form, saying):
    with pytest.raises(InvalidArgument, match=saying):
        lower(Query(**form), data.catalog)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("yesterday", "2024-03-30", "2024-03-30"),
        ("Last 7 days", "2024-03-25", "2024-03-31"),
        ("last_month", "2024-02-01", "2024-02-29"),
        ("previous 3 months", "2023-12-01", "2024-02-29"),
        ("2 years ago", "2022-01-01", "2022-12-31"),
        ("year to date", "2024-01-01", "2024-03-31"),
        ("next 2 days", "2024-04-01", "2024-04-02"),
        ("2023-Q4..2024-02", "2023-10-01", "2024-02-29"),
        ("..2023", "None", "2023-12-31"),
    ],
)
def test_a_period_is_read_and_written_back(data, text, first, last):
    period = read_period(text)
    days = resolve(period, data.now.date())
    assert (str(days.start), str(days.last)) == (first, last)
    assert read_period(write_period(period)) == period


def test_the_schema_is_bounded_and_within_what_strict_mode_allows():
    def check(schema):
        assert not {"default", "oneOf", "allOf", "prefixItems"} & set(schema)
        kind = schema.get("type")
        assert kind != "array" or "maxItems" in schema
        assert kind != "string" or {"enum", "const", "maxLength"} & set(schema)
        if kind == "object":
            assert schema["required"] == list(schema["properties"])
            assert schema["additionalProperties"] is False
        inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
        for part in [*inner, *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
            check(part)

    check(strict_schema(Answer))
