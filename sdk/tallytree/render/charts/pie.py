"""Shares of a whole, as a ring."""

from decimal import MAX_PREC, Decimal, localcontext

from tallytree.render.cell_text import cell_text, percent_text
from tallytree.render.charts import grouping, spec
from tallytree.render.charts.spec import Chart
from tallytree.render.frame import Column, Frame
from tallytree.values import Cell

_LONGEST_NAME = 22
# Whether the legend has room beside the ring, and not only below it.
_BESIDE = "room >= 500"


def pie_chart(frame: Frame) -> Chart | None:
    if not frame.dimensions or len(frame.measures) != 1:
        return None
    [measure] = frame.measures
    sizes = {row: size for row, size in enumerate(measure.numbers) if size is not None}
    total = sum(sizes.values())
    if not measure.is_numeric or total <= 0 or min(sizes.values()) < 0:
        return None

    # Where colours run out, the smallest slices become one, so that the ring is still the whole.
    by_size = sorted(sizes, key=lambda row: -sizes[row])
    rest = by_size[len(spec.PALETTE) - 1 :] if len(sizes) > len(spec.PALETTE) else []
    if rest and not measure.adds_up:
        return None  # A sum of averages would be shown as an average.
    labels = grouping.each_row(frame.dimensions).labels
    kept = sorted({*sizes} - {*rest})
    slices = [(labels[row], sizes[row], frame.details(row)) for row in kept]
    if rest:
        name = frame.words.others.format(count=cell_text(len(rest), frame.words))
        amount = cell_text(_exact_sum(measure, rest), frame.words)
        if measure.is_percent:
            amount = percent_text(sum(sizes[row] for row in rest), frame.words)
        details = [(frame.dimensions[0].label, name), (measure.label, amount)]
        slices.append((name, sum(sizes[row] for row in rest), details))

    names, points = [], []
    for number, (name, size, details) in enumerate(slices):
        share = percent_text(size / total, frame.words)
        short = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        # Shares of a whole that the ring shows only a part of keep their own size.
        own = percent_text(size, frame.words) if measure.is_percent else share
        names.append(f"{short} · {own}")
        row = kept[number] if number < len(kept) else None
        details = [*details, (frame.words.share, share)]
        points.append(spec.point(details, row=row, series=number, value=size))
    colour = spec.series_colour(names)
    colour["legend"] |= {
        "orient": {"expr": f"{_BESIDE} ? 'none' : 'bottom'"},
        "direction": "vertical",
        "columns": 1,
        "legendX": {"expr": "width / 2 + 24"},
        "legendY": {"expr": f"height / 2 - {len(names) * 8.5}"},
    }
    centre = {"expr": f"{_BESIDE} ? width / 2 - 124 : width / 2"}
    ring = spec.marks(
        {"type": "arc", "x": centre, "innerRadius": 64, "outerRadius": 110, "padAngle": 0.012},
        theta={"field": "value", "type": "quantitative", "stack": True},
        order={"field": "series", "type": "quantitative"},
        color=colour,
    )
    lookups = {"seriesNames": names, "sliceNames": [name for name, _, _ in slices]}
    panel = spec.panel(points, [ring], frame.words, height=230, lookups=lookups)
    return Chart([panel], len(sizes))


def _exact_sum(measure: Column, rows: list[int]) -> Cell:
    cells = [cell for row in rows if isinstance(cell := measure.cells[row], int | float | Decimal)]
    with localcontext(prec=MAX_PREC):
        total = sum(map(Decimal, cells), Decimal())
    return float(total) if any(isinstance(cell, float) for cell in cells) else total
