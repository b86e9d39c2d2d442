"""Puts values into a query so that they stay values: each becomes one literal of the dialect."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tallytree.errors import InvalidArgument, TallytreeError
from tallytree_orchestrator.sandbox import Json

if TYPE_CHECKING:
    from sqlglot import exp

_VALUE = re.compile(r"\{\{(.*?)(?:\}\}|\Z)", re.DOTALL)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--.*|/\*[\s\S]*?(?:\*/|\Z)""")
_MARK = "tallytree_value_"


def split_values(sql: str) -> tuple[list[str], list[str]]:
    """The pieces of SQL, and the {{ expressions }} between them."""
    parts = _VALUE.split(sql)
    pieces, expressions = parts[::2], [f"{{{{{each}}}}}" for each in parts[1::2]]
    bare = _QUOTED.sub("", _marked(pieces))
    if "{%" in bare:
        raise _misplaced("A query takes {{ values }}, but no {% statements %}.")
    if bare.count(_MARK) != len(expressions):
        raise _inside_quotes()
    return pieces, expressions


def bind(pieces: Sequence[str], values: Sequence[Json], dialect: str) -> str:
    import sqlglot
    from sqlglot import exp

    try:
        tree = sqlglot.parse_one(_marked(pieces), dialect=dialect)
    except (sqlglot.errors.SqlglotError, RecursionError):
        raise InvalidArgument(
            "SQL_REFUSED",
            f"Can't read the query as {dialect} SQL with values in those places. To give a value "
            "a type, write CAST({{ value }} AS DATE).",
        ) from None
    # A mark that was parsed as a bare column stands where a value may.
    places = {column.name: column for column in tree.find_all(exp.Column) if not column.table}
    sql = pieces[0]
    for number, (value, piece) in enumerate(zip(values, pieces[1:], strict=True)):
        place = places.get(f"{_MARK}{number}")
        # ORDER BY 2 would pick a column.
        if place is None or isinstance(place.parent, exp.Ordered | exp.Group | exp.Table):
            raise _misplaced("A {{ value }} can't name a table or a column, or be SQL itself.")
        sql += f" {_spell(value, place, dialect)} {piece}"
    return sql


def _spell(value: Json, place: exp.Expr, dialect: str) -> str:
    from sqlglot import exp

    if isinstance(place.parent, exp.Interval):
        # Without a unit, PostgreSQL would count seconds.
        if type(value) is not int or not place.parent.unit:
            raise _misplaced("An INTERVAL takes a whole number and a unit: INTERVAL {{ n }} DAY.")
        return f"'{value}'"
    if not (isinstance(place.parent, exp.In) and place.arg_key in ("expressions", "field")):
        return _literal(value, dialect)
    items = value if isinstance(value, list) else [value]
    listed = ", ".join(_literal(item, dialect) for item in items)
    if not items and len(place.parent.expressions) > 1:
        raise _misplaced("An empty list must be alone in its IN (...).")
    # No rows, so that NOT IN keeps everything. PostgreSQL needs them to have the left side's type.
    listed = listed or f"SELECT {_same_type(place.parent, dialect)} WHERE 1 = 0"
    return listed if place.arg_key == "expressions" else f"({listed})"


def _same_type(test: exp.Expr, dialect: str) -> str:
    left: str = test.this.sql(dialect)
    return left if dialect == "postgres" and _MARK not in left else "NULL"


def _literal(value: Json, dialect: str) -> str:
    from sqlglot import exp

    if isinstance(value, list | dict) or (isinstance(value, str) and "\0" in value):
        raise _misplaced(
            "A {{ value }} is text, a number, a boolean or null; a list fits IN (...)."
        )
    spelled = exp.convert(value).sql(dialect)
    return f"({spelled})" if spelled.startswith("-") else spelled


def _marked(pieces: Sequence[str]) -> str:
    return "".join(f"{piece} {_MARK}{n} " for n, piece in enumerate(pieces[:-1])) + pieces[-1]


def _inside_quotes() -> TallytreeError:
    return _misplaced(
        "Write {{ value }} outside quotes and comments: it is quoted for you. To join texts, "
        "write {{ '%' ~ input.word ~ '%' }}."
    )


def _misplaced(message: str) -> TallytreeError:
    return InvalidArgument("INVALID_QUERY_VALUE", message)
