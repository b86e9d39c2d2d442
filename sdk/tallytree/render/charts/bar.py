"""Bars, in the order of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tallytree.render.charts import grouping, spec
from tallytree.render.charts.grouping import Groups
from tallytree.render.charts.spec import Chart, Spec
from tallytree.render.frame import Column, Frame

_MOST_NAMED_BARS = 40
_MOST_BARS_IN_SEQUENCE = 400
_MOST_SIDE_BY_SIDE = 4
# What a chart has on a phone, in pixels. Labels that fit here fit anywhere.
_NARROW_PLOT = 250
# Fewer upright bars than this keep to the middle, and do not swell to fill the card.
_FEWEST_PLACES = 4


@dataclass(frozen=True)
class _Layout:
    slots: Groups
    series: Groups | None = None
    series_title: str | None = None
    sharing: Literal["alone", "side by side", "stacked"] = "alone"

    @property
    def upright(self) -> bool:
        return self.slots.is_sequence or _fit_in_a_row(self.slots.labels, len(self.slots.labels))

    @property
    def rows(self) -> list[int]:
        return [
            row
            for row, slot in enumerate(self.slots.of_row)
            if slot is not None and (self.series is None or self.series.of_row[row] is not None)
        ]


def bar_chart(frame: Frame) -> Chart | None:
    panels = grouping.measures_by_panel(frame)
    if not panels or not frame.dimensions:
        return None
    layout = _lay_out(frame)
    specs = [_panel(frame, layout, measures, titled=len(panels) > 1) for measures in panels]
    return Chart(specs, len(layout.rows))


def _lay_out(frame: Frame) -> _Layout:
    dimensions = frame.dimensions
    one_per_row = grouping.each_row(dimensions).first(_MOST_NAMED_BARS)
    if len(dimensions) > 2 or grouping.repeats(*dimensions):
        return _Layout(one_per_row)
    if len(dimensions) == 1:
        return _Layout(_slots(dimensions[0]))

    outer, inner = dimensions
    for unique, other in ((inner, outer), (outer, inner)):
        # As with cities and their countries: there is nothing to compare within a slot.
        if not grouping.repeats(unique):
            colours = grouping.distinct(other)
            if len(colours.labels) > len(spec.PALETTE) or not grouping.repeats(other):
                return _Layout(one_per_row)
            return _Layout(one_per_row, colours, other.label)

    slots, series = _slots(outer), grouping.largest_series(inner, frame.measures[0])
    few = len(series.labels) <= _MOST_SIDE_BY_SIDE and len(slots.labels) <= 12
    # A stack that lacks some of its series would show a wrong total.
    whole = None not in series.of_row
    if not few and whole and all(measure.adds_up for measure in frame.measures):
        return _Layout(slots, series, inner.label, "stacked")
    if few or slots.is_sequence:
        return _Layout(slots, series, inner.label, "side by side")
    return _Layout(one_per_row)


def _slots(column: Column) -> Groups:
    sequence = grouping.in_sequence(column)
    if sequence:
        # Only if the rows already come in that order: a ranking of months stays a ranking.
        seen = [slot or 0 for slot in dict.fromkeys(sequence.of_row)]
        if seen == sorted(seen):
            return sequence.first(_MOST_BARS_IN_SEQUENCE)
    return grouping.distinct(column).first(_MOST_NAMED_BARS)


def _fit_in_a_row(labels: Sequence[str], count: int) -> bool:
    widest = max(map(spec.text_width, labels), default=0)
    return max(count, _FEWEST_PLACES) * (widest + 4) <= _NARROW_PLOT


def _panel(frame: Frame, layout: _Layout, measures: Sequence[Column], *, titled: bool) -> Spec:
    names = layout.series.labels if layout.series else []
    sharing = layout.sharing
    if len(measures) > 1:
        names, sharing = [measure.label for measure in measures], "side by side"
    points = [
        spec.point(
            frame.details(row),
            row=row,
            slot=layout.slots.of_row[row],
            series=layout.series.of_row[row] if layout.series else number,
            value=measure.numbers[row],
            tip=max(0, measure.numbers[row] or 0),
            text=measure.texts[row],
        )
        for row in layout.rows
        for number, measure in enumerate(measures)
    ]

    slot_count = len(layout.slots.labels)
    abreast = len(names) if sharing == "side by side" else 1
    along, across = ("x", "y") if layout.upright else ("y", "x")
    place = {along: _slot_encoding(layout)}
    if abreast > 1:
        domain = list(range(abreast))
        place[f"{along}Offset"] = {"field": "series", "scale": {"domain": domain}}
    value = spec.quantity(
        "value", measures, None if titled or len(measures) > 1 else measures[0].label
    )
    if not layout.upright and sharing != "stacked":
        # Each bar ends in its own figure, which a grid would only cross.
        value |= {"axis": {"grid": False, "labels": False}, "scale": {"nice": False}}
    bars = place | {
        across: value | {"stack": "zero" if sharing == "stacked" else None},
        "color": spec.series_colour(names, layout.series_title),
    }
    if sharing == "stacked":
        bars["order"] = {"field": "series", "type": "quantitative"}
    layers = [
        spec.marks({"type": "bar", "cornerRadiusEnd": 0 if sharing == "stacked" else 2}, **bars)
    ]

    texts = [point["text"] for point in points]
    if sharing != "stacked" and (not layout.upright or _fit_in_a_row(texts, slot_count * abreast)):
        nudge = {"baseline": "bottom", "dy": -4} if layout.upright else {"align": "left", "dx": 5}
        figures = place | {across: value | {"field": "tip"}, "text": {"field": "text"}}
        layers.append(spec.decoration({"type": "text", **nudge}, **figures))

    thickness = max(36 if slot_count <= 8 else 26, 17 * abreast + 10)
    return spec.panel(
        points,
        layers,
        frame.words,
        height=(200 if titled else spec.HEIGHT) if layout.upright else slot_count * thickness,
        lookups={"slotNames": layout.slots.labels, "seriesNames": names},
        title=measures[0].label if titled else None,
    )


def _slot_encoding(layout: _Layout) -> Spec:
    count = len(layout.slots.labels)
    if not layout.upright:
        limit = {"expr": "min(280, room * 0.38)"}
        encoding = spec.category("slot", "slotNames", count, labelLimit=limit)
        encoding["scale"] |= {"paddingInner": 0.28, "paddingOuter": 0.14}
        return encoding
    encoding = spec.category("slot", "slotNames", count, labelOverlap=layout.slots.is_sequence)
    margin = max(0.2, (_FEWEST_PLACES - count) / 2)
    encoding["scale"] |= {"paddingInner": 0.28, "paddingOuter": margin}
    return encoding
