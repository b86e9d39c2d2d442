"""Writes a plan's expressions as SQL, and refuses those whose types make no sense."""

import math
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Literal

from sqlglot import exp

from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.joins import Rows
from tallytree_sqlgen.plans.model import (
    Aggregate,
    Arithmetic,
    Concat,
    Constant,
    Expression,
    Field,
    Grain,
)

Kind = Literal["number", "text", "time"]
# Writes the fields of a row or, once rows are grouped, the aggregates of a group.
Leaves = Callable[[Expression], exp.Expr]

_OPERATORS: dict[str, type[exp.Expr]] = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul}


def kind_of(context: Context, expression: Expression) -> Kind:
    match expression:
        case Field():
            column = context.column(expression)
            if column.time_storage:
                return "time"
            return "number" if column.is_numeric or column.type == "boolean" else "text"
        case Constant(type="date"):
            return "time"
        case Constant(value=str(), type=None) | Concat():
            return "text"
        case Aggregate(function="min" | "max", of=of) if of:
            return kind_of(context, of)
        case _:
            return "number"


def describe(expression: Expression) -> str:
    """Names an expression in an error."""
    match expression:
        case Field():
            return f'"{expression.column}"'
        case Constant():
            return f'"{expression.value}"'
        case Aggregate(of=of) if of:
            return f"the {expression.function} of {describe(of)}"
        case _:
            return "the calculated value"


def read_number(constant: Constant) -> Decimal:
    value = constant.value
    try:
        number = Decimal(repr(value) if isinstance(value, float) else value)
        if number.is_finite() and math.isfinite(number):
            return number
    except InvalidOperation:
        pass
    raise invalid(f"{describe(constant)} is not a number. Write one like 1234.5.")


def read_time(context: Context, constant: Constant) -> date | datetime:
    """A day, or a time on the user's clock."""
    text = str(constant.value)
    try:
        if len(text) <= len("2024-03-31"):
            return date.fromisoformat(text)
        time = datetime.fromisoformat(text)
        return time.astimezone(context.now.tzinfo).replace(tzinfo=None) if time.tzinfo else time
    except (ValueError, OverflowError):
        raise invalid(
            f"{describe(constant)} is not a date. Write one like 2024-03-31, or use a period."
        ) from None


def write(context: Context, expression: Expression, leaves: Leaves) -> exp.Expr:
    match expression:
        case Constant(type="date"):
            return context.bind(str(read_time(context, expression)))
        case Constant(value=str(text), type=None):
            return context.bind(text)
        case Constant():
            return context.bind(context.dialect.number(read_number(expression)))
        case Concat():
            return context.dialect.concat([leaves(part) for part in expression.parts])
        case Arithmetic():
            return _arithmetic(context, expression, leaves)
        case _:
            return leaves(expression)


def fields_of(rows: Rows) -> Leaves:
    def read(field: Expression) -> exp.Expr:
        assert isinstance(field, Field)
        context, column = rows.context, rows.context.column(field)
        if column.time_storage:
            return context.dialect.wall_clock(rows.column(field), column, context.now)
        return rows.column(field)

    return read


def write_in_row(rows: Rows, expression: Expression, grain: Grain | None = None) -> exp.Expr:
    context = rows.context
    if grain is None:
        return write(context, expression, fields_of(rows))
    if not isinstance(expression, Field) or kind_of(context, expression) != "time":
        raise invalid(f"Can't group {describe(expression)} by {grain}: it is not a date column.")
    column = context.column(expression)
    return context.dialect.bucket(rows.column(expression), column, grain, context.now)


def _arithmetic(context: Context, node: Arithmetic, leaves: Leaves) -> exp.Expr:
    operands = (node.left, node.right)
    left, right = (write(context, operand, leaves) for operand in operands)
    if node.operator == "-" and all(kind_of(context, operand) == "time" for operand in operands):
        return context.dialect.days_between(right, left)
    for operand in operands:
        if kind_of(context, operand) != "number":
            raise invalid(f'Can\'t use {describe(operand)} with "{node.operator}": not a number.')
    left, right = (
        exp.Paren(this=side) if isinstance(side, exp.Binary) else side for side in (left, right)
    )
    if node.operator == "/":
        return context.dialect.divide(left, right)
    return _OPERATORS[node.operator](this=left, expression=right)
