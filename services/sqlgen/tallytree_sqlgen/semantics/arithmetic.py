"""Turns arithmetic on one row's numbers into a plan's expression."""

from decimal import Decimal, InvalidOperation
from typing import Literal

from sqlglot import exp

from tallytree_sqlgen.plans.model import Arithmetic, Constant, Expression
from tallytree_sqlgen.semantics.scope import Scope

_OPERATORS: dict[type, Literal["+", "-", "*", "/"]] = {
    exp.Add: "+",
    exp.Sub: "-",
    exp.Mul: "*",
    exp.Div: "/",
}


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def number(node: exp.Expr, scope: Scope) -> Expression:
    node = bare(node)
    if constant := numeral(node, scope):
        return constant
    if isinstance(node, exp.Neg):
        return Arithmetic(operator="-", left=Constant(value=0), right=number(node.this, scope))
    if operator := _OPERATORS.get(type(node)):
        left, right = number(node.this, scope), number(node.expression, scope)
        return Arithmetic(operator=operator, left=left, right=right)
    if not isinstance(node, exp.Column):
        raise scope.refuse(node, "Write columns, numbers, + - * / and brackets.")
    field, column = scope.field(node)
    if not column.is_numeric:
        raise scope.refuse(node, f"It holds {column.type} values. Name a column of numbers.")
    return field


def numeral(node: exp.Expr, scope: Scope) -> Constant | None:
    sign, literal = ("-", node.this) if isinstance(node, exp.Neg) else ("", node)
    if not isinstance(literal, exp.Literal) or literal.is_string:
        return None
    try:
        value = Decimal(sign + literal.name)
    except InvalidOperation:
        raise scope.refuse(node, "Write a number such as 12.5.") from None
    if abs(value.adjusted()) > 17:
        raise scope.refuse(node, "Write a number of up to 18 digits.")
    if value == int(value):
        return Constant(value=int(value))
    return Constant(value=f"{value:f}", type="decimal")
