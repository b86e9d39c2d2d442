"""Writes predicates. One that crosses a to-many hop becomes a subquery, which repeats no row."""

from collections.abc import Callable, Sequence

from sqlglot import exp

from tallytree_sqlgen.compiler.comparisons import write_test
from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.correlation import uncorrelated
from tallytree_sqlgen.compiler.expressions import Leaves, leaves_in
from tallytree_sqlgen.compiler.joins import Rows, Step, steps
from tallytree_sqlgen.plans.model import (
    All,
    AnyOf,
    During,
    Exists,
    Field,
    IsNull,
    Not,
    Path,
    Predicate,
)
from tallytree_sqlgen.plans.paths import conjuncts, walk
from tallytree_sqlgen.plans.periods import resolve


def filter_rows(rows: Rows, predicate: Predicate | None) -> exp.Expr | None:
    return _filter(predicate, rows, rows) if predicate else None


def filter_groups(context: Context, predicate: Predicate, leaves: Leaves) -> exp.Expr:
    match predicate:
        case All() | AnyOf():
            parts = [filter_groups(context, part, leaves) for part in predicate.of]
            return (exp.and_ if isinstance(predicate, All) else exp.or_)(*parts, copy=False)
        case Not():
            return _negate(context, predicate, filter_groups(context, predicate.of, leaves))
        case During() | Exists():
            raise invalid(f'A "{predicate.kind}" filter tests rows. Move it from having to where.')
        case _:
            return write_test(context, predicate, leaves)


def _filter(predicate: Predicate, rows: Rows, subject: Rows) -> exp.Expr:
    """`subject` is what is being filtered: `rows` less the subqueries opened on the way here."""
    if isinstance(predicate, Not):
        return _negate(rows.context, predicate, _filter(predicate.of, subject, subject))
    if isinstance(predicate, All):
        groups = _on_the_same_rows(conjuncts(predicate), rows)
        if len(groups) > 1:
            return exp.and_(*(_filter(group, rows, subject) for group in groups), copy=False)
        predicate = groups[0]
    crossings = _crossings(predicate, rows)
    if isinstance(predicate, AnyOf) and not (
        crossings and _with_no_row(predicate, crossings[0], rows) is None
    ):
        return exp.or_(*(_filter(part, rows, subject) for part in predicate.of), copy=False)
    if crossings:
        found = _some(rows, crossings[0], lambda inner: _filter(predicate, inner, subject))
        rest = _with_no_row(predicate, crossings[0], rows)
        return exp.or_(found, _filter(rest, rows, subject), copy=False) if rest else found
    match predicate:
        case Exists():
            return _exists(predicate, rows) or rows.context.dialect.truth(True)
        case During():
            return _during(predicate, rows)
        case All() | AnyOf() | Not():
            return _filter(predicate, rows, subject)
        case _:
            return write_test(rows.context, predicate, leaves_in(rows))


def _negate(context: Context, predicate: Not, condition: exp.Expr) -> exp.Expr:
    if isinstance(predicate.of, IsNull) and isinstance(condition, exp.Is):
        return exp.Not(this=condition)
    return exp.Not(this=exp.Coalesce(this=condition, expressions=[context.dialect.truth(False)]))


def _crossings(predicate: Predicate, rows: Rows) -> list[Step]:
    """The to-many steps whose row `predicate` shares with the conditions beside it."""
    match predicate:
        case Not():
            return []
        case All() | AnyOf():
            return [step for part in predicate.of for step in _crossings(part, rows)]
        case Exists(path=path):
            paths = [path[: next((n for n, hop in enumerate(path) if hop.reverse), len(path))]]
        case _:
            paths = [node.path for node in walk(predicate) if isinstance(node, Field)]
    return [step for path in paths if (step := rows.first_to_many(path))]


def _on_the_same_rows(conditions: Sequence[Predicate], rows: Rows) -> list[Predicate]:
    """Gathers the conditions that cross the same to-many step."""
    groups: list[tuple[set[Step], list[Predicate]]] = []
    for condition in conditions:
        crossed, members = set(_crossings(condition, rows)), []
        for group in [group for group in groups if group[0] & crossed]:
            groups.remove(group)
            crossed |= group[0]
            members += group[1]
        groups.append((crossed, [*members, condition]))
    return [All(of=tuple(members)) if members[1:] else members[0] for _, members in groups]


def _with_no_row(predicate: Predicate, step: Step, rows: Rows) -> Predicate | None:
    """What could still hold if there were no row across `step`."""
    if not isinstance(predicate, All | AnyOf):
        return None if step in _crossings(predicate, rows) else predicate
    left = tuple(rest for part in predicate.of if (rest := _with_no_row(part, step, rows)))
    if isinstance(predicate, All):
        return All(of=left) if len(left) == len(predicate.of) else None
    return AnyOf(of=left) if left else None


def _some(
    rows: Rows, step: Step, condition: Callable[[Rows], exp.Expr | None], *, afresh: bool = False
) -> exp.Expr:
    """IN, because SQLite runs it once, and would scan an unindexed table per row for EXISTS."""
    ours = rows.key(step, step.origin)
    inner = Rows(rows.context, step.target, rows, afresh=afresh)
    theirs = inner.key(step, step.target)
    select = inner.select(condition(inner)).select(*theirs, copy=False)
    key = exp.Tuple(expressions=ours) if ours[1:] else ours[0]
    found = exp.In(this=key, query=exp.Subquery(this=select))
    return found if rows.context.dialect.correlates_freely else uncorrelated(found)


def _exists(predicate: Exists, rows: Rows) -> exp.Expr | None:
    """Its last to-many hop ranges over all rows, even where the query is already at one of them."""
    path = predicate.path

    def passes(at: Rows) -> exp.Expr | None:
        conditions = at.is_present(path)
        if predicate.where:
            conditions.append(_filter(predicate.where, at, at))
        return exp.and_(*conditions, copy=False) if conditions else None

    last = max((n for n, hop in enumerate(path) if hop.reverse), default=None)
    if last is None:
        return passes(rows)
    parent: Path = path[:last]
    if step := rows.first_to_many(parent):
        return _some(rows, step, lambda inner: _exists(predicate, inner))
    return _some(rows, steps(rows.context, parent, path[: last + 1])[0], passes, afresh=True)


def _during(predicate: During, rows: Rows) -> exp.Expr:
    context, column = rows.context, rows.context.column(predicate.field)
    if not column.time_storage:
        raise invalid(f'Can\'t filter "{column.name}" by a period: it is not a date column.')
    days = resolve(predicate.period, context.now.date())
    if days.start and days.end and days.start >= days.end:
        raise invalid("The period ends before it starts. Swap its dates.")
    stored = rows.column(predicate.field)
    bind = context.binding_days(predicate.period, column)
    return context.dialect.during(stored, column, days, context.now, bind)
