"""One number against another."""

from tallytree.render.charts import grouping, spec
from tallytree.render.charts.spec import Chart
from tallytree.render.frame import Frame

_MOST_POINTS = 5000


def scatter_chart(frame: Frame) -> Chart | None:
    numeric = [column for column in frame.columns if column.is_numeric and not column.is_id]
    if len(numeric) < 2:
        return None
    # A group's own number, such as its year, is plotted only for want of two measures.
    measures = [column for column in frame.measures if column.is_numeric]
    x, y = measures[:2] if frame.has_declared_roles and len(measures) > 1 else numeric[:2]
    kind = next(
        (
            column
            for column in frame.dimensions
            if not column.is_numeric
            and grouping.repeats(column)
            and 1 < len(set(column.cells)) <= len(spec.PALETTE)
        ),
        None,
    )
    series = grouping.distinct(kind) if kind else None
    rows = [row for row in range(frame.row_count) if None not in (x.numbers[row], y.numbers[row])]
    points = [
        spec.point(
            frame.details(row),
            row=row,
            x=x.numbers[row],
            y=y.numbers[row],
            series=series.of_row[row] if series else 0,
        )
        for row in rows[:_MOST_POINTS]
    ]
    names = series.labels if series else []
    scale = {"scale": {"zero": False, "padding": 10}}
    dots = spec.marks(
        {"type": "circle", "size": 64 if len(points) < 200 else 28, "opacity": 0.7},
        x=spec.quantity("x", [x], x.label) | scale,
        y=spec.quantity("y", [y], y.label) | scale,
        color=spec.series_colour(names, kind.label if kind else None),
    )
    return Chart(
        [spec.panel(points, [dots], frame.words, lookups={"seriesNames": names})], len(points)
    )
