"""What every chart's Vega-Lite has in common.

Users' text never enters a field name or an expression, where Vega would interpret it. Marks use
fixed field names and numbered categories, and axes and legends look their labels up in parameters.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tallytree.render.frame import Column
from tallytree.render.words import Words

Spec = dict[str, Any]

# Each reads on white and on the dark theme's cards.
PALETTE = (
    "#4380d0",
    "#e8963e",
    "#36a68f",
    "#d5636a",
    "#8f76cf",
    "#93ad4a",
    "#5fbbd9",
    "#d583b8",
    "#a67f5d",
    "#8793a3",
)
HEIGHT = 260
_WIDTH = 560
_FONT = "system-ui, -apple-system, 'Segoe UI', 'Noto Sans', 'Helvetica Neue', Arial, sans-serif"
# For use without a style sheet. web/page.css replaces these by theme.
INK, MUTED, RULE = "#1c2430", "#5d6878", "#e4e8ee"


@dataclass(frozen=True)
class Chart:
    """Measures too different in size to share an axis get a panel each."""

    panels: Sequence[Spec]
    rows_drawn: int


def panel(
    points: Sequence[Spec],
    layers: Sequence[Spec],
    words: Words,
    *,
    height: int = HEIGHT,
    lookups: Mapping[str, Sequence[object]] | None = None,
    title: str | None = None,
) -> Spec:
    """A whole spec. To draw it at another width, set `width` and the parameter `room` to that."""
    parameters = {"room": _WIDTH, **(lookups or {})}
    return {
        **({"title": title} if title else {}),
        "width": _WIDTH,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "params": [{"name": name, "value": value} for name, value in parameters.items()],
        "data": {"values": points},
        "layer": layers,
        "config": _config(words),
    }


def point(details: Sequence[tuple[str, str]], **fields: object) -> Spec:
    """One mark's data, with what its tooltip and a screen reader say about it.

    The field `row` names the one row of the result that it stands for, if there is one.
    """
    summary = "; ".join(f"{label}: {text}" for label, text in details)
    return {**fields, "details": details, "summary": summary}


def marks(mark: Spec, **encoding: Spec) -> Spec:
    """The layer that has one mark for each point."""
    return {
        "mark": mark | {"tooltip": {"content": "data"}},
        "encoding": encoding | {"description": {"field": "summary"}},
    }


def decoration(mark: Spec, **encoding: Spec) -> Spec:
    """A layer that repeats what the marks already tell a screen reader."""
    return {"mark": mark | {"aria": False}, "encoding": encoding}


def quantity(field: str, columns: Sequence[Column], title: str | None = None) -> Spec:
    """Encode numbers, on an axis that suits those of the columns."""
    numbers = [number for column in columns for number in column.numbers if number is not None]
    axis = number_axis(numbers, columns[0].words)
    if all(column.is_percent for column in columns):
        axis = {"format": "~%", "tickCount": 5}
    elif all(column.is_year or column.is_id for column in columns):
        axis = {"format": "d", "tickMinStep": 1, "tickCount": axis["tickCount"]}
    return {"field": field, "type": "quantitative", "title": title, "axis": axis}


def number_axis(numbers: Sequence[float], words: Words) -> Spec:
    largest = max(map(abs, numbers), default=0)
    axis: Spec = {"tickCount": 5}
    if all(number % 1 == 0 for number in numbers):
        axis["tickCount"] = max(1, min(5, int(largest)))
        axis["tickMinStep"] = 1
    if largest >= 1e15:
        axis["format"] = "~e"
    elif largest >= 1e6:
        size, suffix = next(entry for entry in words.magnitudes if largest >= entry[0])
        short = f"format(datum.value / {size}, ',~f') + {json.dumps(suffix, ensure_ascii=False)}"
        axis["labelExpr"] = f"datum.value ? {short} : '0'"
    return axis


def category(field: str, lookup: str, count: int, **axis: object) -> Spec:
    """Encode the numbers from 0 to `count`, labelled from the parameter named `lookup`."""
    return {
        "field": field,
        "type": "ordinal",
        "title": None,
        "scale": {"domain": list(range(count))},
        "axis": {"labelExpr": f"{lookup}[datum.value]", "labelAngle": 0, "aria": False, **axis},
    }


def series_colour(names: Sequence[str], title: str | None = None) -> Spec:
    """Colour by the field `series`. The panel needs `names` as its lookup `seriesNames`."""
    if not names:
        return {"value": PALETTE[0]}
    entry_width = min(260, 36 + max(map(text_width, names)))
    return {
        "field": "series",
        "type": "nominal",
        "title": title,
        "scale": {"domain": list(range(len(names))), "range": PALETTE},
        "legend": {
            "labelExpr": "seriesNames[datum.value]",
            "columns": {"expr": f"max(1, floor((room - 40) / {entry_width}))"},
            "labelLimit": {"expr": "min(230, room * 0.6)"},
            "symbolType": "circle",
            "symbolOpacity": 1,
            "symbolStrokeWidth": 0,
            "aria": False,
        },
    }


def text_width(text: str) -> int:
    """Roughly, in pixels. Chinese characters are about twice as wide as letters."""
    return sum(12 if character >= "\u2e80" else 7 for character in text)


def _config(words: Words) -> Spec:
    text = {
        "labelColor": MUTED,
        "labelFontSize": 12,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": 500,
        "titleLimit": 240,
    }
    return {
        "font": _FONT,
        "background": "transparent",
        "padding": 4,
        "view": {"stroke": None},
        "locale": {
            "number": {
                "decimal": words.point,
                "thousands": words.thousands,
                "grouping": [3],
                "currency": ["", ""],
            }
        },
        "title": {
            "anchor": "start",
            "color": INK,
            "fontSize": 13,
            "fontWeight": 500,
            "limit": 280,
            "offset": 10,
        },
        "text": {"color": INK, "fontSize": 12},
        "axis": {
            **text,
            "domain": False,
            "ticks": False,
            "gridColor": RULE,
            "tickColor": RULE,
            "labelPadding": 8,
            "labelSeparation": 12,
            "titlePadding": 10,
        },
        "legend": {**text, "orient": "bottom", "columnPadding": 16, "rowPadding": 5},
    }
