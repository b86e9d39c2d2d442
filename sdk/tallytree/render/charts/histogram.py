"""How values are spread: raw values are counted into bins, and counted rows are drawn as given."""

import math
from collections import Counter
from decimal import Decimal
from itertools import pairwise

from tallytree.render.cell_text import cell_text
from tallytree.render.charts import grouping, spec
from tallytree.render.charts.bar import bar_chart
from tallytree.render.charts.spec import Chart, Spec
from tallytree.render.frame import Column, Frame

_MOST_NAMED_BINS = 40


def histogram_chart(frame: Frame) -> Chart | None:
    numeric = [column for column in frame.columns if column.is_numeric and not column.is_id]
    if len(frame.dimensions) == len(frame.measures) == 1 and not frame.dimensions[0].is_id:
        if len(numeric) == 2 and not grouping.repeats(frame.dimensions[0]):
            return _counted(frame, frame.dimensions[0], frame.measures[0])
        # A few names are bins already, such as "10 to 20". Many are things to count, one each.
        if frame.row_count <= _MOST_NAMED_BINS:
            return bar_chart(frame)
    return _raw(frame, numeric[0]) if len(numeric) == 1 else None


def _counted(frame: Frame, starts: Column, counts: Column) -> Chart:
    rows = {
        row: start
        for row, start in enumerate(starts.numbers)
        if start is not None and counts.numbers[row] is not None
    }
    # SQL declares no width, and the least gap is then the most that it can be.
    gaps = (high - low for low, high in pairwise(sorted({*rows.values()})))
    width = starts.bin_width or min(gaps, default=1)
    points = [
        spec.point(frame.details(row), start=start, end=start + width, value=counts.numbers[row])
        for row, start in rows.items()
    ]
    return Chart([_panel(frame, points, starts, counts.label)], len(points))


def _raw(frame: Frame, column: Column) -> Chart | None:
    # As decimals, so that 0.3 falls in the bin that starts at 0.3.
    values = [Decimal(repr(number)) for number in column.numbers if number is not None]
    if not values:
        return None
    width = _bin_width(values)
    points = []
    for index, count in sorted(Counter(math.floor(value / width) for value in values).items()):
        start, end = index * width, (index + 1) * width
        low, high = column.write(start), column.write(end)
        details = [
            (column.label, f"≥ {low}, < {high}"),
            (frame.words.rows, cell_text(count, frame.words)),
        ]
        points.append(spec.point(details, start=float(start), end=float(end), value=count))
    return Chart([_panel(frame, points, column, frame.words.rows)], len(values))


def _bin_width(values: list[Decimal]) -> Decimal:
    """A round width that gives from about 5 to 30 bins, and never splits whole numbers."""
    rough = (max(values) - min(values)) / min(30, max(5, 2 * math.isqrt(len(values))))
    if not rough or (rough < 1 and all(value == int(value) for value in values)):
        return Decimal(1)
    widths = (Decimal(factor).scaleb(rough.adjusted()) for factor in (1, 2, 5, 10))
    return next(width for width in widths if width >= rough).normalize()


def _panel(frame: Frame, points: list[Spec], binned: Column, count_label: str) -> Spec:
    x = spec.quantity("start", [binned], binned.label)
    x["axis"] |= {"grid": False}
    bars = spec.marks(
        # The outline keeps a bin visible however narrow it is.
        {"type": "rect", "color": spec.PALETTE[0], "stroke": spec.PALETTE[0], "fillOpacity": 0.75},
        x=x | {"scale": {"zero": False, "nice": False, "padding": 8}},
        x2={"field": "end"},
        y={
            "field": "value",
            "type": "quantitative",
            "title": count_label,
            "axis": spec.number_axis([point["value"] for point in points], frame.words),
        },
        y2={"datum": 0},
    )
    return spec.panel(points, [bars], frame.words)
