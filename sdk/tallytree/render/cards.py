"""A page and its results as the JSON that web/ draws. web/types.js describes its shape."""

from collections.abc import Mapping, Sequence
from typing import Any

from tallytree.render.cell_text import cell_text
from tallytree.render.charts import derive_chart
from tallytree.render.frame import Frame, read_frame
from tallytree.render.words import Words, words_for
from tallytree.results import Result

_MOST_FIGURES = 12


def page_view(page: Mapping[str, Any], results: Sequence[Result]) -> dict[str, Any]:
    words = words_for(page.get("language") or "")
    by_component = {result.component_id: result for result in results}
    return {
        "title": page.get("pageTitle") or "Tallytree",
        "words": {"rows": words.rows, "showMore": words.show_more, "notDrawn": words.not_drawn},
        "cards": [
            card_view(component, by_component.get(component["id"]), words)
            for component in page.get("components") or ()
        ],
    }


def card_view(component: Mapping[str, Any], result: Result | None, words: Words) -> dict[str, Any]:
    card = {
        "id": component["id"],
        "title": component.get("title") or "",
        "reading": component.get("reading") or "",
        "sql": result.sql if result else "",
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
        body = {"kind": "kpi"}
    elif chart := derive_chart(chart_type, frame):
        body = {"kind": "chart", "panels": chart.panels}
        if chart.rows_drawn < frame.row_count:
            drawn = cell_text(chart.rows_drawn, words)
            notes.append(words.partly_drawn.format(drawn=drawn, count=count))
    return card | body | {"notes": notes, "table": _table(frame, count)}


def _table(frame: Frame, count: str) -> dict[str, Any]:
    return {
        "count": count,
        "columns": [
            {"label": column.label, "numeric": column.is_amount} for column in frame.columns
        ],
        "rows": list(zip(*(column.texts for column in frame.columns), strict=True)),
    }
