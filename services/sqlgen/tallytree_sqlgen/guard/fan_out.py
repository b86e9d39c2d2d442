"""Refuses a total over rows that the query's joins repeat.

It reasons from keys: given one row of the tables being added up, and one group, do the query's
equalities leave at most one row of every other table? If so, nothing is repeated.
"""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope, walk_in_scope

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.guard.keys import Keys
from tallytree_sqlgen.guard.selects import (
    grain_of,
    group_by,
    is_grouped,
    is_total,
    sources_of,
    window_of,
)


def refuse_fan_out(resolved: exp.Expr, catalog: Catalog) -> None:
    """`resolved` comes from `resolve_columns`."""
    keys = Keys(catalog)
    for scope in traverse_scope(resolved):
        select = scope.expression
        if not isinstance(select, exp.Select):
            continue
        for total in filter(_adds_rows, walk_in_scope(select)):
            window = window_of(total)
            if window and is_grouped(select):
                continue
            fixed = window.args.get("partition_by") or [] if window else group_by(select)
            values = list(_values(total.expressions[0] if is_total(total) else total.this))
            if culprit := _repeater(keys, scope, values, fixed):
                raise InvalidArgument(
                    "DOUBLE_COUNTING",
                    f"{total.sql(catalog.dialect)} would count some rows more than once, because "
                    f'each can be joined to several rows of "{culprit}". Aggregate each table in '
                    "its own subquery before joining, filter with EXISTS or IN, or count DISTINCT "
                    "ids.",
                )


def _repeater(
    keys: Keys, scope: Scope, values: list[exp.Column], fixed: list[exp.Expr]
) -> str | None:
    """The table, if any, that repeats the rows behind `values` among rows equal in `fixed`."""
    sources = sources_of(scope)
    owners = {value.table for value in values if value.table in sources}
    if not owners:
        return None
    facts = keys.deduce(scope, fixed, owners)
    for alias, source in sources.items():
        if alias not in facts.settled:
            table = keys.table(source)
            return table.name if table else alias
    return _repeater_within(keys, scope, values, fixed)


def _repeater_within(
    keys: Keys, scope: Scope, values: list[exp.Column], fixed: list[exp.Expr]
) -> str | None:
    """Follows `values` into the subqueries that they come from."""
    facts = keys.deduce(scope, fixed, set())
    for alias, source in sources_of(scope).items():
        names = {value.name for value in values if value.table == alias}
        if not names or not isinstance(source, Scope):
            continue
        # Being added up together with another table's values, its rows are that table's.
        others = {value.table for value in values} - {alias}
        if others and alias in keys.deduce(scope, fixed, others).settled:
            continue
        for branch, outputs in _branches(source):
            behind = [v for name in names & outputs.keys() for v in _values(outputs[name])]
            held = [outputs[name] for name in facts.columns_of(alias) & outputs.keys()]
            if culprit := _repeater_in_output(keys, branch, behind, held):
                return culprit
    return None


def _repeater_in_output(
    keys: Keys, scope: Scope, values: list[exp.Column], fixed: list[exp.Expr]
) -> str | None:
    grain = grain_of(scope.expression)
    facts = keys.deduce(scope, fixed, {value.table for value in values})
    if grain is not None and all(map(facts.knows, grain)):
        # Whatever its joins repeated, its grouping has merged again.
        return None
    return _repeater(keys, scope, values, fixed)


def _branches(scope: Scope) -> Iterator[tuple[Scope, dict[str, exp.Expr]]]:
    """Each SELECT of a subquery, with what it gives for each of the subquery's columns."""
    query = scope.expression
    names = query.named_selects if isinstance(query, exp.Query) else []
    pending = [scope]
    while pending:
        branch = pending.pop()
        pending += branch.set_operation_scopes
        if isinstance(branch.expression, exp.Select):
            values = (column.unalias() for column in branch.expression.selects)
            yield branch, dict(zip(names, values, strict=False))


def _adds_rows(node: exp.Expr) -> bool:
    return is_total(node) or (isinstance(node, exp.Sum | exp.Avg | exp.Count) and bool(node.this))


def _values(term: exp.Expr) -> Iterator[exp.Column]:
    """The columns whose values `term` passes on: not those that only choose, or are aggregated."""
    if isinstance(term, exp.Column):
        yield term
    elif not isinstance(term, exp.AggFunc | exp.Distinct | exp.Query | exp.Window | exp.Predicate):
        for part in () if is_total(term) else term.iter_expressions():
            if not (isinstance(term, exp.If | exp.Case) and part.arg_key == "this"):
                yield from _values(part)
