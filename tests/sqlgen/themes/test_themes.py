import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tallytree_sqlgen.planning.outcomes import NotAboutData

Q4 = "day BETWEEN '2024-10-01' AND '2024-12-31'"
Q3 = "day BETWEEN '2024-07-01' AND '2024-09-30'"
TRIPS = """
CREATE TABLE lines (code TEXT PRIMARY KEY, name TEXT);
INSERT INTO lines VALUES ('NF', 'North Ferries'), ('IL', 'Island Link');
CREATE TABLE trips (id INTEGER PRIMARY KEY, line TEXT REFERENCES lines, left_on DATE, delay REAL);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 59)
INSERT INTO trips SELECT i, IIF(i % 3, 'NF', 'IL'), DATE('2024-01-01', i || ' days'), i * 1.5
FROM n;
"""


def titles(page):
    return [component.title for component in page.components]


def test_an_overview_has_figures_with_their_change_a_trend_and_breakdowns(store):
    page = store.page("build me a sales overview for last quarter")
    assert (page.title, page.theme) == ("Revenue overview, last quarter", "overview")
    figures = {
        "Revenue": "sum(revenue)",
        "Orders": "count(DISTINCT order_id)",
        "Average revenue per order": "1.0 * sum(revenue) / count(DISTINCT order_id)",
        "Active customers": "count(DISTINCT customer_id)",
    }
    for component, (title, value) in zip(page.components, figures.items(), strict=False):
        both = ", ".join(f"(SELECT {value} FROM facts WHERE {days})" for days in (Q4, Q3))
        assert (component.title, component.chart) == (title, "kpi")
        assert store.rows(component) == store.reference(f"SELECT {both}")
        assert "2024-07-01 to 2024-09-30" in component.reading

    trend, *breakdowns = page.components[4:]
    assert (trend.title, trend.chart) == ("Revenue by week", "line")
    assert [(c.title, c.chart) for c in breakdowns] == [
        ("Revenue by country", "bar"),
        ("Revenue by channel", "pie"),
        ("Top 10 products by revenue", "bar"),
        ("Revenue by category", "bar"),
    ]
    assert sum(row[1] for row in store.rows(trend)) == store.rows(page.components[0])[0][0]
    for component in breakdowns:
        column = component.query.dimensions[0].name
        assert store.rows(component) == store.reference(
            f"SELECT {column}, sum(revenue) FROM facts WHERE {Q4} "
            "GROUP BY 1 ORDER BY 2 DESC LIMIT 10"
        )


def test_with_no_period_the_latest_whole_one_is_taken_and_said(store):
    verdict = store.verdict("sales overview")
    assert verdict.outcome.title == "Revenue overview, 2024"
    assert "2024-01-01 to 2024-12-31" in verdict.notes[0]


def test_an_overview_of_data_that_reaches_today_rolls_forward(store):
    page = store.page("overview", now=datetime(2024, 12, 20, tzinfo=UTC))
    assert page.title == "Revenue overview, last quarter"


def test_a_period_with_no_data_is_pointed_out(store):
    assert "2023-01-01 to 2024-12-31" in store.verdict("sales overview for 2019").notes[0]


@pytest.mark.parametrize("text", ["sales overview for Peru in 2024", "overview for Peru"])
def test_the_requests_filters_are_on_every_component(store, text):
    page = store.page(text)
    assert all('"Peru"' in component.reading for component in page.components)
    assert not any("countr" in title for title in titles(page))
    assert (
        store.rows(page.components[0])[0][:1]
        == store.reference(
            "SELECT sum(revenue) FROM facts WHERE country = 'Peru' AND day >= '2024-01-01'"
        )[0]
    )


def test_an_overview_of_events_counts_them_and_shows_names_instead_of_codes(analyst_of):
    ferries = analyst_of(TRIPS)
    page = ferries.page("overview of trips")
    assert page.title == "Trips overview, February 2024"
    assert titles(page) == ["Trips", "Average delay", "Trips by day", "Trips by line"]
    assert ferries.rows(page.components[0]) == [(29, 31)]
    assert ferries.rows(page.components[3]) == [("North Ferries", 20), ("Island Link", 9)]


def test_a_table_with_no_date_gets_an_overview_with_no_trend(store):
    page = store.page("overview of suppliers")
    assert list(map(store.rows, page.components)) == [[(3,)], [("gold", 2), ("silver", 1)]]


