import pytest


def ids(page):
    return [component.component_id for component in page.components]


def changed(before, after):
    """The components that differ, by id."""
    old = {c.component_id: (c.title, c.chart) for c in before.components}
    new = {c.component_id: (c.title, c.chart) for c in after.components}
    return {name: shown for name, shown in new.items() if old.get(name) != shown}


@pytest.mark.parametrize(
    ("turns", "scope", "where"),
    [
        (["only Peru"], ", 2024, Peru", "day >= '2024-01-01' AND country = 'Peru'"),
        (["only Peru", "and Chile?"], ", 2024, Chile", "day >= '2024-01-01' AND country = 'Chile'"),
        (
            ["only Peru", "replace Peru with Chile"],
            ", 2024, Chile",
            "day >= '2024-01-01' AND country = 'Chile'",
        ),
        (["add a filter for Peru"], ", 2024, Peru", "day >= '2024-01-01' AND country = 'Peru'"),
        (["in 2023"], ", 2023", "day < '2024-01-01'"),
        (["change the period to 2023"], ", 2023", "day < '2024-01-01'"),
        (["drop the filter"], "", "1"),
        (["only Peru", "remove the date filter"], ", Peru", "country = 'Peru'"),
        (["only Peru", "all time"], ", Peru", "country = 'Peru'"),
        (["only Peru", "all countries"], ", 2024", "day >= '2024-01-01'"),
        (["only Peru", "clear all filters"], "", "1"),
    ],
)
def test_a_filter_applies_to_every_component(store, three, turns, scope, where):
    page = store.page(*turns, on=three)
    assert (page.title, ids(page), changed(three, page)) == (f"Revenue{scope}", ids(three), {})
    facts = f"FROM facts WHERE {where} GROUP BY 1"
    assert store.rows(page.components[0]) == store.reference(
        f"SELECT substr(day, 1, 7), sum(revenue) {facts}"
    )
    assert store.rows(page.components[1]) == store.reference(
        f"SELECT product, sum(revenue) {facts} ORDER BY 2 DESC LIMIT 5"
    )


def test_a_filter_reaches_figures_and_what_they_are_compared_with(store, overview):
    page = store.page("only toys", on=overview)
    count = "SELECT count(DISTINCT order_id) FROM facts WHERE category = 'toys' AND day"
    assert store.rows(page.components[1]) == store.reference(
        f"SELECT ({count} >= '2024-01-01'), ({count} < '2024-01-01')"
    )


def test_without_a_period_the_figures_stand_alone(store, overview):
    page = store.page("all time", on=overview)
    assert store.rows(page.components[0]) == store.reference("SELECT sum(revenue) FROM facts")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("by week", {"c1": ("Revenue by week", "line")}),
        ("change the grain to quarter", {"c1": ("Revenue by quarter", "line")}),
        ("top 3", {"c2": ("Top 3 products by revenue", "bar")}),
        ("remove the limit", {"c2": ("Revenue by product", "bar")}),
        ("as an area chart", {"c1": ("Revenue by month", "area")}),
        ("make the second chart a table", {"c2": ("Top 5 products by revenue", "table")}),
        ("change the pie to a bar chart", {"c3": ("Share of revenue by category", "bar")}),
        ("bars instead of the pie", {"c3": ("Share of revenue by category", "bar")}),
        ("top 2 in the third chart", {"c3": ("Top 2 categories by share of revenue", "bar")}),
        ("only Peru in the first chart", {"c1": ("Revenue by month, Peru", "line")}),
        ("add revenue by country", {"c4": ("Revenue by country", "bar")}),
        ("add a pie chart of orders by channel", {"c4": ("Orders by channel", "pie")}),
        ("add the top 2 customers", {"c4": ("Top 2 customers by revenue", "bar")}),
        ("by country", {"c4": ("Revenue by country", "bar")}),
    ],
)
def test_a_change_goes_to_the_components_that_it_fits_or_names(store, three, text, expected):
    page = store.page(text, on=three)
    assert (page.title.endswith(", 2024"), changed(three, page)) == (True, expected)
    assert ids(page)[:3] == ids(three)


