"""Keeps 1/4 from being 0 in SQL that the compiler did not write."""

from sqlglot import exp

NOTE = "Division here keeps fractions. For a whole number, write CAST(a / b AS INTEGER)."
_CALENDAR_PARTS = ("%Y", "%m", "%d", "%j", "%W", "%w", "%H", "%M")


def keep_fractions(tree: exp.Expr, dialect: str) -> bool:
    """Rewrites each division that could truncate by accident. Returns whether there was one."""
    divisions = [
        division
        for division in tree.find_all(exp.Div)
        if division.args.get("typed")
        and not _is_real(division, dialect)
        and not _means_whole(division)
    ]
    for division in reversed(divisions):
        if _is_real(division, dialect):
            continue
        if dialect == "postgres":
            # This leaves decimals exact, and fit for ROUND.
            division.set("this", exp.Mul(this=division.this, expression=exp.Literal.number("1.0")))
        else:
            real = exp.DataType.build("DOUBLE")
            division.set("this", exp.Cast(this=division.this.unnest(), to=real))
    return bool(divisions)


def null_for_zero(tree: exp.Expr, dialect: str) -> None:
    """PostgreSQL and Trino would fail on a zero divisor, and DuckDB give infinity."""
    for division in () if dialect in ("sqlite", "mysql") else list(tree.find_all(exp.Div)):
        divisor = division.expression.unnest()
        if not (isinstance(divisor, exp.Nullif) or (divisor.is_number and divisor.to_py())):
            division.set("expression", exp.Nullif(this=divisor, expression=exp.convert(0)))


def _is_real(value: exp.Expr, dialect: str) -> bool:
    """Trino rounds a quotient of decimals to their scale, so there 1.0 / 3 is 0.3."""
    match value:
        case exp.Literal():
            return dialect != "trino" and value.is_number and not value.is_int
        case exp.Cast():
            return value.to.is_type(exp.DType.DOUBLE, exp.DType.FLOAT)
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div():
            return _is_real(value.this, dialect) or _is_real(value.expression, dialect)
        case exp.Paren() | exp.Neg() | exp.Sum() | exp.Nullif():
            return _is_real(value.this, dialect)
        case _:
            return dialect != "trino" and isinstance(value, exp.Avg | exp.Round)


def _means_whole(division: exp.Div) -> bool:
    """The idioms that rely on truncation: a cast, `n / 10 * 10`, and a month's quarter."""
    user = division.parent
    while isinstance(user, exp.Paren):
        user = user.parent
    if isinstance(user, exp.Cast) and user.to.is_type(*exp.DataType.INTEGER_TYPES):
        return True
    divisor = division.expression.unnest()
    if not divisor.is_int or division.this.find(exp.AggFunc):
        return False
    if isinstance(user, exp.Mul) and divisor in (user.this.unnest(), user.expression.unnest()):
        return True
    columns = list(division.this.find_all(exp.Column))
    return bool(columns) and all(map(_in_calendar, columns))


def _in_calendar(column: exp.Column) -> bool:
    reader = column.find_ancestor(exp.TimeToStr, exp.Substring, exp.Div)
    if isinstance(reader, exp.TimeToStr):
        return reader.text("format") in _CALENDAR_PARTS
    if not isinstance(reader, exp.Substring):
        return False
    # The year or the month of an ISO date.
    return (reader.text("start"), reader.text("length")) in (("1", "4"), ("6", "2"))
