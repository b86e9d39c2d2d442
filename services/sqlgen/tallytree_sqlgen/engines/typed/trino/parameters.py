"""Turns named parameters into the question marks that Trino takes."""

import re
from decimal import Decimal

from tallytree_sqlgen.queries import Query

_MARK = re.compile(r"%%|%\((\w+)\)s")
_TIME = re.compile(r"\d{4}-\d\d-\d\d( [\d:.]+)?", re.ASCII)


def positional(query: Query) -> tuple[str, list[object]]:
    """Text is bound. Numbers and times are written in, since a grouped expression may hold them:
    Trino does not take `x + ?` in SELECT and `x + ?` in GROUP BY for the same."""
    values: list[object] = []

    def replace(mark: re.Match[str]) -> str:
        if not mark[1]:
            return "%"
        match value := query.parameters[mark[1]]:
            case int():
                return f"({value})"
            case float():
                return f"DOUBLE '{value!r}'"
            case Decimal():
                return f"DECIMAL '{value:f}'"
            case str() if _TIME.fullmatch(value):
                return f"'{value}'"
        values.append(value)
        return "?"

    return _MARK.sub(replace, query.sql), values
