"""Makes a component of a plan: its title, its chart, and the line that says how it was read."""

from collections.abc import Iterator
from datetime import datetime

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.planning.reading import describe
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import conjuncts
from tallytree_sqlgen.plans.periods import whole
from tallytree_sqlgen.queries import prepare


def present(
    component_id: str,
    plan: m.Plan,
    catalog: Catalog,
    now: datetime,
    chart: str | None = None,
    title: str | None = None,
) -> Component:
    """Raises InvalidArgument for a plan that does not compile."""
    notes = list(prepare(plan, catalog, now).notes)
    usable = charts_for(plan)
    if chart and chart not in usable:
        notes.append(f"A {chart} chart does not fit this result, so it is a {usable[0]}.")
    return Component(
        component_id,
        title or title_for(plan),
        chart if chart in usable else usable[0],
        plan,
        " ".join([describe(plan, catalog, now), *notes]),
    )


def charts_for(plan: m.Plan) -> list[str]:
    """The component types that can show a plan's result, the most natural first."""
    groups, measures = len(plan.dimensions), len(plan.measures)
    if not measures:
        return [
            "table",
            *["histogram"] * bool(plan.details),
            *["scatter"] * (len(plan.details) > 1),
        ]
    if not groups:
        return ["kpi", "table"]
    if groups > 2 or (groups == 2 and (measures > 1 or (plan.top and plan.top.per))):
        return ["table"]
    over_time = any(d.grain not in (None, "weekday") for d in plan.dimensions) and not plan.top
    charts = ["line", "bar", "area", "table"] if over_time else ["bar", "line", "area", "table"]
    if groups == 2:
        return [*charts, "heatmap"]
    return [*charts, "pie", "histogram"] if measures == 1 else [*charts, "scatter"]


def title_for(plan: m.Plan) -> str:
    shown = [_label(output) for output in plan.measures or plan.details or plan.dimensions]
    title = " and ".join(shown)
    if plan.measures and plan.dimensions:
        title += f" by {' and '.join(map(_label, plan.dimensions))}"
    scope = list(_scope(plan.where))
    if plan.top:
        scope.append(f"{'top' if plan.top.descending else 'bottom'} {plan.top.count}")
    return ", ".join([title[:1].upper() + title[1:], *scope])


def _label(output: m.Dimension | m.Measure) -> str:
    label = output.label or output.name.replace("_", " ")
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def _scope(where: m.Predicate | None) -> Iterator[str]:
    """The filters that fit in a title. The reading has them all."""
    for test in conjuncts(where):
        match test:
            case m.In(values=values) if all(isinstance(v.value, str) for v in values):
                yield " or ".join(str(value.value) for value in values)
            case m.Not(of=m.In(values=values)):
                yield f"except {' and '.join(str(value.value) for value in values)}"
            case m.Compare(left=m.Field(column=column), right=m.Constant(value=value)):
                yield f"{column} {test.operator} {value}"
            case m.During(period=period):
                yield _period(period)
            case m.Not(of=m.IsNull()):
                pass
            case _:
                yield "filtered"


def _period(period: m.Period) -> str:
    """A relative period keeps its relative name, because a saved page rolls forward."""
    match period:
        case m.Trailing(count=count, unit=unit):
            return f"past {unit}" if count == 1 else f"last {count} {unit}s"
        case m.Calendar(unit=unit, offset=0, count=1, to_date=True):
            return f"{unit} to date"
        case m.Calendar(unit=unit, offset=0, count=1):
            return "today" if unit == "day" else f"this {unit}"
        case m.Calendar(unit=unit, offset=-1, count=1):
            return "yesterday" if unit == "day" else f"last {unit}"
        case m.Calendar(unit=unit, offset=offset, count=1):
            return f"{-offset} {unit}s ago" if offset < 0 else f"{unit} +{offset}"
        case m.Calendar(unit=unit, count=count):
            return f"{count} whole {unit}s"
        case m.Dates(first=first, last=last):
            if not first or not last:
                return f"from {first}" if first else f"up to {last}" if last else "all dates"
            names: dict[m.Unit, str] = {
                "day": str(first),
                "month": f"{first:%Y-%m}",
                "quarter": f"{first.year}-Q{(first.month + 2) // 3}",
                "year": str(first.year),
            }
            named = (name for unit, name in names.items() if whole(unit, first) == period)
            return next(named, f"{first} to {last}")
