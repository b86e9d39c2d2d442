"""Every page here is opened offline, and fails its test on a console error or a request."""

from decimal import Decimal

import pytest
from playwright.async_api import expect

from tallytree.render.html import render_html
from tests.render.pages import page_of, part
from tests.support.browser import chromium, opened

MARKS = ".role-mark path[aria-label]"
CUT_OFF = """texts => texts.filter(text => {
    const box = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect();
    const beyond = [frame.left - box.left, frame.top - box.top, box.right - frame.right];
    const shown = text.textContent && text.getAttribute("opacity") !== "0";
    return shown && Math.max(...beyond, box.bottom - frame.bottom) > 1;
}).map(text => text.textContent)"""
COUNTRIES = [("United States", 523.06), ("Canada", 303.96), (None, 12.5)]
MONTHS = [("2024-01", 5), ("2024-02", 8), ("2024-05", 6)]
CROSSED = [(month, kind, n) for month, n in MONTHS for kind in ("online", "retail")]
EVERY_CHART = [
    (part("bar", ["country", "revenue"], COUNTRIES), 3),
    (part("bar", "xyz", CROSSED), 6),
    (part("bar", "xyz", [("a", 9_000_000, 2), ("b", -5_000_000, 3)]), 4),
    (part("bar", "xyz", [("Oslo", "Norway", 2), ("Bergen", "Norway", 3), ("Cork", "Eire", 1)]), 3),
    (part("line", "xy", MONTHS), 3),
    (part("line", "xyz", CROSSED), 6),
    (part("line", "xy", [("small", 1), ("large", 2)]), 2),
    (part("area", "xy", MONTHS), 3),
    (part("area", "xyz", CROSSED), 6),
    (part("pie", "xy", COUNTRIES), 3),
    (part("scatter", "xyz", [("a", 1, 2), ("b", 3, 5.5), ("c", None, 1)]), 2),
    (part("histogram", "x", [(1,), (1,), (2,), (4,)]), 3),
    (part("heatmap", "xyz", CROSSED), 6),
]


@pytest.fixture(scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    def open_page(*parts, page=None, **context_options):
        path = tmp_path / "page.html"
        path.write_text(render_html(*page_of(*parts, **page or {})), encoding="utf-8")
        return opened(browser, path, **context_options)

    return open_page


async def boxes(locator):
    return [await mark.bounding_box() for mark in await locator.all()]


async def spoken(locator):
    return [await mark.get_attribute("aria-label") for mark in await locator.all()]


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (360, "dark")])
async def test_every_chart_draws_its_marks_within_the_screen(show, width, theme):
    parts = [chart for chart, _ in EVERY_CHART]
    async with show(*parts, viewport={"width": width, "height": 800}, color_scheme=theme) as page:
        counts = [await card.locator(MARKS).count() for card in await page.locator(".card").all()]
        assert counts == [count for _, count in EVERY_CHART]
        assert await page.evaluate("document.documentElement.scrollWidth") == width
        assert await page.locator("svg text").evaluate_all(CUT_OFF) == []
        label = {"light": "rgb(93, 104, 120)", "dark": "rgb(155, 166, 182)"}[theme]
        await expect(page.locator(".role-axis-label text").first).to_have_css("fill", label)


async def test_a_file_says_that_parts_are_left_out(show):
    async with show(part("table", "x", [(1,)]), page={"omittedComponents": 2}) as page:
        await expect(page.get_by_text("may not see their data: 2.")).to_be_visible()


async def test_bars_keep_their_order_and_namesakes_stay_apart(show):
    rows = [("Zed Company", 10), ("Acme Company", 40), ("Zed Company", 20)]
    roles = {
        "dimensions": [{"column": "name", "label": "Customer"}],
        "measures": [{"column": "total", "label": "Revenue"}],
    }
    async with show(part("bar", ["name", "total"], rows, **roles)) as page:
        top_down = sorted(await boxes(page.locator(MARKS)), key=lambda box: box["y"])
        lengths = [box["width"] / top_down[0]["width"] for box in top_down]
        assert lengths == pytest.approx([1, 4, 2], rel=0.01)
        await page.locator(MARKS).nth(1).hover()
        tooltip = page.get_by_role("tooltip")
        await expect(tooltip.locator("*")).to_have_text(
            ["Customer", "Acme Company", "Revenue", "40"]
        )
        await page.locator("h1").hover()
        await expect(tooltip).to_have_count(0)


