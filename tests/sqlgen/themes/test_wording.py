from importlib.resources import files
from string import Formatter

import pytest
import yaml

from tallytree_sqlgen.planning.component_types import component_types
from tallytree_sqlgen.planning.drafts import Part
from tallytree_sqlgen.planning.outcomes import CHARTS, Request
from tallytree_sqlgen.planning.presentation import present
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans import model as m
from tests.sqlgen.themes.conftest import NOW

PRICE, QUANTITY = m.Field(column="unit_price"), m.Field(column="quantity")
UNITS = m.Aggregate(function="sum", of=QUANTITY)
BY_PRODUCT = m.Dimension(name="product", of=m.Field(column="product_id"))
AVERAGE = m.Plan(
    source="order_lines",
    measures=(m.Measure(name="mean", of=m.Aggregate(function="avg", of=PRICE)),),
)


def lines(**parts):
    return m.Plan(**{"source": "order_lines", "measures": (m.Measure(name="n", of=UNITS),)} | parts)


def sentences(language):
    text = (files("tallytree_sqlgen.planning.wording") / f"{language}.yaml").read_text("utf-8")
    sections = yaml.safe_load(text)
    return {(name, key): text for name in sections for key, text in sections[name].items()}


def places(sentence):
    return {name for _, name, _, _ in Formatter().parse(str(sentence)) if name}


@pytest.mark.parametrize("language", ["zh", "ru"])
def test_each_language_has_every_sentence_with_the_same_places(language):
    own = sentences(language)
    for key, english in sentences("en").items():
        assert places(own[key]) == places(english) or key[1] in ("whole", "last_whole"), key


def test_every_chart_is_described():
    assert {kind.name for kind in component_types()} == set(CHARTS)


@pytest.mark.parametrize(
    ("plan", "chart", "said"),
    [
        (
            lines(dimensions=(BY_PRODUCT,), measures=(m.Measure(name="s", of=m.Share(of=UNITS)),)),
            "pie",
            "as a share of the total",
        ),
        (
            lines(dimensions=(m.Dimension(name="price", of=PRICE, bin_width=100),)),
            "histogram",
            "unit_price in ranges of 100",
        ),
        (
            lines(where=m.Compare(left=PRICE, operator=">", right=m.Scalar(plan=AVERAGE))),
            "kpi",
            "unit_price > (average of order_lines.unit_price)",
        ),
        (
            m.Plan(
                steps=(m.Step(name="each", plan=lines(dimensions=(BY_PRODUCT,))),),
                source="each",
                measures=(
                    m.Measure(name="m", of=m.Aggregate(function="avg", of=m.Field(column="n"))),
                ),
            ),
            "kpi",
            'Average of each.n; "each" is (sum of order_lines.quantity, by',
        ),
    ],
)
def test_a_plan_gets_the_chart_that_suits_it_and_is_read_in_full(store, plan, chart, said):
    component = present(Part(plan), Request("", store.catalog, NOW))
    assert component.chart == chart
    assert said in component.reading


def test_a_named_chart_is_honoured_where_it_can_be_drawn(store):
    details = (m.Dimension(name="price", of=PRICE), m.Dimension(name="units", of=QUANTITY))
    plan = lines(measures=(), details=details)
    request = Request("", store.catalog, NOW)
    assert present(Part(plan, "scatter"), request).chart == "scatter"
    other = present(Part(plan, "heatmap"), request)
    assert (other.chart, "does not fit" in other.reading) == ("table", True)


@pytest.mark.parametrize(
    ("text", "language", "title", "said"),
    [
        ("2024年各国家的销售额", "zh", "各国家的销售额，2024年", "2024-01-01至2024-12-31"),
        ("выручка по странам за 2024 год", "ru", "Выручка по странам, 2024 год", "с 2024-01-01 по"),
    ],
)
def test_a_page_is_in_the_users_language_but_its_columns_are_not(
    store, text, language, title, said
):
    page = store.page(text)
    [component] = page.components
    assert (page.language, page.title) == (language, title)
    assert said in component.reading
    assert (component.query.dimensions[0].name, component.query.measures[0].name) == (
        "country",
        "revenue",
    )


def test_a_follow_up_with_no_letters_keeps_the_language(store):
    assert store.page("销售概览", "2023").title == "销售额概览，2023年"
    assert store.page("销售概览", "by week").components[4].title == "Revenue by week"


@pytest.mark.parametrize(
    ("text", "word"), [("各国家的利润", "利润"), ("прибыль по странам", "прибыль")]
)
def test_a_refusal_names_the_word_as_it_was_written(store, text, word):
    refusal = store.outcome(text)
    assert refusal.unknown_words == (word,)
    assert word in refusal.message
    assert not any("a" <= letter <= "z" for letter in refusal.message)


def test_russian_counts_take_the_right_form():
    counted = [wording("ru").counted(count, "day") for count in (1, 3, 7, 12, 21)]
    assert counted == ["1 день", "3 дня", "7 дней", "12 дней", "21 день"]


@pytest.mark.parametrize(
    ("text", "sql"),
    [
        (
            "средняя выручка на заказ по каналам",
            "SELECT channel, 1.0 * SUM(revenue) / COUNT(DISTINCT order_id) FROM facts GROUP BY 1",
        ),
        (
            "2023年3月和4月的销售额",
            "SELECT SUM(revenue) FROM facts WHERE day BETWEEN '2023-03-01' AND '2023-04-30'",
        ),
        (
            "11月最后一周的销售额",
            "SELECT SUM(revenue) FROM facts WHERE day BETWEEN '2024-11-24' AND '2024-11-30'",
        ),
    ],
)
def test_a_translated_request_keeps_its_periods_and_its_rows(store, text, sql):
    assert sorted(store.rows(store.page(text).components[0])) == store.reference(sql)
