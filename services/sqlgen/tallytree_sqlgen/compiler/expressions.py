"""Writes a plan's expressions as SQL, and refuses those whose types make no sense."""

import math
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Literal

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.dialects.base import is_whole, operand
from tallytree_sqlgen.compiler.joins import Rows
from tallytree_sqlgen.plans.model import (
    Aggregate,
    Arithmetic,
    Concat,
    Constant,
    Expression,
    Field,
    Scalar,
    Shift,
)
from tallytree_sqlgen.plans.paths import part_of

Kind = Literal["number", "text", "time"]
# Writes the fields of a row or, once rows are grouped, the aggregates of a group.
Leaves = Callable[[Expression], exp.Expr]

_OPERATORS: dict[str, type[exp.Expr]] = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul}


def kind_of_column(column: Column) -> Kind:
    if column.time_storage:
        return "time"
    return "number" if column.is_numeric or column.type == "boolean" else "text"


def kind_of(context: Context, expression: Expression) -> Kind:
    match expression:
        case Field():
            return kind_of_column(context.column(expression))
        case Scalar():
            return kind_of_column(context.nested(expression.plan).columns[0])
        case Shift():
            return kind_of(context, expression.of)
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
            return context.dialect.time_value(read_time(context, expression), context.bind_time)
        case Constant(value=str(text), type=None):
            return context.bind(text)
        case Constant():
            return context.bind(context.dialect.number(read_number(expression)))
        case Concat():
            return context.dialect.concat([leaves(part) for part in expression.parts])
        case Arithmetic():
            return _arithmetic(context, expression, leaves)
        case Scalar():
            return _scalar(context, expression)
        case _:
            return leaves(expression)


def read_column(context: Context, stored: exp.Expr, column: Column) -> exp.Expr:
    """A column as a value of its kind."""
    if column.time_storage:
        return context.dialect.wall_clock(stored, column, context.now)
    if column.type == "boolean":
        return context.dialect.truth_as_number(stored)
    if column.is_numeric or column.type == "binary":
        return stored
    return context.dialect.stored_text(stored, column.declared_type)


def leaves_in(rows: Rows) -> Leaves:
    def read(field: Expression) -> exp.Expr:
        assert isinstance(field, Field)
        return read_column(rows.context, rows.column(field), rows.context.column(field))

    return read


def write_in_row(rows: Rows, expression: Expression) -> exp.Expr:
    return write(rows.context, expression, leaves_in(rows))


def exact(context: Context, value: exp.Expr, kind: Kind) -> exp.Expr:
    """`value` in a form that equals nothing but itself."""
    return (context.dialect.exact(value) if kind == "text" else None) or value


def sortable(context: Context, value: exp.Expr, kind: Kind) -> exp.Expr:
    return context.dialect.sortable(value) if kind == "text" else value


def _scalar(context: Context, scalar: Scalar) -> exp.Expr:
    plan, nested = scalar.plan, context.nested(scalar.plan)
    keeps_one = plan.limit == 1 or (plan.top and plan.top.count == 1 and not plan.top.per)
    if (plan.dimensions or plan.details) and not keeps_one:
        raise invalid(
            "A plan that stands for one value may give several rows. "
            "Remove its dimensions, limit it to one row, or use among."
        )
    if len(nested.columns) == 1 and nested.columns[0].type != "boolean":
        return exp.Subquery(this=nested.select.copy())
    select, first = context.first_column(plan)
    value = read_column(context, first, nested.columns[0])
    return exp.Subquery(this=select.select(value, copy=False))


def _arithmetic(context: Context, node: Arithmetic, leaves: Leaves) -> exp.Expr:
    sides = (node.left, node.right)
    left, right = (write(context, side, leaves) for side in sides)
    if node.operator == "-" and all(kind_of(context, side) == "time" for side in sides):
        return context.dialect.days_between(right, left)
    for side in sides:
        if kind_of(context, side) != "number":
            raise invalid(f'Can\'t use {describe(side)} with "{node.operator}": not a number.')
    if node.operator == "/":
        if isinstance(node.left, Aggregate) and node.left.function == "sum" and part_of(node):
            # A part with no rows is none of the whole, and not an unknown share of it.
            left = exp.Coalesce(this=left, expressions=[exp.convert(0)])
        return context.dialect.divide(operand(left), operand(right))
    left, right = (
        context.dialect.widened(value) if _is_integer(context, side) else operand(value)
        for side, value in zip(sides, (left, right), strict=True)
    )
    first, second = sides
    if (
        isinstance(first, Constant)
        and isinstance(second, Constant)
        and is_whole(read_number(first))
    ):
        # A parameter gets the narrowest type that holds it.
        left = context.dialect.widened(left)
    return _OPERATORS[node.operator](this=left, expression=right)


def _is_integer(context: Context, expression: Expression) -> bool:
    """Whether it has the type of an integer column, which may be narrow or unsigned."""
    if isinstance(expression, Aggregate) and expression.function in ("min", "max"):
        return expression.of is not None and _is_integer(context, expression.of)
    return isinstance(expression, Field) and context.column(expression).type == "integer"
