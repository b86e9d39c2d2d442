from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st

from tallytree.render.cards import page_view
from tallytree.render.html import render_html
from tests.render.pages import card_of, lookup, page_of, part, points

TYPES = ("kpi", "table", "bar", "line", "area", "pie", "scatter", "histogram", "heatmap")


@pytest.mark.parametrize(
    ("name", "cells", "texts"),
    [
        ("n", [9007199254740993, -1200], ["9,007,199,254,740,993", "-1,200"]),
        ("n", [Decimal("12345678901234567.89")], ["12,345,678,901,234,567.89"]),
        ("n", [Decimal("1" * 33 + ".50")], ["111," * 10 + "111.50"]),
        ("n", [523.0600000000003, 195.1, 40.0], ["523.06", "195.10", "40.00"]),
        ("n", [10 / 3, 0.001 / 3, 1e-9, 1e300], ["3.33", "0.000333", "1e-09", "1e+300"]),
        ("n", [100_000_000 / 3], ["33,333,333.33"]),
        ("latitude", [41.978611], ["41.978611"]),
        ("n", [None, float("nan"), float("inf"), -0.0], ["(none)", "(none)", "(none)", "0"]),
        ("year", [2024], ["2024"]),
        ("CustomerId", [1234567], ["1234567"]),
        ("order_id", [9007199254740993], ["9007199254740993"]),
        ("paid", [1234567], ["1,234,567"]),
        ("sales_per_year", [52000], ["52,000"]),
        ("x", ["", True, date(2024, 3, 31), b"hi"], ["(blank)", "true", "2024-03-31", "aGk="]),
    ],
)
def test_cells_read_exactly(name, cells, texts):
    card = card_of("table", [name], [(cell,) for cell in cells])
    assert [text for (text,) in card["table"]["rows"]] == texts


@pytest.mark.parametrize(
    ("language", "row"),
    [
        ("ru-RU", ("(нет)", "1\xa0234,5")),
        ("zh", ("（无）", "1,234.5")),
        ("xx", ("(none)", "1,234.5")),
    ],
)
def test_words_and_numbers_follow_the_language(language, row):
    assert card_of("table", "ab", [(None, 1234.5)], language=language)["table"]["rows"] == [row]


@pytest.mark.parametrize(
    ("chart", "rows"),
    [
        ("sankey", [("a", 1)]),
        ("kpi", [("a", 1), ("b", 2)]),
        ("bar", [("a", "b")]),
        ("bar", [("a", None)]),
        ("line", [("2024", 1), ("2024", 2)]),
        ("pie", [("a", 5), ("b", -1)]),
        ("pie", [("a", 0)]),
        ("scatter", [("a", 1)]),
        ("histogram", [("a", "b")]),
        ("heatmap", [("a", 1)]),
    ],
)
def test_what_does_not_fit_becomes_a_table(chart, rows):
    card = card_of(chart, "xy", rows)
    assert (card["kind"], len(card["table"]["rows"])) == ("table", len(rows))


def test_missing_rows_are_owned_up_to():
    assert card_of("bar", "xy", [])["message"] == "No rows match."
    rows = [(f"name {n}", n) for n in range(1200)]
    assert card_of("bar", "xy", rows, truncated=True)["notes"] == [
        "The query has more rows than the 1,200 returned here.",
        "The chart shows 40 of 1,200 rows. All 1,200 are under Rows.",
    ]
    undated = card_of("line", "xy", [("2024-01", 1), (None, 5)])
    assert undated["notes"] == ["The chart shows 1 of 2 rows. All 2 are under Rows."]
    page, _ = page_of(part("bar", "xy", rows))
    assert "no result" in page_view(page, [])["cards"][0]["message"]


@pytest.mark.parametrize(
    ("grain", "periods"),
    [
        ("year", ["2020", "2021", "2024"]),
        ("year", [2020, 2021, 2024]),
        ("quarter", ["2023-Q4", "2024-Q1", "2024-Q4"]),
        ("month", ["2023-12", "2024-01", "2024-04"]),
        ("week", ["2024-02-26", "2024-03-04", "2024-03-25"]),
        ("day", ["2024-02-28", "2024-02-29", "2024-03-03"]),
        (None, [date(2024, 2, 28), date(2024, 2, 29), date(2024, 3, 3)]),
        ("hour", ["2024-03-30 23:00", "2024-03-31 00:00", "2024-03-31 03:00"]),
        ("weekday", ["Monday", "Tuesday", "Friday"]),
    ],
)
def test_a_gap_in_time_keeps_its_width_and_breaks_the_line(grain, periods):
    roles = {"dimensions": [{"column": "x", "grain": grain}], "measures": [{"column": "y"}]}
    rows = [(period, 1) for period in periods]
    line = card_of("line", "xy", rows[::-1], **roles)
    # Bare moments are no buckets, so nothing is missing between them.
    gap = [None, None] if grain else []
    assert [point["value"] for point in points(line)] == [1, 1, *gap, 1]
    first, second, *_, third = (point["position"] for point in points(line))
    assert third - second == 3 * (second - first) > 0
    assert str(periods[0]).startswith(lookup(line, "tickNames")[0])
    assert [point["slot"] for point in points(card_of("bar", "xy", rows, **roles))] == [0, 1, 4]


