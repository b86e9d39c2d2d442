"""Vega-Lite, derived from a component's type and its rows."""

from collections.abc import Callable

from tallytree.render.charts.bar import bar_chart
from tallytree.render.charts.heatmap import heatmap_chart
from tallytree.render.charts.histogram import histogram_chart
from tallytree.render.charts.line import area_chart, line_chart
from tallytree.render.charts.pie import pie_chart
from tallytree.render.charts.scatter import scatter_chart
from tallytree.render.charts.spec import Chart
from tallytree.render.frame import Frame

_BUILDERS: dict[str, Callable[[Frame], Chart | None]] = {
    "bar": bar_chart,
    "line": line_chart,
    "area": area_chart,
    "pie": pie_chart,
    "scatter": scatter_chart,
    "histogram": histogram_chart,
    "heatmap": heatmap_chart,
}


def derive_chart(chart_type: str, frame: Frame) -> Chart | None:
    """None means that a table is better: the type is unknown, or these rows do not fit it."""
    build = _BUILDERS.get(chart_type)
    chart = build(frame) if build and frame.row_count else None
    return chart if chart and chart.rows_drawn else None
