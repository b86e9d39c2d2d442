from dataclasses import replace
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from tallytree.render.cards import page_view
from tallytree.render.picture import render_png, render_svg
from tallytree.render.spreadsheet import render_csv
from tests.render.pages import card_of, lookup, page_of, part

COMPARED = [{"column": "x", "label": "Sales"}, {"column": "y", "previousOf": "x"}]


@pytest.mark.parametrize(
    ("row", "change", "comparison"),
    [
        ((120, 100), "▲ +20.0%", "vs 100 before"),
        ((Decimal("7.5"), Decimal(10)), "▼ \N{MINUS SIGN}25.0%", "vs 10 before"),
        ((-50, -100), "▲ +50.0%", "vs -100 before"),
        ((5, 5), "0.0%", "vs 5 before"),
        ((None, 5), "", "vs 5 before"),
        ((5, 0), "", "The previous value was 0"),
        ((5, None), "", "No previous value to compare with"),
        ((5,), "", "No previous value to compare with"),
    ],
)
def test_a_figure_and_its_previous_value_are_one(row, change, comparison):
    [figure] = card_of("kpi", "xy"[: len(row)], [row], measures=COMPARED)["figures"]
    assert (figure["change"], figure["comparison"]) == (change, comparison)


@pytest.mark.parametrize(
    ("cell", "text"),
    [(5.63225, "5.63"), (0.012345, "0.0123"), (40.0, "40"), (Decimal("5.632250"), "5.63")],
)
def test_a_figure_is_short_and_its_row_is_not(cell, text):
    card = card_of("kpi", "x", [(cell,)])
    assert card["figures"][0]["text"] == text
    assert float(card["table"]["rows"][0][0]) == float(cell)


def test_fractions_read_as_percentages_and_change_in_points():
    measures = [entry | {"format": "percent"} for entry in COMPARED]
    [figure] = card_of("kpi", "xy", [(0.25, 0.2)], measures=measures)["figures"]
    assert (figure["text"], figure["change"]) == ("25.0%", "▲ +5.0 pp")
    pie = card_of("pie", "nx", [("a", 0.4), ("b", 0.0004)], measures=measures[:1])
    assert lookup(pie, "seriesNames") == ["a · 40.0%", "b · 0.04%"]


@pytest.mark.parametrize(
    ("measure", "stack"),
    [({"column": "price"}, "zero"), ({"column": "total", "additive": False}, None)],
)
def test_the_plan_says_what_adds_up_whatever_its_name(measure, stack):
    rows = [(year, kind, 5) for year in ("2023", "2024") for kind in "ab"]
    card = card_of("area", ["year", "kind", measure["column"]], rows, measures=[measure])
    assert card["panels"][0]["layer"][0]["encoding"]["y"]["stack"] == stack


def test_listed_rows_can_be_drawn_as_bars():
    listed = [{"column": "name"}, {"column": "price"}]
    card = card_of("bar", ["name", "price"], [("Kite", 10)], dimensions=listed, measures=[])
    assert card["kind"] == "chart"


def test_a_dashboard_has_figures_then_a_wide_trend_then_full_rows():
    figure = part("kpi", "x", [(1,)], reading="Counted.")
    trend = part("line", "xy", [("2024-01", 1), ("2024-02", 2)])
    view = page_view(*page_of(*[figure] * 4, trend, *[part("bar", "xy", [("a", 1)])] * 5))
    assert [card["row"] for card in view["cards"]] == [0, 0, 0, 0, 1, 2, 2, 3, 3, 3]
    assert view["tuckReadings"]
    assert not page_view(*page_of(figure))["tuckReadings"]


def test_a_spreadsheet_gets_text_as_text_and_numbers_as_numbers():
    texts = ["=1+1", "+7", "-2+3", "@x", "\tx", "\rx", " =1", '北京, "a"']
    cells = [*texts, -5, Decimal("-12345678901234567.89"), -0.5, None]
    _, [result] = page_of(part("table", ["=name", "n"], [(cell, 1) for cell in cells]))
    lines = ["'=1+1", "'+7", "'-2+3", "'@x", "'\tx", '"\'\rx"', "' =1", '"北京, ""a"""']
    lines += ["-5", "-12345678901234567.89", "-0.5", ""]
    assert render_csv(result).decode() == "\ufeff'=name,n\r\n" + "".join(
        f"{x},1\r\n" for x in lines
    )


def test_a_picture_holds_every_card_as_text_and_says_what_it_leaves_out():
    text = '<b>&"北京\x07'
    page, results = page_of(
        part("kpi", "xy", [(9007199254740993, 1)], measures=COMPARED),
        part("bar", "xy", [(text, 2)]),
        part("heatmap", "xyz", [("a", "b", 1), ("a", "c", 2)]),
        part("table", "xy", [(text, n) for n in range(30)]),
        part("pie", "xy", []),
        pageTitle=text,
    )
    drawn = list(ElementTree.fromstring(render_svg(page, results, {"c2": ["city"]})).itertext())
    assert drawn.count('<b>&"北京\ufffd') == 1 + 1 + 25
    assert {
        "9,007,199,254,740,993",
        "Not filtered by city.",
        "The first 25 of 30 rows are shown.",
        "No rows match.",
    } <= set(drawn)
    assert render_png(page, results).startswith(b"\x89PNG")


def test_a_picture_says_which_cards_an_access_rule_restricted():
    page, [own, whole] = page_of(part("kpi", "x", [(4,)]), part("kpi", "x", [(8,)]))
    drawn = render_svg(page, [replace(own, restricted=True), whole])
    assert drawn.count("An access rule hides some rows.") == 1


def test_a_category_has_one_colour_in_all_of_a_pages_charts():
    def lines(*names):
        rows = [(year, name, 9 - n) for n, name in enumerate(names) for year in ("2023", "2024")]
        return part("line", ["year", "channel", "total"], rows)

    ring = part("pie", ["channel", "total"], [("online", 5), ("retail", 3), ("post", 1)])
    cards = page_view(*page_of(ring, lines("retail", "online"), lines("phone", "post")))["cards"]
    (online, retail, post), second, (phone, last) = (
        card["panels"][0]["layer"][0]["encoding"]["color"]["scale"]["range"] for card in cards
    )
    assert (second, last) == ([retail, online], post)
    assert len({online, retail, post, phone}) == 4
