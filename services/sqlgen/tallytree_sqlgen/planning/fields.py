"""What the parts of a plan stand for in the catalog."""

from collections.abc import Iterable
from itertools import count

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog, Column, Metric, Table
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk

_CYCLES = ("weekday", "month_of_year", "hour_of_day")


def fields_of(node: m.Node) -> list[m.Field]:
    return list(dict.fromkeys(part for part in walk(node) if isinstance(part, m.Field)))


def table_at(path: m.Path, plan: m.Plan, catalog: Catalog) -> Table | None:
    """None where the plan reads one of its own steps."""
    if any(step.name == plan.source for step in plan.steps):
        return None
    try:
        return catalog.destination(plan.source, path)
    except InvalidArgument:
        return None


def column_of(node: m.Expression, plan: m.Plan, catalog: Catalog) -> Column | None:
    """None for what is no column of the data."""
    table = table_at(node.path, plan, catalog) if isinstance(node, m.Field) else None
    return table.column(node.column) if table and isinstance(node, m.Field) else None


def bare_name(field: m.Field, plan: m.Plan, catalog: Catalog) -> str:
    table = table_at(field.path, plan, catalog)
    return table.bare_name(field.column) if table else field.column


def table_labelled_by(field: m.Field, plan: m.Plan, catalog: Catalog) -> str | None:
    """The table whose rows the field names, if it names any."""
    table = table_at(field.path, plan, catalog)
    return table.name if table and field.column in table.label_columns else None


def metric_of(node: m.Expression, plan: m.Plan, catalog: Catalog) -> Metric | None:
    first = next((part for part in walk(node) if isinstance(part, m.Aggregate)), None)
    table = table_at(first.root, plan, catalog) if first else None
    if first is None or table is None:
        return None
    own = (metric for metric in catalog.metrics if metric.table == table.name)
    return next((metric for metric in own if metric.at(first.root) == node), None)


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """Numbered if need be. Some databases ignore the case of names."""
    folded = {name.casefold() for name in taken}
    names = (f"{wanted}_{n}" if n > 1 else wanted for n in count(1))
    return next(name for name in names if name.casefold() not in folded)


def visible(plan: m.Plan) -> m.Plan:
    """Without the outputs that are only there to sort or rank by. It may not compile."""
    kinds = ("dimensions", "details", "measures")
    shown = {kind: tuple(x for x in getattr(plan, kind) if not x.hidden) for kind in kinds}
    return plan.model_copy(update=shown)


def is_timeline(dimension: m.Dimension) -> bool:
    """Months follow one another; weekdays come round again."""
    return dimension.grain is not None and dimension.grain not in _CYCLES


def is_earlier_value(measure: m.Measure, plan: m.Plan) -> bool:
    """Whether a measure is only there for another one to be compared with."""
    return isinstance(measure.of, m.Shift) and any(
        measure.name == f"{other.name}_previous" and measure.of.of == other.of
        for other in plan.measures
    )