def test_comparing_with_last_year_keeps_the_period(store, three):
    page = store.page("compare with last year", "by quarter", on=three)
    quarter = "(SELECT sum(revenue) FROM facts WHERE day BETWEEN '{0}-01-01' AND '{0}-03-31')"
    assert store.rows(page.components[0])[:1] == store.reference(
        f"SELECT '2024-Q1', {quarter.format(2024)}, {quarter.format(2023)}"
    )
    undated = store.page("revenue by channel")
    assert store.outcome("compare with last year", on=undated).reason == "CANNOT_COMBINE"


def test_a_theme_can_be_added_to_a_page(store, three):
    assert len(store.page("add sales rankings", on=three).components) == 7


def test_a_named_ranking_changes_alone(store):
    page = store.page("top 5 products by revenue and top 5 customers")
    after = store.page("top 2 customers", on=page)
    assert changed(page, after) == {"c2": ("Top 2 customers by revenue", "bar")}


def test_an_added_component_has_the_pages_filters(store):
    page = store.page("revenue by month in 2024", "only Peru", "add orders by channel")
    assert sorted(store.rows(page.components[1])) == store.reference(
        "SELECT channel, count(DISTINCT order_id) FROM facts "
        "WHERE day >= '2024-01-01' AND country = 'Peru' GROUP BY 1"
    )


def test_the_trend_of_an_overview_follows_its_period(store, overview):
    page = store.page("in March 2024", on=overview)
    assert changed(overview, page) == {"c5": ("Revenue by day", "line")}


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("remove the pie", ["c1", "c2"]),
        ("remove the second chart", ["c1", "c3"]),
        ("delete the last one", ["c1", "c2"]),
        ("please drop chart 1", ["c2", "c3"]),
        ("no pie", ["c1", "c2"]),
        ("keep only the first chart", ["c1"]),
        ("hide the trend", ["c2", "c3"]),
        ("remove the products chart", ["c1", "c3"]),
        ("remove revenue by month", ["c2", "c3"]),
        ("remove the pie and the trend", ["c2"]),
        ("删除第二个图表", ["c1", "c3"]),
        ("убери круговую диаграмму", ["c1", "c2"]),
    ],
)
def test_removing_a_component_leaves_the_others_their_ids(store, three, text, left):
    assert ids(store.page(text, on=three)) == left


def test_the_last_component_left_keeps_its_id_and_says_its_period(store, three):
    page = store.page("remove the first chart", "remove the pie", "top 3", on=three)
    assert (ids(page), page.title) == (["c2"], "Top 3 products by revenue, 2024")


def test_a_removal_that_could_mean_several_things_asks(store, three, overview):
    assert len(store.outcome("remove the bar chart", on=overview).choices) > 1
    choices = store.outcome("drop the filter", on=store.page("only Peru", on=three)).choices
    assert [c.proposal.title for c in choices] == ["Revenue, Peru", "Revenue, 2024", "Revenue"]


@pytest.mark.parametrize(
    "text", ["remove the heatmap", "remove the ninth chart", "drop the Peru filter"]
)
def test_removing_what_is_not_there_says_so(store, three, text):
    refusal = store.outcome(text, on=three)
    assert (refusal.reason, "no such" in refusal.message) == ("NOT_UNDERSTOOD", True)


@pytest.mark.parametrize(
    "text",
    [
        "remove all orders",
        "delete the orders",
        "drop the orders table",
        "delete the last order",
        "delete the top 10 customers",
        "add a customer",
        "change the unit price to 5",
        "set the country to Peru for all customers",
        "删除所有订单",
    ],
)
def test_changing_the_data_is_still_refused(store, overview, text):
    assert store.outcome(text, on=overview).reason == "READ_ONLY"


def test_a_new_question_starts_a_new_page(store, overview):
    assert store.page("revenue by channel", on=overview) == store.page("revenue by channel")


def test_an_unknown_word_in_a_follow_up_is_named(store, three):
    assert store.outcome("only Narnia", on=three).unknown_words == ("Narnia",)


def test_a_component_that_a_filter_cannot_reach_is_pointed_out(store):
    page = store.page("revenue by month and number of suppliers by tier")
    [note] = store.verdict("only Peru", on=page).notes
    assert page.components[1].title in note
