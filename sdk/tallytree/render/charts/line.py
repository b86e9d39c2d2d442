"""Lines and areas, along time, numbers or categories."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tallytree.render.charts import grouping, spec
from tallytree.render.charts.grouping import Groups
from tallytree.render.charts.spec import Chart, Spec
from tallytree.render.charts.timeline import read_timeline
from tallytree.render.frame import Column, Frame

_MOST_ROWS = 5000
_MOST_DOTS = 40


@dataclass(frozen=True)
class _Axis:
    positions: Sequence[float | None]
    encoding: Spec
    lookups: dict[str, Sequence[object]]
    # From one time bucket to the next.
    step: int | None = None


def line_chart(frame: Frame) -> Chart | None:
    return _chart(frame, filled=False)


def area_chart(frame: Frame) -> Chart | None:
    return _chart(frame, filled=True)


def _chart(frame: Frame, *, filled: bool) -> Chart | None:
    panels = grouping.measures_by_panel(frame)
    if not panels or len(frame.dimensions) not in (1, 2):
        return None
    along, *others = sorted(frame.dimensions, key=_suitability, reverse=True)
    if grouping.repeats(*frame.dimensions):
        return None
    axis = _axis(along)
    series = grouping.largest_series(others[0], frame.measures[0]) if others else None
    rows = [
        row
        for row, position in enumerate(axis.positions)
        if position is not None and (series is None or series.of_row[row] is not None)
    ][:_MOST_ROWS]
    legend = others[0].label if others else None
    specs = [
        _panel(frame, axis, rows, measures, series, legend, filled=filled, titled=len(panels) > 1)
        for measures in panels
    ]
    drawn = sum(any(m.numbers[row] is not None for m in frame.measures) for row in rows)
    return Chart(specs, drawn)


def _suitability(column: Column) -> tuple[bool, int]:
    """Of two dimensions, the longer sequence runs along the axis and the other is the series."""
    if read_timeline(column) or (column.is_numeric and not column.is_id):
        return True, len(set(column.cells))
    return False, 0


def _axis(column: Column) -> _Axis:
    if timeline := read_timeline(column):
        ticks = timeline.ticks()
        first, last = timeline.periods.start, timeline.periods.stop - 1
        margin = 0 if last > first else 1
        encoding = {
            "field": "position",
            "type": "quantitative",
            "title": None,
            "scale": {"domain": [first - margin, last + margin], "nice": False, "padding": 12},
            "axis": {
                "values": list(ticks),
                "labelExpr": "tickNames[indexof(tickPositions, datum.value)]",
                "labelFlush": False,
                "ticks": True,
                "grid": False,
                "aria": False,
            },
        }
        lookups: dict[str, Sequence[object]] = {
            "tickPositions": [*ticks],
            "tickNames": [*ticks.values()],
        }
        return _Axis(timeline.positions, encoding, lookups, timeline.step if column.grain else None)
    if column.is_numeric and not column.is_id:
        encoding = spec.quantity("position", [column], column.label)
        encoding["scale"] = {"zero": False, "nice": False, "padding": 12}
        return _Axis(column.numbers, encoding, {})
    groups = grouping.distinct(column)
    encoding = spec.category(
        "position", "tickNames", len(groups.labels), labelOverlap=True, labelLimit=110
    )
    return _Axis(groups.of_row, encoding, {"tickNames": groups.labels})


def _panel(
    frame: Frame,
    axis: _Axis,
    rows: Sequence[int],
    measures: Sequence[Column],
    series: Groups | None,
    legend: str | None,
    *,
    filled: bool,
    titled: bool,
) -> Spec:
    names = series.labels if series else [m.label for m in measures if len(measures) > 1]
    points = [
        spec.point(
            frame.details(row),
            row=row,
            position=axis.positions[row],
            series=series.of_row[row] if series else number,
            value=measure.numbers[row],
        )
        for row in sorted(rows, key=lambda row: axis.positions[row] or 0)
        for number, measure in enumerate(measures)
    ]
    # A stack that lacks some of its series would show a wrong total.
    stacked = filled and series and None not in series.of_row and measures[0].adds_up
    if axis.step:
        points = _with_breaks(points, axis.step, stacked=bool(stacked))
    _choose_dots(points)
    value = spec.quantity(
        "value", measures, None if titled or len(measures) > 1 else measures[0].label
    )
    encoding = {
        "x": axis.encoding,
        "y": value | {"stack": "zero" if stacked else None},
        "color": spec.series_colour(names, legend),
    }
    layers = []
    if filled:
        opacity = 0.55 if stacked else 0.16
        layers.append(spec.decoration({"type": "area", "opacity": opacity}, **encoding))
    if not stacked:
        stroke = {"type": "line", "strokeWidth": 2, "strokeJoin": "round"}
        layers.append(spec.decoration(stroke, **encoding))
    # The clear outline gives the pointer more to hit.
    dot = {"type": "circle", "size": 36, "stroke": "transparent", "strokeWidth": 14}
    visibility = {"field": "dot", "type": "quantitative", "scale": None}
    layers.append(spec.marks(dot, **encoding, opacity=visibility))
    return spec.panel(
        points,
        layers,
        frame.words,
        height=170 if titled else spec.HEIGHT,
        lookups=axis.lookups | {"seriesNames": names},
        title=measures[0].label if titled else None,
    )


def _with_breaks(points: Sequence[Spec], step: int, *, stacked: bool) -> list[Spec]:
    """A line across periods that have no row would give them values. A stack breaks as one."""
    positions = defaultdict(set)
    for point in points:
        positions[point["series"]].add(point["position"])
    of_all = set().union(*positions.values())
    breaks = [
        spec.point([], position=empty, series=series, value=None)
        for series, own in positions.items()
        for before, after in pairwise(sorted(of_all if stacked else own))
        if after - before > step
        for empty in {before + step, after - step}
    ]
    return sorted([*points, *breaks], key=lambda point: point["position"])


def _choose_dots(points: Sequence[Spec]) -> None:
    """Dots show on a short line, and wherever a value has no neighbour to draw a line to."""
    lines = defaultdict(list)
    for point in points:
        lines[point["series"]].append(point)
    for line in lines.values():
        present = [False, *(point["value"] is not None for point in line), False]
        for index, point in enumerate(line):
            alone = not (present[index] or present[index + 2])
            point["dot"] = int(alone or (len(line) <= _MOST_DOTS and len(points) <= 2 * _MOST_DOTS))
