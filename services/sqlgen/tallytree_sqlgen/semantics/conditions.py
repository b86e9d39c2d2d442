"""Turns a metric's filter, or an access rule's condition, into a plan's predicate."""

from datetime import date, timedelta

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.rules.model import Claim
from tallytree_sqlgen.semantics.arithmetic import bare, number, numeral
from tallytree_sqlgen.semantics.scope import Scope

_COMPARISONS: dict[type, m.Comparison] = {
    exp.EQ: "=",
    exp.NEQ: "!=",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
_ADVICE = "Write =, !=, <, <=, >, >=, in, between, like or is null, joined by and, or and not."


def condition(node: exp.Expr, scope: Scope) -> m.Predicate:
    node = bare(node)
    test = _affirmed(node, scope)
    return m.Not(of=test) if node.args.get("negate") else test


def _affirmed(node: exp.Expr, scope: Scope) -> m.Predicate:
    if operator := _COMPARISONS.get(type(node)):
        return _compare(bare(node.this), operator, bare(node.expression), scope)
    match node:
        case exp.And() | exp.Or():
            parts = (condition(node.this, scope), condition(node.expression, scope))
            return m.All(of=parts) if isinstance(node, exp.And) else m.AnyOf(of=parts)
        case exp.Not():
            return m.Not(of=condition(node.this, scope))
        case exp.Between() if not node.args.get("symmetric"):
            low = _compare(bare(node.this), ">=", node.args["low"], scope)
            return m.All(of=(low, _compare(bare(node.this), "<=", node.args["high"], scope)))
        case exp.Column():
            return _compare(node, "=", exp.true(), scope)
        case exp.Is() | exp.In() | exp.Like() | exp.ILike() if isinstance(node.this, exp.Column):
            return _column_test(node, scope)
    raise scope.refuse(node, _ADVICE)


def _column_test(node: exp.Expr, scope: Scope) -> m.Predicate:
    field, column = scope.field(node.this)
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
        return m.IsNull(of=field)
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Boolean):
        return _compare(node.this, "=", node.expression, scope)
    if isinstance(node, exp.In) and node.expressions:
        if column.role == "time":
            return m.AnyOf(of=tuple(_during(field, "=", day, scope) for day in node.expressions))
        return m.In(of=field, values=tuple(_value(v, column, scope) for v in node.expressions))
    if isinstance(node, exp.Like | exp.ILike) and node.expression.is_string:
        pattern = node.expression.name
        text = pattern.strip("%")
        if column.type != "text" or not text or text == pattern or "%" in text:
            raise scope.refuse(node, "Match a text column with 'start%', '%end' or '%part%'.")
        if pattern[0] == pattern[-1]:
            return m.Like(of=field, text=text)
        return m.Like(of=field, text=text, position="end" if pattern[0] == "%" else "start")
    raise scope.refuse(node, _ADVICE)


def _compare(left: exp.Expr, operator: m.Comparison, right: exp.Expr, scope: Scope) -> m.Predicate:
    if isinstance(right, exp.Null):
        raise scope.refuse(right, "Write COLUMN is null, or COLUMN is not null.")
    if not isinstance(left, exp.Column):
        if left.is_string:
            raise scope.refuse(left, "Write the column first, and the value after it.")
        return m.Compare(left=number(left, scope), operator=operator, right=number(right, scope))
    field, column = scope.field(left)
    if scope.knows_viewer and isinstance(right, exp.Func):
        return m.Compare(
            left=field, operator=operator, right=_claim(right, operator, column, scope)
        )
    if column.is_numeric:
        return m.Compare(left=field, operator=operator, right=number(right, scope))
    if isinstance(right, exp.Column):
        other, its = scope.field(right)
        if (its.type, its.time_storage) != (column.type, column.time_storage):
            raise scope.refuse(right, f'Compare "{column.name}" with a column of the same type.')
        return m.Compare(left=field, operator=operator, right=other)
    if column.role == "time":
        return _during(field, operator, right, scope)
    return m.Compare(left=field, operator=operator, right=_value(right, column, scope))


def _claim(call: exp.Func, operator: m.Comparison, column: Column, scope: Scope) -> Claim:
    if not column.is_numeric and (column.type != "text" or operator not in ("=", "!=")):
        raise scope.refuse(call, "Compare it with a column of numbers, or by = or != with text.")
    match call.name.lower() if isinstance(call, exp.Anonymous) else "", call.expressions:
        case "user", []:
            return Claim(value="", is_name=True, is_number=column.is_numeric)
        case "attribute", [name] if name.is_string and name.name:
            return Claim(value=name.name, is_number=column.is_numeric)
    raise scope.refuse(call, "Write user(), or attribute('NAME').")


def _during(field: m.Field, operator: m.Comparison, node: exp.Expr, scope: Scope) -> m.Predicate:
    """A date stands for its whole day, also against a column of times."""
    try:
        day = date.fromisoformat(node.name if node.is_string else "")
        before, after = day - timedelta(days=1), day + timedelta(days=1)
    except (ValueError, OverflowError):
        raise scope.refuse(node, "Write a day such as '2024-03-31'.") from None
    if operator == "!=":
        return m.AnyOf(of=(_during(field, "<", node, scope), _during(field, ">", node, scope)))
    first = {"=": day, ">=": day, ">": after}.get(operator)
    last = {"=": day, "<=": day, "<": before}.get(operator)
    return m.During(field=field, period=m.Dates(first=first, last=last))


def _value(node: exp.Expr, column: Column, scope: Scope) -> m.Constant:
    if column.type == "boolean" and isinstance(node, exp.Boolean):
        return m.Constant(value=bool(node.this))
    constant = numeral(node, scope)
    if column.type == "boolean" and constant and constant.value in (0, 1):
        return m.Constant(value=bool(constant.value))
    if column.is_numeric and constant:
        return constant
    if column.type != "text" or not node.is_string:
        raise scope.refuse(
            node,
            f"\"{column.name}\" holds {column.type} values. Write text in 'single quotes', and "
            "numbers, true and false without.",
        )
    # Any other unknown value may yet arrive, but this one would silently match nothing.
    alike = [value for value in column.values if value.casefold() == node.name.casefold()]
    if alike and node.name not in alike:
        raise scope.refuse(node, f"Write '{alike[0]}', as the data spells it.")
    return m.Constant(value=node.name)
