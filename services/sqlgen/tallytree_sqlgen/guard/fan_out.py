"""Refuses a total over rows that the query's joins repeat.

It reasons from keys: given one row of the tables being added up, and one group, do the query's
equalities leave at most one row of every other table? If so, nothing is repeated.
"""

from collections.abc import Iterator
from itertools import combinations

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope, walk_in_scope

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.guard.keys import Keys
from tallytree_sqlgen.guard.selects import (
    branches,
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
            if culprit := _culprit(keys, scope, total, fixed):
                raise InvalidArgument(
                    "DOUBLE_COUNTING",
                    f"{total.sql(catalog.dialect)} would count some rows more than once, because "
                    f'each can be joined to several rows of "{culprit}". Aggregate each table in '
                    "its own subquery before joining, filter with EXISTS or IN, or count DISTINCT "
                    "ids.",
                )


def _culprit(keys: Keys, scope: Scope, total: exp.Expr, fixed: list[exp.Expr]) -> str | None:
    argument = total.expressions[0] if is_total(total) else total.this
    if isinstance(argument, exp.Distinct):
        return None
    if not any(_values(argument)):
        return None if argument.find(exp.AggFunc) else _multiplier(keys, scope, fixed)
    terms = [argument] if isinstance(total, exp.Avg | exp.Count) else _summands(argument)
    found = (_repeater(keys, scope, list(_values(term)), fixed) for term in terms)
    return next(filter(None, found), None)


def _summands(term: exp.Expr) -> list[exp.Expr]:
    """The parts that are each a sum of their own. One column less another is a row's margin."""
    term = term.unnest()
    if not isinstance(term, exp.Add | exp.Sub):
        return [term]
    sides = (term.this, term.expression)
    if isinstance(term, exp.Sub) and all(isinstance(side, exp.Column) for side in sides):
        return [term]
    return [part for side in sides for part in _summands(side)]


def _multiplier(keys: Keys, scope: Scope, fixed: list[exp.Expr]) -> str | None:
    """One of two tables that are each joined to many rows of the other, through a shared parent.

    Such rows stand for nothing, so counting them is a mistake. A table paired with itself is meant.
    """
    sources = sources_of(scope)
    settled = {alias: keys.deduce(scope, fixed, {alias}).settled for alias in sources}
    for (a, link, ours), (b, other, theirs) in combinations(keys.references(scope), 2):
        is_apart = not any({a, b} <= aliases for aliases in settled.values())
        is_pair = is_apart and link.target == other.target and link.table != other.table
        if is_pair and all(map(keys.deduce(scope, ours, set()).knows, theirs)):
            return other.table
    facts = keys.deduce(scope, fixed, set())
    for alias, source in sources.items():
        for branch, outputs in branches(source) if isinstance(source, Scope) else ():
            if len(sources) == 1 and grain_of(branch.expression) is None:
                held = [outputs[name] for name in facts.columns_of(alias) & outputs.keys()]
                if culprit := _multiplier(keys, branch, held):
                    return culprit
    return None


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
        for branch, outputs in branches(source):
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
