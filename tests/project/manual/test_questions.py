"""The manual's example questions get, on the demo's data, the outcome that it claims."""

import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml

from tallytree_cli.sample_data.generate import write_sample_data
from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import Proposal, Request
from tallytree_sqlgen.planning.translation.translator import translate
from tallytree_sqlgen.queries import prepare
from tests.project.manual.pages import table, text_of

NOW = datetime(2025, 6, 30, 12, tzinfo=UTC)
REFERENCES = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_text(encoding="utf-8"))
SALES = """
CREATE TEMP VIEW sales AS
SELECT order_id, order_date AS day, customer_id, channel, name AS product, category,
       quantity, unit_price, quantity * unit_price AS revenue
FROM order_lines JOIN orders ON orders.id = order_id JOIN products ON products.id = product_id
"""


class Demo:
    def __init__(self, path, database):
        self.catalog, self._database = read_sqlite_catalog(path), database

    def outcome(self, text, on=None):
        page = {"previous": on.components, "previous_title": on.title} if on else {}
        return plan_page(Request(text, self.catalog, NOW, **page), None).outcome

    def page(self, *turns):
        page = None
        for text in turns:
            page = self.outcome(text, page)
            assert isinstance(page, Proposal), page
        return page

    def assert_shows(self, page, reference):
        """Its first component has the reference's rows, perhaps with more columns."""
        query = prepare(page.components[0].query, self.catalog, NOW)
        shown, expected = self._rows(query.sql, dict(query.parameters)), self._rows(reference)
        assert len(shown) == len(expected)
        distinct = set(shown)
        assert [row for row in set(expected) if not any(row <= each for each in distinct)] == []

    def _rows(self, sql, parameters=()):
        rows = self._database.execute(sql, parameters)
        return [frozenset(round(v, 3) if isinstance(v, float) else v for v in row) for row in rows]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.sqlite"
    write_sample_data(path, NOW.date())
    with closing(sqlite3.connect(path)) as database:
        database.execute(SALES)
        yield Demo(path, database)


def quoted(text, mark='"'):
    return re.findall(f"{mark}(.+?){mark}", text)


@pytest.mark.parametrize(
    "question", [each for _, cell in table("questions", "Kind") for each in quoted(cell, "`")]
)
def test_an_english_question_gets_the_right_rows(demo, question):
    demo.assert_shows(demo.page(question), REFERENCES[question])


@pytest.mark.parametrize(("text", "english"), table("languages", "You write"))
def test_a_translated_question_gets_the_right_rows(demo, text, english):
    assert translate(Request(text, demo.catalog, NOW)).text == english
    before = ["revenue"] if english.startswith("only") else []
    demo.assert_shows(demo.page(*before, text), REFERENCES[english])


@pytest.mark.parametrize(
    ("page", "text", "reason"),
    [("questions", "new customers", "NO_SUCH_DATA"), ("themes", "remove all orders", "READ_ONLY")],
)
def test_what_is_said_to_be_declined_is(demo, page, text, reason):
    assert f'"{text}"' in " ".join(text_of(page).split())
    assert demo.outcome(text).reason == reason


@pytest.mark.parametrize(
    ("theme", "text"),
    [
        (name.strip("`"), text)
        for name, cell, _ in table("themes", "Theme")
        for text in quoted(cell)
    ],
)
def test_a_theme_is_found(demo, theme, text):
    assert demo.page(text).theme == theme


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Revenue by month, top 5 products and the share by category in 2024", 3),
        ("Revenue and orders by month", 1),
        ("Revenue breakdown by country", 1),
    ],
)
def test_a_request_has_so_many_components(demo, text, count):
    assert f'"{text}"' in " ".join(text_of("themes").split())
    assert len(demo.page(text).components) == count


THREE = "revenue by month, top 5 customers by revenue and revenue share by category"
ALL = "c1 c2 c3"
# Each follow-up: what is said between THREE and it, and the components that it changes.
FOLLOW_UPS = {
    "only Canada": ([], ALL),
    "and Japan?": (["only Canada"], ALL),
    "in 2023": ([], ALL),
    "drop the filter": (["only Canada"], ALL),
    "remove the date filter": (["in 2024"], ALL),
    "all countries": (["only Canada"], ALL),
    "all time": (["in 2024"], ALL),
    "by week": ([], "c1"),
    "top 3": ([], "c2"),
    "top 3 customers": ([], "c2"),
    "remove the limit": ([], "c2"),
    "as a table": ([], ALL),
    "as an area chart": ([], "c1"),
    "make the second chart a table": ([], "c2"),
    "only Canada in the first chart": ([], "c1"),
    "compare with last year": (["in 2025"], "c1 c2"),
    "remove the comparison": (["in 2025", "compare with last year"], "c1 c2"),
    "add revenue by country": ([], "c4"),
    "add top 5 products": ([], "c4"),
    "by country": ([], "c4"),
    "remove the pie": ([], "c3"),
    "remove the second chart": ([], "c2"),
    "remove the country chart": (["by country"], "c4"),
}


@pytest.mark.parametrize("text", [t for cell, _ in table("themes", "Say") for t in quoted(cell)])
def test_a_follow_up_changes_what_it_is_said_to(demo, text):
    between, expected = FOLLOW_UPS[text]
    before, after = (
        {each.component_id: (each.query, each.chart) for each in demo.page(*turns).components}
        for turns in ([THREE, *between], [THREE, *between, text])
    )
    changed = [key for key in sorted(before | after) if before.get(key) != after.get(key)]
    assert changed == expected.split()
