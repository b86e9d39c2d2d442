"""A KPI's figures, each with its change where the result has its earlier value."""

from collections.abc import Collection
from decimal import Decimal

from tallytree.render.cell_text import figure_text, percent_text
from tallytree.render.frame import Column, Frame


def figures(frame: Frame, title: str, compared: Collection[str]) -> list[dict[str, str]]:
    """`compared` names the columns that the page sets against an earlier value."""
    names = {column.name for column in frame.columns}
    earlier = {c.previous_of: c for c in frame.columns if c.previous_of in names}
    shown = [column for column in frame.columns if column.previous_of not in names]
    entries = []
    for column in shown:
        change, comparison = "", ""
        if column.name in compared:
            change, comparison = _change(column, earlier.get(column.name))
        repeats = len(shown) == 1 and column.label.lower() in title.lower()
        label = "" if repeats else column.label
        entries.append(
            {"label": label, "text": _value(column), "change": change, "comparison": comparison}
        )
    return entries


def _value(column: Column) -> str:
    cell = column.cells[0]
    if isinstance(cell, float | Decimal) and column.is_amount and not column.is_percent:
        return figure_text(cell, column.words) if column.numbers[0] else column.texts[0]
    return column.texts[0]


def _change(present: Column, earlier: Column | None) -> tuple[str, str]:
    words = present.words
    if earlier is None or (before := earlier.numbers[0]) is None:
        return "", words.no_previous
    against = words.against_last_year if earlier.year_earlier else words.against_previous
    comparison = against.format(value=_value(earlier))
    if (now := present.numbers[0]) is None:
        return "", comparison
    if present.is_percent:
        # A percentage of a percentage is read in two ways.
        size = words.points.format(number=percent_text(abs(now - before), words).rstrip("%"))
    elif before == 0:
        return "", words.previous_zero
    else:
        size = percent_text(abs((now - before) / before), words)
    sign = "▲ +" if now > before else "▼ \N{MINUS SIGN}" if now < before else ""
    return sign + size, comparison