@pytest.mark.parametrize(
    ("text", "theme", "shown"),
    [
        ("sales trends", "trend", "Revenue by month and channel"),
        ("sales rankings", "ranking", "Top 10 customers by revenue"),
        ("revenue breakdown", "breakdown", "Revenue by channel"),
        ("period comparison of sales", "period_comparison", "Revenue by country"),
        ("regional sales overview", "regional", "Orders by country"),
        ("sales overview by quarter", "overview", "Revenue by quarter"),
        ("sales overview by customer", "overview", "Top 10 customers by revenue"),
        ("销售趋势分析", "trend", "每月的销售额"),
        ("региональный обзор продаж", "regional", "Выручка по странам"),
    ],
)
def test_each_theme_binds_to_a_schema(store, text, theme, shown):
    page = store.page(text)
    assert page.theme == theme
    assert titles(page).count(shown) == 1
    assert all(map(store.rows, page.components))


def test_a_comparison_sets_each_group_beside_its_earlier_value(store):
    page = store.page("period comparison of sales for last quarter")
    assert store.rows(page.components[titles(page).index("Revenue by channel")]) == store.reference(
        f"SELECT channel, sum(revenue) FILTER (WHERE {Q4}), sum(revenue) FILTER (WHERE {Q3}) "
        "FROM facts GROUP BY 1 ORDER BY 2 DESC"
    )


@pytest.mark.parametrize("text", ["revenue breakdown by country", "revenue trend"])
def test_a_plain_question_stays_one_component(store, text):
    assert len(store.page(text).components) == 1


def test_a_column_named_like_a_theme_is_a_column(analyst_of):
    club = analyst_of(
        "CREATE TABLE players (name TEXT, ranking REAL); INSERT INTO players VALUES ('A', 2.5)"
    )
    assert list(map(club.rows, club.page("maximum ranking of players").components)) == [[(2.5,)]]


def test_what_a_theme_cannot_be_about_is_declined(store):
    assert store.outcome("churn overview").unknown_words == ("churn",)
    assert "needs a country" in store.outcome("regional overview of suppliers").message
    assert store.outcome("write a summary of the french revolution") == NotAboutData()


def test_the_theme_in_the_manual_works(store, tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "themes.md").read_text(encoding="utf-8")
    name, template = re.search(r"```yaml\n# (\S+)\n(.*?)```", manual, re.DOTALL).groups()
    (tmp_path / name).write_text(template, encoding="utf-8")
    verdict = store.verdict("sales board pack for last quarter", themes=tmp_path)
    page = verdict.outcome
    assert (page.title, verdict.notes) == ("Revenue for the board, last quarter", ())
    assert titles(page) == ["Revenue", "Revenue by week", "Best markets", "Revenue by channel"]
    assert sorted(store.rows(page.components[3])) == store.reference(
        f"SELECT channel, sum(revenue) FROM facts WHERE {Q4} GROUP BY 1"
    )
    assert store.page("销售董事会报告", themes=tmp_path).title.startswith("销售额董事会报告")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"words: [a\ntitle: b", "line 2"),
        (b"words: [a]\ntitle: b\ncomponents: [{by: planet}]", "components.1.by"),
        (b"words: [a]\ntitle: b\ncomponents: [{chart: radar}]", "chart is one of"),
        (b"", "the file"),
        (b"\xff\xfe", "UTF-8"),
    ],
)
def test_a_broken_theme_is_named_and_the_others_work(store, tmp_path, content, problem):
    (tmp_path / "mine.yaml").write_bytes(content)
    (tmp_path / "overview.yaml").write_text("words: [overview]\ntitle: Ours\ncomponents: [{}]")
    verdict = store.verdict("sales overview", themes=tmp_path)
    assert titles(verdict.outcome) == ["Revenue"]
    [note] = verdict.notes
    assert "mine.yaml" in note
    assert problem in note


def test_a_month_in_progress_is_compared_with_as_much_of_the_last(analyst_of):
    script = """
        CREATE TABLE orders (id INTEGER PRIMARY KEY, order_date DATE, total REAL);
        INSERT INTO orders VALUES (1, '2025-01-01', 10), (2, '2025-01-25', 90),
            (3, '2025-02-03', 25), (4, '2025-02-04', NULL);
    """
    analyst = analyst_of(script)
    page = analyst.page("orders overview for this month")
    figures = [analyst.rows(c)[0] for c in page.components if c.chart == "kpi"]
    # The count, the total, and the average, which leaves the null out.
    assert sorted(figures) == [(2, 1), (25, 10), (25, 10)]