async def test_time_is_drawn_alike_in_every_time_zone(show):
    days = [("2024-03-09", 1), ("2024-03-10", 2), ("2024-03-13", 3)]
    drawings = []
    for zone in ("America/Los_Angeles", "Pacific/Kiritimati"):
        async with show(part("line", ["day", "n"], days), timezone_id=zone) as page:
            assert (await spoken(page.locator(MARKS)))[0] == "day: 2024-03-09; n: 1"
            labels = await page.locator(".role-axis-label text").all_text_contents()
            assert [text for text in labels if "-" in text] == [
                f"2024-03-{d:02}" for d in range(9, 14)
            ]
            first, second, third = (box["x"] for box in await boxes(page.locator(MARKS)))
            assert third - second == pytest.approx(3 * (second - first), rel=0.01)
            drawings.append((first, second, third))
    assert drawings[0] == drawings[1]


@pytest.mark.parametrize("chart", ["line", "area"])
async def test_a_single_point_shows(show, chart):
    async with show(part(chart, "xy", [("2024-Q1", 3)])) as page:
        await expect(page.locator(MARKS)).to_have_css("opacity", "1")
        await expect(page.locator(".role-axis-label").get_by_text("2024-Q1")).to_be_visible()


async def test_text_stays_text(show):
    text = "</script><!-- <script> <b>'bold'</b> \"q\" \\ {x} &amp;"
    names = ["a.b[0] 销售额", "title", text]
    rows = [(first, second, 1) for first in (text, "北京") for second in (text, "__proto__")]
    parts = [
        part(chart, names, rows, title=text, reading=text, sql=text)
        for chart in ("bar", "line", "pie", "heatmap", "table")
    ]
    async with show(*parts, page={"pageTitle": text}) as page:
        assert await page.title() == text
        assert await page.locator("h1, h2, .reading").all_text_contents() == [text] * 11
        assert await page.locator(MARKS).count() == 16
        await page.get_by_text("SQL", exact=True).first.click()
        await expect(page.locator(".sql")).to_have_text(text)
        await page.locator(MARKS).first.hover()
        details = page.get_by_role("tooltip").locator("*")
        await expect(details).to_have_text([names[0], text, "title", text, text, "1"])
        assert await page.locator("th").all_text_contents() == names
        assert await page.locator("b").count() == 0


async def test_figures_show_exactly(show):
    row = (9007199254740993, Decimal("12345678901234567.89"), None)
    async with show(part("kpi", ["count", "total", "average"], [row])) as page:
        assert await page.locator(".figures dt").all_inner_texts() == ["count", "total", "average"]
        figures = await page.locator(".figures .value").all_inner_texts()
        assert figures == ["9,007,199,254,740,993", "12,345,678,901,234,567.89", "(none)"]


async def test_every_row_can_be_reached_and_what_is_missing_is_said(show):
    rows = [(f"name {n}", n) for n in range(250)]
    async with show(part("bar", "xy", rows, truncated=True), part("pie", "xy", [])) as page:
        await expect(page.locator(".note")).to_contain_text(["more rows", "shows 40 of 250"])
        await expect(page.get_by_text("No rows match.")).to_be_visible()
        await page.get_by_text("Rows (250)").click()
        await page.get_by_role("button", name="Show more rows").click()
        await expect(page.locator("tbody tr")).to_have_count(250)
        await expect(page.get_by_role("button")).to_be_hidden()


async def test_a_chart_is_drawn_again_for_a_new_width(show):
    async with show(part("line", "xy", MONTHS)) as page:
        await page.set_viewport_size({"width": 400, "height": 700})
        width = await page.locator(".panel").evaluate("panel => panel.clientWidth")
        await page.wait_for_selector(f".panel svg[width='{width}']")
        assert await page.locator(MARKS).count() == 3


async def test_the_file_carries_its_policy_and_the_licences(show):
    async with show(part("kpi", "n", [(1,)])) as page:
        policy = await page.locator("meta[http-equiv]").get_attribute("content")
        assert policy.startswith("default-src 'none';")
        assert "unsafe" not in policy
        assert "University of Washington" in await page.locator("footer pre").text_content()
