"""Small pages to render, written as a header and rows."""

from tallytree.render.cards import page_view
from tallytree.results import Result


def part(chart, columns, rows, *, truncated=False, sql="SELECT 1", **component):
    """A component and its result. Without `dimensions` and `measures`, it stands for plain SQL."""
    return {"type": chart, "title": chart, **component}, (sql, tuple(columns), rows, truncated)


def page_of(*parts, **page):
    components = [{"id": f"c{n}", **component} for n, (component, _) in enumerate(parts, 1)]
    results = [
        Result(f"c{n}", f"a{n}", component["type"], *query)
        for n, (component, query) in enumerate(parts, 1)
    ]
    return {"version": 1, "pageTitle": "A page", "components": components, **page}, results


def card_of(chart, columns, rows, *, language="en", **component):
    page, results = page_of(part(chart, columns, rows, **component), language=language)
    return page_view(page, results)["cards"][0]


def points(card):
    return card["panels"][0]["data"]["values"]


def lookup(card, name):
    return next(p["value"] for p in card["panels"][0]["params"] if p["name"] == name)
