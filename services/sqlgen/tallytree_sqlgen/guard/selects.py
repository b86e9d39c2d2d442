"""Questions about the shape of one SELECT."""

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
    return (
        [column.unalias() for column in select.expressions] if select.args.get("distinct") else None
    )
