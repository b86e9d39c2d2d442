"""Turns one of a model's filters into a predicate, with values that the data really has."""

import re
from datetime import timedelta
from typing import Literal

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.planning.by_model.form import Filter, mistake
from tallytree_sqlgen.planning.by_model.names import closest
from tallytree_sqlgen.planning.by_model.period_text import read_period
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import any_of

POSITIONS: dict[str, Literal["anywhere", "start", "end"]] = {
    "contains": "anywhere",
    "starts_with": "start",
    "ends_with": "end",
}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_VALUES_LISTED = 30
_LONGEST_LIST = 600
_DAY = timedelta(days=1)


def condition(wanted: Filter, subject: m.Expression, column: Column | None) -> m.Predicate:
    """`column` is None where the subject is computed."""
    operator = wanted.operator
    if operator in ("is_empty", "is_not_empty"):
        empty = m.IsNull(of=subject)
        return empty if operator == "is_empty" else m.Not(of=empty)
    if not wanted.values:
        raise mistake(f'The filter on "{wanted.column}" has no value.')
    if operator == "is_not":
        return m.Not(of=condition(wanted.model_copy(update={"operator": "is"}), subject, column))
    if operator in ("<", "<=", ">", ">=") and len(wanted.values) > 1:
        raise mistake(f'"{operator}" on "{wanted.column}" takes one value.')
    if column and column.role == "time" and isinstance(subject, m.Field):
        return any_of([m.During(field=subject, period=period) for period in _periods(wanted)])
    match operator:
        case "is":
            values = [v for text in wanted.values for v in _spellings(text, wanted, column)]
            return m.In(of=subject, values=tuple(_constant(v, wanted, column) for v in values))
        case "<" | "<=" | ">" | ">=":
            value = _constant(wanted.values[0], wanted, column)
            return m.Compare(left=subject, operator=operator, right=value)
        case "contains" | "starts_with" | "ends_with":
            _check_some_value_matches(wanted, column)
            position = POSITIONS[operator]
            return any_of([m.Like(of=subject, text=v, position=position) for v in wanted.values])
    raise mistake(f'"{operator}" does not apply to "{wanted.column}".')


def is_fully_indexed(column: Column) -> bool:
    return column.type == "text" and 0 < column.distinct_count <= len(column.values)


def unknown_value(text: str, name: str, column: Column) -> InvalidArgument:
    absence = f'The data has no "{text}" in {name}.'
    hint = closest(text, column.values)
    # No likeness of spelling leads from a word in one language to a value in another.
    every_value = ", ".join(f'"{value}"' for value in column.values[: _VALUES_LISTED + 1])
    if len(column.values) <= _VALUES_LISTED and len(every_value) <= _LONGEST_LIST:
        hint = f" It has {every_value}."
    return InvalidArgument("NO_SUCH_DATA", absence + hint, word=text, absence=absence)


def _periods(wanted: Filter) -> list[m.Period]:
    periods = [read_period(text) for text in wanted.values]
    if wanted.operator in ("during", "is"):
        if len(periods) == 2 and wanted.operator == "during":
            # Small models write a range as its two ends.
            raise mistake('Write a range as one value, "first..last". For two periods, use "is".')
        return periods
    try:
        match wanted.operator, periods[0]:
            case ">=", m.Dates(first=first) if first:
                return [m.Dates(first=first)]
            case ">", m.Dates(last=last) if last:
                return [m.Dates(first=last + _DAY)]
            case "<=", m.Dates(last=last) if last:
                return [m.Dates(last=last)]
            case "<", m.Dates(first=first) if first:
                return [m.Dates(last=first - _DAY)]
    except OverflowError:
        raise mistake(f'"{wanted.values[0]}" is at the end of the calendar.') from None
    raise mistake(f'"{wanted.column}" holds dates: filter it with "during" and a period.')


def _spellings(text: str, wanted: Filter, column: Column | None) -> list[str]:
    if column is None or column.type != "text":
        return [text]
    folded = text.strip().casefold()
    known = [value for value in column.values if value.strip().casefold() == folded]
    if not known and is_fully_indexed(column):
        raise unknown_value(text, wanted.column, column)
    return [text] if text in known or not known else known


def _check_some_value_matches(wanted: Filter, column: Column | None) -> None:
    if column is None or not is_fully_indexed(column):
        return
    for text in wanted.values:
        if not any(text.casefold() in value.casefold() for value in column.values):
            raise unknown_value(text, wanted.column, column)


def _constant(text: str, wanted: Filter, column: Column | None) -> m.Constant:
    if column and column.type == "text":
        return m.Constant(value=text)
    if column and column.type == "boolean":
        if text.lower() not in _BOOLEANS:
            raise mistake(f'"{wanted.column}" is true or false, not "{text}".')
        return m.Constant(value=_BOOLEANS[text.lower()])
    if (value := number(text)) is None:
        raise mistake(f'"{wanted.column}" is a number, and "{text}" is not.')
    return value


def number(text: str) -> m.Constant | None:
    text = text.strip()
    if re.fullmatch(r"-?[0-9]+", text) and abs(int(text)) < 2**63:
        return m.Constant(value=int(text))
    if re.fullmatch(r"-?[0-9]*\.?[0-9]+", text):
        return m.Constant(value=text, type="decimal")
    return None