def test_a_ranking_of_months_stays_a_ranking():
    card = card_of("bar", "xy", [("2024-03", 9), ("2024-01", 5), ("2024-07", 2)])
    assert lookup(card, "slotNames") == ["2024-03", "2024-01", "2024-07"]


@pytest.mark.parametrize(("measure", "stack"), [("revenue", "zero"), ("avg_price", None)])
@pytest.mark.parametrize("chart", ["bar", "area"])
def test_only_what_adds_up_is_stacked(chart, measure, stack):
    rows = [(year, kind, 5) for year in ("2023", "2024") for kind in "abcdef"]
    card = card_of(chart, ["year", "kind", measure], rows)
    assert card["panels"][0]["layer"][0]["encoding"]["y"]["stack"] == stack


def test_measures_share_an_axis_only_at_a_like_scale():
    assert len(card_of("bar", "xyz", [("a", 90, 60), ("b", 50, 70)])["panels"]) == 1
    apart = card_of("line", "xyz", [("2023", 90_000, 6), ("2024", 50_000, 7)])
    assert [panel["title"] for panel in apart["panels"]] == ["y", "z"]


def test_a_pie_of_many_rows_is_still_the_whole():
    card = card_of("pie", "xy", [(f"name {n}", Decimal("0.10") * n) for n in range(1, 13)])
    assert points(card)[-1]["details"] == [
        ("x", "3 others"),
        ("y", "0.60"),
        ("Share of this chart", "7.7%"),
    ]
    assert card["notes"] == []


@pytest.mark.parametrize(
    ("measure", "value", "kind"),
    [
        ({"additive": False}, 40.0, "table"),
        ({"additive": False, "format": "percent"}, 0.4, "table"),
        ({"format": "percent"}, 1 / 12, "chart"),
    ],
)
def test_a_pie_never_adds_up_averages_or_rates(measure, value, kind):
    roles = {"dimensions": [{"column": "x"}], "measures": [{"column": "y", **measure}]}
    assert card_of("pie", "xy", [(f"name {n}", value) for n in range(12)], **roles)["kind"] == kind


def test_a_histogram_counts_each_value_into_one_bin():
    card = card_of("histogram", ["id", "size"], list(enumerate([0.0, 0.1, 0.3, 0.3, 0.35, 0.5])))
    bins = [(point["start"], point["value"]) for point in points(card)]
    assert bins == [(0.0, 1), (0.1, 1), (0.3, 3), (0.5, 1)]


def test_a_histogram_draws_counted_rows_as_given():
    card = card_of("histogram", ["size", "count"], [(0, 4), (10, 7), (30, 1)])
    bins = [(point["start"], point["end"], point["value"]) for point in points(card)]
    assert bins == [(0, 10, 4), (10, 20, 7), (30, 40, 1)]


@pytest.mark.parametrize("starts", [[0, 30, 50], [20]])
def test_bins_have_their_declared_width_though_none_are_adjacent(starts):
    roles = {"dimensions": [{"column": "size", "binWidth": 10}], "measures": [{"column": "count"}]}
    card = card_of("histogram", ["size", "count"], [(start, 2) for start in starts], **roles)
    assert [(p["start"], p["end"]) for p in points(card)] == [(n, n + 10) for n in starts]


def test_a_chart_draws_without_a_browser():
    [panel] = card_of("bar", ["country", "revenue"], [("Norway", 1234.5)])["panels"]
    svg = vl_convert.vegalite_to_svg(panel, allowed_base_urls=[])
    assert ">Norway<" in svg
    assert ">1,234.5<" in svg


_KINDS_OF_COLUMN = (
    st.integers(-3, 3),
    st.integers(),
    st.floats(),
    st.decimals(),
    st.text(max_size=3),
    st.sampled_from(["2024", "2024-Q1", "2024-03", "2024-13", "2024-02-30", "Monday", "0000-01"]),
    st.dates(),
    st.datetimes(timezones=st.sampled_from([None, UTC])),
    st.sampled_from([datetime.min, datetime.max, True, b"", 1e308, -1e308, 10**400]),
)
_ROWS = st.lists(st.sampled_from(_KINDS_OF_COLUMN), min_size=1, max_size=4).flatmap(
    lambda kinds: st.lists(st.tuples(*(kind | st.none() for kind in kinds)), min_size=1)
)


@settings(deadline=None, max_examples=200, derandomize=True, database=None)
@given(_ROWS)
def test_any_rows_render_as_any_type_and_none_is_lost(rows):
    page, results = page_of(*(part(chart, "wxyz"[: len(rows[0])], rows) for chart in TYPES))
    assert {len(card["table"]["rows"]) for card in page_view(page, results)["cards"]} == {len(rows)}
    assert render_html(page, results).startswith("<!doctype html>")


def test_a_stack_breaks_only_where_every_series_lacks_a_row():
    roles = {"dimensions": [{"column": "x", "grain": "year"}, {"column": "s"}]}
    rows = [(year, "a", 1) for year in ("2020", "2021", "2022", "2024")]
    rows += [(year, "b", 2) for year in ("2020", "2022")]
    card = card_of("area", "xsy", rows, measures=[{"column": "y"}], **roles)
    assert [point["position"] for point in points(card) if point["value"] is None] == [2023] * 2
