"""What the page JSON says about a plan's columns, so that no reader has to guess from names."""

from collections.abc import Mapping
from typing import Any

from tallytree_sqlgen.planning.fields import is_earlier_value
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import conjuncts


def describe_outputs(plan: m.Plan, filter_ids: Mapping[str, str]) -> dict[str, Any]:
    """`filter_ids` has, by a dimension's name, the filter that a click on it sets."""
    dimensions = (*plan.dimensions, *plan.details)
    return {
        "dimensions": [_dimension(d, filter_ids.get(d.name)) for d in dimensions if not d.hidden],
        "measures": [_measure(output, plan) for output in plan.measures if not output.hidden],
    }


def _named(output: m.Dimension | m.Measure) -> dict[str, Any]:
    return {"column": output.name, "label": output.label or output.name.replace("_", " ")}


def _dimension(dimension: m.Dimension, filter_id: str | None) -> dict[str, Any]:
    year_start = dimension.year_start if dimension.year_start != 1 else None
    optional = {
        "grain": dimension.grain,
        "yearStart": year_start,
        "binWidth": dimension.bin_width,
        "filter": filter_id,
    }
    return _named(dimension) | {key: value for key, value in optional.items() if value}


def _measure(measure: m.Measure, plan: m.Plan) -> dict[str, Any]:
    entry = _named(measure)
    if _is_fraction(measure.of):
        entry["format"] = "percent"
    if not _adds_up(measure.of):
        entry["additive"] = False
    if isinstance(shift := measure.of, m.Shift) and is_earlier_value(measure, plan):
        entry["previousOf"] = measure.name.removesuffix("_previous")
        if shift.unit:
            entry["shift"] = {"unit": shift.unit, "count": shift.count}
    return entry


def _is_fraction(value: m.Expression) -> bool:
    match value:
        case m.Share():
            return True
        case m.Shift(of=inner):
            return _is_fraction(inner)
        # A part of a whole: the same aggregate, over only some of the rows.
        case m.Arithmetic(operator="/", left=m.Aggregate() as part, right=m.Aggregate() as whole):
            is_same = (part.function, part.root, part.of) == (whole.function, whole.root, whole.of)
            is_amount = part.function in ("count", "count_distinct", "sum")
            return is_same and is_amount and _narrows(part.where, whole.where)
        # Growth, written in either way.
        case m.Arithmetic(
            operator="/", left=m.Arithmetic(operator="-", right=m.Shift() as before), right=divisor
        ):
            return divisor == before
        case m.Arithmetic(
            operator="-",
            left=m.Arithmetic(operator="/", right=m.Shift()),
            right=m.Constant(value=1),
        ):
            return True
    return False


def _narrows(part: m.Predicate | None, whole: m.Predicate | None) -> bool:
    return set(conjuncts(part)) > set(conjuncts(whole))


def _adds_up(value: m.Expression) -> bool:
    """Whether the values of two groups add up to that of both together."""
    match value:
        case m.Aggregate(function=function):
            return function in ("count", "sum")
        case m.Share(of=inner) | m.Shift(of=inner):
            return _adds_up(inner)
        case m.Arithmetic(operator="+" | "-", left=left, right=right):
            return _adds_up(left) and _adds_up(right)
        case (
            m.Arithmetic(operator="*" | "/", left=inner, right=m.Constant() | m.Scalar())
            | m.Arithmetic(operator="*", left=m.Constant() | m.Scalar(), right=inner)
        ):
            return _adds_up(inner)
    return False
