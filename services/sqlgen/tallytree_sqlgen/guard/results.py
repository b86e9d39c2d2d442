"""What becomes of a SELECT's results: what orders them, and what they are a part of."""

from sqlglot import exp


def order_keys(query: exp.Expr) -> list[exp.Expr]:
    order = query.args.get("order")
    return list(order.expressions) if order else []


def position_of(key: exp.Expr, select: exp.Select) -> int | None:
    """Of the result that a key of ORDER BY stands for."""
    results = select.expressions
    if key.is_int:
        return int(key.name) - 1 if 0 < int(key.name) <= len(results) else None
    names = [result.alias_or_name.lower() for result in results]
    if isinstance(key, exp.Column) and not key.table and key.name.lower() in names:
        return names.index(key.name.lower())
    return next((n for n, result in enumerate(results) if result.unalias() == key), None)


def selects_of(query: exp.Expr) -> list[exp.Select]:
    parts = query.walk(bfs=False, prune=lambda node: not isinstance(node, exp.SetOperation))
    return [part for part in parts if isinstance(part, exp.Select)]


def is_one_value(select: exp.Expr) -> bool:
    while isinstance(select.parent, exp.SetOperation):
        select = select.parent
    subquery = select.parent
    if not isinstance(subquery, exp.Subquery):
        return False
    while isinstance(subquery.parent, exp.Subquery):
        subquery = subquery.parent
    return not isinstance(subquery.parent, exp.From | exp.Join) and subquery.arg_key != "query"
