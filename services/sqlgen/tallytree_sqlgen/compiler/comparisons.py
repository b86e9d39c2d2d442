"""Writes conditions on single values, reading each constant as the type that it is set against."""

from datetime import datetime
from decimal import Decimal

from sqlglot import exp

from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.dialects.base import operand
from tallytree_sqlgen.compiler.expressions import (
    Leaves,
    describe,
    exact,
    kind_of,
    kind_of_column,
    read_column,
    read_number,
    read_time,
    sortable,
    write,
)
from tallytree_sqlgen.plans.model import (
    Among,
    Compare,
    Comparison,
    Constant,
    Expression,
    Field,
    In,
    IsNull,
    Like,
    Scalar,
)

_OPERATORS: dict[Comparison, type[exp.Expr]] = {
    "=": exp.EQ,
    "!=": exp.NEQ,
    "<": exp.LT,
    "<=": exp.LTE,
    ">": exp.GT,
    ">=": exp.GTE,
}
_MIRRORED: dict[Comparison, Comparison] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_LONGEST_SEARCH = 1000


def write_test(
    context: Context, test: Compare | In | Among | Like | IsNull, leaves: Leaves
) -> exp.Expr:
    if isinstance(test, Among):
        return _among(context, test, leaves)
    if isinstance(test, Compare):
        return _compare(context, test, leaves)
    if isinstance(test, In) and kind_of(context, test.of) == "time":
        each = (Compare(left=test.of, operator="=", right=value) for value in test.values)
        return exp.or_(*(_compare(context, one, leaves) for one in each), copy=False)
    value, kind = write(context, test.of, leaves), kind_of(context, test.of)
    if isinstance(test, In):
        choices = [_constant(context, choice, test.of) for choice in test.values]
        return exp.In(this=exact(context, value, kind), expressions=choices)
    if isinstance(test, IsNull):
        return exp.Is(this=operand(value), expression=exp.null())
    if len(test.text) > _LONGEST_SEARCH:
        raise invalid(f"The text to look for is over {_LONGEST_SEARCH} characters. Shorten it.")
    text = value if kind == "text" else context.dialect.text(value)
    return context.dialect.like(text, test.text, test.position, context.bind)


def _among(context: Context, test: Among, leaves: Leaves) -> exp.Expr:
    kind, column = kind_of(context, test.of), context.nested(test.plan).columns[0]
    if kind != kind_of_column(column):
        raise _mismatch(context, test.of, Scalar(plan=test.plan))
    select, first = context.first_column(test.plan)
    sides = [write(context, test.of, leaves), read_column(context, first, column)]
    if kind == "time":
        form = context.dialect.day if column.time_storage == "date" else context.dialect.moment
        sides = [form(side) for side in sides]
    value, found = (exact(context, side, kind) for side in sides)
    return exp.In(this=operand(value), query=exp.Subquery(this=select.select(found, copy=False)))


def _compare(context: Context, test: Compare, leaves: Leaves) -> exp.Expr:
    left, operator, right = test.left, test.operator, test.right
    if isinstance(left, Constant):
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    kinds = kind_of(context, left), kind_of(context, right)
    dialect, value = context.dialect, write(context, left, leaves)
    if not isinstance(right, Constant):
        if kinds[0] != kinds[1]:
            raise _mismatch(context, left, right)
        other = write(context, right, leaves)
        if kinds[0] == "time":
            value, other = dialect.moment(value), dialect.moment(other)
    elif kinds[0] == "time":
        time = read_time(context, right)
        # A day stands for the whole of it: 18:00 on the 31st is not after the 31st.
        value = dialect.moment(value) if isinstance(time, datetime) else dialect.day(value)
        other = dialect.time_value(time, context.bind_time)
    elif kinds == ("text", "number") and operator in _MIRRORED:
        # Text would put 9 after 10.
        raise _mismatch(context, left, right)
    else:
        other = _constant(context, right, left)
    if operator in _MIRRORED:
        value = sortable(context, value, kinds[0])
    return _OPERATORS[operator](this=exact(context, value, kinds[0]), expression=other)


def _constant(context: Context, constant: Constant, against: Expression) -> exp.Expr:
    if kind_of(context, against) == "text":
        if isinstance(constant.value, bool):
            raise _mismatch(context, against, constant)
        return context.bind(str(constant.value))
    digits = read_number(constant)
    number = context.dialect.number(digits)
    if isinstance(against, Field) and constant.type == "decimal" and Decimal(str(number)) != digits:
        # The column converts these digits just as it converted those that it stores.
        return context.bind(str(digits))
    return context.bind(number)


def _mismatch(context: Context, left: Expression, right: Expression) -> Exception:
    words = {"number": "a number", "text": "text", "time": "a date"}
    return invalid(
        f"Can't compare {describe(left)}, which is {words[kind_of(context, left)]}, "
        f"with {describe(right)}, which is {words[kind_of(context, right)]}."
    )
