"""Questions about the shape of one SELECT."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, walk_in_scope


def sources_of(scope: Scope) -> dict[str, exp.Table | Scope]:
    return {alias: source for alias, (_, source) in scope.selected_sources.items()}


def is_total(node: exp.Expr) -> bool:
    """SQLite's other SUM, which sqlglot does not know as an aggregate."""
    return isinstance(node, exp.Anonymous) and node.name.lower() == "total"


def window_of(function: exp.Expr) -> exp.Window | None:
    call = function.parent if isinstance(function.parent, exp.Filter) else function
    return call.parent if isinstance(call.parent, exp.Window) and call.arg_key == "this" else None


def group_by(select: exp.Expr) -> list[exp.Expr]:
    group = select.args.get("group")
    return list(group.expressions) if group else []


def is_grouped(select: exp.Expr) -> bool:
    return bool(select.args.get("group")) or any(
        (isinstance(node, exp.AggFunc) or is_total(node)) and not window_of(node)
        for node in walk_in_scope(select)
    )


def grain_of(select: exp.Expr) -> list[exp.Expr] | None:
    """What tells a SELECT's rows apart, if it merges any."""
    if is_grouped(select):
        return group_by(select)
    distinct = select.args.get("distinct")
    if distinct and (chosen := distinct.args.get("on")):
        return list(chosen.expressions)
    return [column.unalias() for column in select.expressions] if distinct else None


def branches(scope: Scope) -> Iterator[tuple[Scope, dict[str, exp.Expr]]]:
    """Each SELECT of a subquery, with what it gives for each of the subquery's columns."""
    query = scope.expression
    names = query.named_selects if isinstance(query, exp.Query) else []
    pending = [scope]
    while pending:
        branch = pending.pop()
        pending += reversed(branch.set_operation_scopes)
        if isinstance(branch.expression, exp.Select):
            values = (column.unalias() for column in branch.expression.selects)
            yield branch, dict(zip(names, values, strict=False))
