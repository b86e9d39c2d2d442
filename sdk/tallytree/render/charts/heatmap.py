"""One measure over two dimensions, as depth of colour."""

from tallytree.render.charts import grouping, spec
from tallytree.render.charts.grouping import Groups
from tallytree.render.charts.spec import Chart
from tallytree.render.frame import Frame

_MOST_NAMES = 40
_MOST_IN_SEQUENCE = 120
# Translucent, so that "little" is close to the background in either theme.
_RAMP = ("rgba(67, 128, 208, 0.12)", "rgba(52, 116, 204, 1)")
_RAMP_WITH_LOSSES = ("rgba(213, 99, 106, 1)", "rgba(135, 147, 163, 0.12)", _RAMP[1])


def heatmap_chart(frame: Frame) -> Chart | None:
    dimensions, measures = list(frame.dimensions), list(frame.measures)
    if not frame.has_declared_roles and len(frame.columns) == 3 and len(measures) == 2:
        dimensions.append(measures.pop(0))
    if len(dimensions) != 2 or len(measures) != 1 or not measures[0].is_numeric:
        return None
    if grouping.repeats(*dimensions):
        return None
    [measure] = measures
    axes = [grouping.in_sequence(column) or grouping.distinct(column) for column in dimensions]
    down, across = sorted(axes, key=_suits_running_across)
    down = down.first(_MOST_NAMES)
    across = across.first(_MOST_IN_SEQUENCE if across.is_sequence else _MOST_NAMES)
    points = [
        spec.point(
            frame.details(row), row=row, x=across.of_row[row], y=down.of_row[row], value=value
        )
        for row, value in enumerate(measure.numbers)
        if None not in (value, across.of_row[row], down.of_row[row])
    ]

    values = [point["value"] for point in points]
    scale: spec.Spec = {"range": _RAMP, "interpolate": "rgb", "zero": len(set(values)) == 1}
    if min(values, default=0) < 0:
        reach = max(map(abs, values))
        scale |= {"range": _RAMP_WITH_LOSSES, "domain": [-reach, 0, reach]}
    x = spec.category("x", "xNames", len(across.labels), labelOverlap=True, labelLimit=120)
    if not across.is_sequence:
        needed = len(across.labels) * (max(map(spec.text_width, across.labels)) + 12)
        turned = f"room * 0.65 < {needed}"
        x["axis"] |= {
            "labelSeparation": 0,
            "labelAngle": {"expr": f"{turned} ? 270 : 0"},
            "labelAlign": {"expr": f"{turned} ? 'right' : 'center'"},
            "labelBaseline": {"expr": f"{turned} ? 'middle' : 'top'"},
        }
    y = spec.category("y", "yNames", len(down.labels), labelLimit={"expr": "room * 0.3"})
    for encoding in (x, y):
        encoding["scale"]["paddingInner"] = 0.06
    legend: spec.Spec = (
        {"format": "~%"} if measure.is_percent else spec.number_axis(values, frame.words)
    )
    legend |= {"tickCount": 3, "gradientThickness": 8}
    cells = spec.marks(
        {"type": "rect", "cornerRadius": 2},
        x=x,
        y=y,
        color={
            "field": "value",
            "type": "quantitative",
            "title": measure.label,
            "scale": scale,
            "legend": legend | {"gradientLength": 170},
        },
    )
    panel = spec.panel(
        points,
        [cells],
        frame.words,
        height=len(down.labels) * (34 if len(down.labels) <= 8 else 24),
        lookups={"xNames": across.labels, "yNames": down.labels},
    )
    return Chart([panel], len(points))


def _suits_running_across(groups: Groups) -> tuple[bool, int]:
    """A long sequence can skip labels. Of two lists of names, the shorter has room for them."""
    return groups.is_sequence, len(groups.labels) * (1 if groups.is_sequence else -1)
