"""Writes conditions on single values, reading each constant as the type that it is set against."""

from datetime import datetime
from decimal import Decimal

from sqlglot import exp

from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.expressions import (
    Leaves,
    describe,
    kind_of,
    read_number,
    read_time,
    write,
)
from tallytree_sqlgen.plans.model import (
    Compare,
    Comparison,
    Constant,
    Expression,
    Field,
    In,
    IsNull,
    Like,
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


def write_test(context: Context, test: Compare | In | Like | IsNull, leaves: Leaves) -> exp.Expr:
    if isinstance(test, Compare):
        return _compare(context, test, leaves)
    if isinstance(test, In) and kind_of(context, test.of) == "time":
        each = (Compare(left=test.of, operator="=", right=value) for value in test.values)
        return exp.or_(*(_compare(context, one, leaves) for one in each), copy=False)
    value = write(context, test.of, leaves)
    if isinstance(test, In):
        choices = [_constant(context, choice, test.of) for choice in test.values]
        return exp.In(this=value, expressions=choices)
    if isinstance(test, IsNull):
        return exp.Is(this=value, expression=exp.null())
    if len(test.text) > _LONGEST_SEARCH:
        raise invalid(f"The text to look for is over {_LONGEST_SEARCH} characters. Shorten it.")
    return context.dialect.like(value, test.text, test.position, context.bind)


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
        if isinstance(time, datetime):
            value, other = dialect.moment(value), context.bind(dialect.moment_value(time))
        else:
            # A day stands for the whole of it: 18:00 on the 31st is not after the 31st.
            value, other = dialect.day(value), context.bind(time.isoformat())
    elif kinds == ("text", "number") and operator in _MIRRORED:
        # Text would put 9 after 10.
        raise _mismatch(context, left, right)
    else:
        other = _constant(context, right, left)
    return _OPERATORS[operator](this=value, expression=other)


def _constant(context: Context, constant: Constant, against: Expression) -> exp.Expr:
    if kind_of(context, against) == "text":
        if isinstance(constant.value, bool):
            raise _mismatch(context, against, constant)
        return context.bind(str(constant.value))
    exact = read_number(constant)
    number = context.dialect.number(exact)
    if isinstance(against, Field) and constant.type == "decimal" and Decimal(str(number)) != exact:
        # The column converts these digits just as it converted those that it stores.
        return context.bind(str(exact))
    return context.bind(number)


def _mismatch(context: Context, left: Expression, right: Expression) -> Exception:
    words = {"number": "a number", "text": "text", "time": "a date"}
    return invalid(
        f"Can't compare {describe(left)}, which is {words[kind_of(context, left)]}, "
        f"with {describe(right)}, which is {words[kind_of(context, right)]}."
    )
