"""Reads the filters of one plan, and moves them to another."""

from collections.abc import Iterable, Sequence

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.fields import (
    column_of,
    fields_of,
    is_earlier_value,
    is_timeline,
    table_at,
)
from tallytree_sqlgen.planning.times import default_time_field
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, backwards, between, conjuncts, map_paths, walk

_MAX_HOPS = 4


def filters_of(plan: m.Plan) -> list[m.Predicate]:
    """Those that were asked for: a ranking leaves out blank groups by itself."""
    return [test for test in conjuncts(plan.where) if test not in blank_guards(plan)]


def blank_guards(plan: m.Plan) -> list[m.Predicate]:
    grouped = [field for d in plan.dimensions for field in (d.of, *d.keys)]
    guards = [m.Not(of=m.IsNull(of=field)) for field in grouped]
    return [test for test in conjuncts(plan.where) if test in guards]


def is_period(test: m.Predicate, plan: m.Plan, catalog: Catalog) -> bool:
    """Also a test of a number column that holds the year."""
    if isinstance(test, m.Not) and isinstance(test.of, m.IsNull | m.Exists):
        return False
    columns = [column_of(field, plan, catalog) for field in fields_of(test)]
    return bool(columns) and all(
        column and (column.role == "time" or name_words(column.name) == ("year",))
        for column in columns
    )


def periods_of(plan: m.Plan, catalog: Catalog) -> list[m.Predicate]:
    return [test for test in filters_of(plan) if is_period(test, plan, catalog)]


def with_filters(plan: m.Plan, tests: Iterable[m.Predicate]) -> m.Plan:
    """These in place of the plan's own. Without a period there is no earlier one to compare."""
    kept = list(dict.fromkeys([*tests, *blank_guards(plan)]))
    plan = plan.model_copy(update={"where": all_of(kept)})
    return plan if can_compare(plan) else without_comparison(plan)


def can_compare(plan: m.Plan) -> bool:
    periods = [test.period for test in conjuncts(plan.where) if isinstance(test, m.During)]
    closed = [p for p in periods if not isinstance(p, m.Dates) or (p.first and p.last)]
    return len(closed) == len(periods) == 1 or any(map(is_timeline, plan.dimensions))


def with_comparison(plan: m.Plan, unit: m.Unit | None = None) -> m.Plan:
    """Puts each measure's value in the period before beside it, where there is such a period."""
    plan = without_comparison(plan)
    if not can_compare(plan):
        return plan
    measures = []
    for measure in plan.measures:
        earlier = m.Measure(name=f"{measure.name}_previous", of=m.Shift(of=measure.of, unit=unit))
        measures += [measure] if measure.hidden else [measure, earlier]
    return plan.model_copy(update={"measures": tuple(measures)})


def without_comparison(plan: m.Plan) -> m.Plan:
    measures = tuple(measure for measure in plan.measures if not is_earlier_value(measure, plan))
    return plan.model_copy(update={"measures": measures})


def narrowed(
    plan: m.Plan, tests: Sequence[m.Predicate], origin: m.Plan, catalog: Catalog
) -> m.Plan | None:
    """Adds filters of `origin`. None if one of them has no bearing on this plan's rows."""
    carried = [carry(test, origin, plan, catalog) for test in tests]
    if None in carried:
        return None
    return with_filters(plan, [*filters_of(plan), *filter(None, carried)])


def under_filters_of(lender: m.Plan, plan: m.Plan, catalog: Catalog) -> m.Plan | None:
    """As `narrowed` by all the lender's filters, except that the plan's own period stands."""
    replaced = periods_of(lender, catalog) if periods_of(plan, catalog) else []
    return narrowed(plan, [t for t in filters_of(lender) if t not in replaced], lender, catalog)


def carry(test: m.Predicate, origin: m.Plan, plan: m.Plan, catalog: Catalog) -> m.Predicate | None:
    """The same filter, on the rows of another plan."""
    if table_at((), origin, catalog) is None or table_at((), plan, catalog) is None:
        return None
    if fields_of(test) == [default_time_field(origin, catalog)]:
        own = default_time_field(plan, catalog)
        if own and (moved := _on_field(test, own)):
            return moved
    if origin.source == plan.source:
        return test
    onward = to_one_path(catalog, plan.source, origin.source)
    back = backwards(onward) if onward else to_one_path(catalog, origin.source, plan.source)
    if back:
        return map_paths(test, lambda path: between(back, path))
    return _through_shared_table(test, origin, plan, catalog)


def _on_field(test: m.Predicate, field: m.Field) -> m.Predicate | None:
    match test:
        case m.During():
            return test.model_copy(update={"field": field})
        case m.Not(of=inner) if moved := _on_field(inner, field):
            return m.Not(of=moved)
        case m.AnyOf(of=parts) if all(isinstance(part, m.During) for part in parts):
            return m.AnyOf(of=tuple(p.model_copy(update={"field": field}) for p in parts))
    return None


def _through_shared_table(
    test: m.Predicate, origin: m.Plan, plan: m.Plan, catalog: Catalog
) -> m.Predicate | None:
    """Lines and payments both belong to an order, so a filter on orders holds for both."""
    paths = {field.path for field in fields_of(test)}
    if len(paths) != 1 or any(isinstance(node, m.Exists | m.Aggregate) for node in walk(test)):
        return None
    way = to_one_path(catalog, plan.source, catalog.destination(origin.source, paths.pop()).name)
    return map_paths(test, lambda _: way) if way else None


def to_one_path(catalog: Catalog, start: str, target: str) -> m.Path | None:
    """The shortest, if there is exactly one."""
    ways: list[m.Path] = [()]
    for _ in range(_MAX_HOPS):
        ways = [
            (*way, hop)
            for way in ways
            for hop in catalog.hops_from(catalog.destination(start, way).name)
            if not hop.reverse and hop not in way
        ]
        if found := [way for way in ways if catalog.destination(start, way).name == target]:
            return found[0] if len(found) == 1 else None
    return None
