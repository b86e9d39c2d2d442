"""A page and its results as the JSON that web/ draws. web/types.js describes its shape."""

from collections.abc import Mapping, Sequence
from typing import Any

from tallytree.render.arrangement import row_numbers, size_of
from tallytree.render.cell_text import cell_text
from tallytree.render.charts import derive_chart
from tallytree.render.colours import share_colours
from tallytree.render.figures import figures
from tallytree.render.filters import filter_notes, filter_text
from tallytree.render.frame import Frame, read_frame
from tallytree.render.words import Words, words_for
from tallytree.results import Result

# By component id: the page's filters that its rows are shown without.
Unapplied = Mapping[str, Sequence[str]]

_MOST_FIGURES = 24
_LONGEST_OPEN_READING = 120


def page_view(
    page: Mapping[str, Any],
    results: Sequence[Result],
    unapplied: Unapplied | None = None,
    words: Words | None = None,
) -> dict[str, Any]:
    words = words or words_for(page.get("language") or "")
    title = page.get("pageTitle") or "Tallytree"
    by_component = {result.component_id: result for result in results}
    components = page.get("components") or ()
    cards = [card_view(c, by_component.get(c["id"]), words) for c in components]
    _arrange(cards, [component.get("type") or "" for component in components])
    share_colours(panel for card in cards for panel in card.get("panels", ()))
    if len(cards) == 1 and cards[0]["title"] == title:
        cards[0]["title"] = ""

    filters = page.get("filters") or ()
    for card, component in zip(cards, components, strict=True):
        missed = (unapplied or {}).get(card["id"], ())
        card["notes"][:0] = filter_notes(component, filters, missed, words)
    omitted = page.get("omittedComponents")
    crowded = (c["kind"] == "kpi" or len(c["reading"]) > _LONGEST_OPEN_READING for c in cards)
    return {
        "title": title,
        "caution": words.omitted.format(count=omitted) if omitted else "",
        "filters": [
            {"label": entry.get("label") or entry["id"], "text": text}
            for entry in filters
            if (text := filter_text(entry, words))
        ],
        "tuckReadings": len(cards) > 1 and any(crowded),
        "words": {
            "rows": words.rows,
            "reading": words.reading,
            "readingInShort": words.reading_in_short,
            "showMore": words.show_more,
            "copy": words.copy,
            "copied": words.copied,
            "notDrawn": words.not_drawn,
        },
        "cards": cards,
    }


def card_view(component: Mapping[str, Any], result: Result | None, words: Words) -> dict[str, Any]:
    card = {
        "id": component["id"],
        "title": component.get("title") or "",
        "reading": component.get("reading") or "",
        "sql": result.sql if result else "",
        "restricted": bool(result and result.restricted),
        "notes": [],
    }
    if result is None or not result.rows:
        return card | {"kind": "message", "message": words.empty if result else words.no_result}

    frame = read_frame(component, result, words)
    count = cell_text(frame.row_count, words)
    notes = [words.truncated.format(count=count)] if result.truncated else []
    chart_type = component.get("type") or result.chart
    body: dict[str, Any] = {"kind": "table"}
    if chart_type == "kpi" and frame.row_count == 1 and len(frame.columns) <= _MOST_FIGURES:
        compared = {entry.get("previousOf") for entry in component.get("measures") or ()}
        body = {"kind": "kpi", "figures": figures(frame, card["title"], compared)}
    elif chart := derive_chart(chart_type, frame):
        body = {"kind": "chart", "panels": chart.panels}
        if chart.rows_drawn < frame.row_count:
            drawn = cell_text(chart.rows_drawn, words)
            notes.append(words.partly_drawn.format(drawn=drawn, count=count))
    return card | body | {"notes": notes, "table": _table(frame, count)}


def _arrange(cards: Sequence[dict[str, Any]], types: Sequence[str]) -> None:
    others = [card for card in cards if card["kind"] != "kpi"]
    lead = others[0] if len(others) > 2 else None
    sizes = [size_of(c, kind, leads=c is lead) for c, kind in zip(cards, types, strict=True)]
    for card, row in zip(cards, row_numbers(sizes), strict=True):
        card["row"] = row


def _table(frame: Frame, count: str) -> dict[str, Any]:
    return {
        "count": count,
        "columns": [
            {"label": column.label, "numeric": column.is_amount} for column in frame.columns
        ],
        "rows": list(zip(*(column.texts for column in frame.columns), strict=True)),
    }
