"""Applies a filter's value to a whole plan: its steps, the plans inside it, and its shifts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.filters.replacing import Replaced, Statement, replace_condition
from tallytree_sqlgen.pages.filters.targets import Target, Unfilterable, find_field, tested_field
from tallytree_sqlgen.pages.filters.values import Value, condition
from tallytree_sqlgen.planning.fields import is_earlier_value, is_timeline
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, substitute, walk
from tallytree_sqlgen.plans.periods import earlier, resolve


@dataclass(frozen=True)
class Applied:
    plan: m.Plan
    # What the plan said about the field, and what it says now.
    before: Statement
    after: m.Predicate | None


def row_plans(plan: m.Plan) -> list[m.Plan]:
    """The plans inside this one that read a table. The first has the rows that it is about."""
    plans = _all_plans(plan)
    steps = _steps(plans)
    main = plan
    for _ in steps:
        main = steps.get(main.source, main)
    return [main, *(p for p in plans if p is not main and p.source not in steps)]


def apply_value(
    plan: m.Plan, target: Target, value: Value, catalog: Catalog, today: date
) -> Applied | None:
    """None if the plan has no field for the target. Raises Unfilterable."""
    plans = row_plans(plan)
    column = target.column_in(catalog)

    def replace(one: m.Plan, field: m.Field, test: m.Predicate | None) -> Replaced:
        if not target.followed_by:
            return replace_condition(one, field, test, catalog)
        # A whole name is no one field's condition, so it only narrows the rows.
        where = all_of([*conjuncts(one.where), *conjuncts(test)])
        return Replaced(one.model_copy(update={"where": where}), ())

    tests: dict[int, m.Predicate | None] = {}
    changes: dict[int, Replaced] = {}
    for one in plans:
        if field := find_field(one, target, catalog):
            tests[id(one)] = condition(value, target.value_at(field), column)
            changes[id(one)] = replace(one, field, tests[id(one)])
    chosen = _choose(plans, changes)
    if not chosen:
        return None
    _check_steps(plan, plans[0], target)

    def change(original: m.Plan, rebuilt: m.Plan) -> m.Plan:
        if id(original) not in chosen:
            return rebuilt
        replaced = changes[id(original)]
        if rebuilt is not original:
            field = find_field(rebuilt, target, catalog)
            assert field is not None
            replaced = replace(rebuilt, field, tests[id(original)])
        if column.role != "time":
            return replaced.plan
        return _move_shifts(replaced, value if isinstance(value, m.Dates) else m.Dates(), today)

    return Applied(_rebuild(plan, change), changes[chosen[0]].said, tests[chosen[0]])


def _choose(plans: list[m.Plan], changes: Mapping[int, Replaced]) -> list[int]:
    """Which of the plans that have the field take the value.

    Those that already name the same condition change together. One that only feeds a condition,
    as "the average price" does, and names none, stays as it is.
    """
    main, *others = plans
    inner = [id(plan) for plan in others if id(plan) in changes]
    stating = [key for key in inner if changes[key].said]
    chosen = [id(main)] * (id(main) in changes) + stating
    if len({_gist(changes[key].said) for key in chosen}) > 1:
        raise Unfilterable("Its parts set different conditions on that field.")
    conditions = {id(plan) for plan in _inner_plans(main.where)} if main.where else set()
    if chosen and not changes[chosen[0]].said and set(inner) - conditions:
        raise Unfilterable("It is set against another query, which the value may or may not cover.")
    return chosen


def _gist(statement: Statement) -> frozenset[m.Node]:
    """Without paths, which differ from plan to plan."""

    def bare(node: m.Node) -> m.Node | None:
        return m.Field(column=node.column) if isinstance(node, m.Field) else None

    return frozenset(substitute(test, bare) for test in statement)


def _check_steps(plan: m.Plan, main: m.Plan, target: Target) -> None:
    """A later step may test the field under another name, where no value would replace it."""
    plans = _all_plans(plan)
    steps = _steps(plans)
    readers = [one for one in plans if one.source in steps]
    names = _outputs_of(main, {target.column})
    for _ in readers:
        names = names.union(*(_outputs_of(reader, names) for reader in readers))
    tested = (tested_field(node) for reader in readers for node in walk(reader))
    if any(field and field.column in names for field in tested):
        raise Unfilterable(f'A later step of it has its own condition on "{target.column}".')


def _outputs_of(plan: m.Plan, columns: set[str]) -> set[str]:
    outputs = (*plan.dimensions, *plan.details)
    return {o.name for o in outputs if isinstance(o.of, m.Field) and o.of.column in columns}


def _move_shifts(replaced: Replaced, dates: m.Dates, today: date) -> m.Plan:
    """A month set against the month before becomes the new period against the one before it."""
    plan = replaced.plan
    if any(map(is_timeline, plan.dimensions)):
        return plan
    periods = [test.period for test in replaced.said if isinstance(test, m.During)]

    def move(node: m.Node) -> m.Node | None:
        follows = (
            isinstance(node, m.Shift)
            and node.unit not in (None, "year")
            and any(_is_just_before(node, period, today) for period in periods)
        )
        return node.model_copy(update={"unit": None, "count": 1}) if follows else None

    plan = substitute(plan, move)
    if dates.first and resolve(dates, today).end:
        return plan
    # An open range has no period before it.
    kept = tuple(
        measure
        for measure in plan.measures
        if not (is_earlier_value(measure, plan) and getattr(measure.of, "unit", None) is None)
    )
    return plan.model_copy(update={"measures": kept})


def _is_just_before(shift: m.Shift, period: m.Period, today: date) -> bool:
    if isinstance(period, m.Calendar):
        return (period.unit, period.count) == (shift.unit, shift.count)
    last = earlier(period, today, shift.unit, shift.count).last
    return last is not None and last + timedelta(days=1) == resolve(period, today).start


def _steps(plans: list[m.Plan]) -> dict[str, m.Plan]:
    return {step.name: step.plan for one in plans for step in one.steps}


def _all_plans(plan: m.Plan) -> list[m.Plan]:
    return [plan, *_inner_plans(plan)]


def _inner_plans(node: m.Node) -> Iterator[m.Plan]:
    for part in walk(node):
        if isinstance(part, m.Step | m.Scalar | m.Among):
            yield from _all_plans(part.plan)


def _rebuild(plan: m.Plan, change: Callable[[m.Plan, m.Plan], m.Plan]) -> m.Plan:
    """Each plan, innermost first, has become `change(as it was, as it is)`."""

    def inside(node: m.Node) -> m.Node | None:
        if not isinstance(node, m.Step | m.Scalar | m.Among):
            return None
        return substitute(node, inside).model_copy(update={"plan": _rebuild(node.plan, change)})

    return change(plan, substitute(plan, inside))
