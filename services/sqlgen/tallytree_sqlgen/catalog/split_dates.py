"""Puts a date together where a table keeps its year, month and day in separate columns."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, count
from typing import Any

from tallytree_sqlgen.catalog.model import Column, Table
from tallytree_sqlgen.catalog.naming import name_words, word_set
from tallytree_sqlgen.catalog.profiles import Inspector

_PART_NAMES = (
    word_set("year yr год 年 年份 年度"),
    word_set("month месяц 月 月份"),
    word_set("day dayofmonth день 日"),
)
_YEARS = range(1000, 2201)
_MOST_DAYS = 100_000


def with_split_date(table: Table, inspector: Inspector) -> Table:
    parts = _part_columns(table)
    if len(parts) < 2:
        return table
    rows = inspector.combinations(table.name, parts, _MOST_DAYS)
    days = _days(rows)
    if len(parts) == 3 and (not days or _are_weekdays(days)):
        parts, rows = parts[:2], [row[:2] for row in rows]
        days = _days(rows)
    if not days:
        return table
    column = Column(
        name=_free_name(table),
        type="date",
        role="time",
        distinct_count=len(days),
        minimum=min(days),
        maximum=max(days),
        time_storage="date",
        has_nulls=any(None in row for row in rows),
        parts=parts,
    )
    if any(_makes_needless(stored, column) for stored in table.columns):
        return table
    return replace(table, columns=(*table.columns, column), time_column=column.name)


def _part_columns(table: Table) -> tuple[str, ...]:
    whole = [c for c in table.columns if c.type == "integer" and not c.has_blanks]
    parts: list[str] = []
    for names in _PART_NAMES:
        named = [column.name for column in whole if "".join(name_words(column.name)) in names]
        if len(named) != 1:
            break
        parts += named
    return tuple(parts)


def _days(rows: Sequence[tuple[Any, ...]]) -> set[date]:
    """Empty unless every complete row is a day of the calendar."""
    try:
        days = {date(*(*row, 1)[:3]) for row in rows if None not in row}
    except (ValueError, TypeError, OverflowError):
        return set()
    return days if all(day.year in _YEARS for day in days) else set()


def _are_weekdays(days: set[date]) -> bool:
    months = {day.replace(day=1) for day in days}
    return len(months) > 2 and {day.day for day in days} == set(range(1, 8))


def _makes_needless(stored: Column, split: Column) -> bool:
    """Whether a stored column has the same dates, and needs no time zone or is more exact."""
    has_day = len(split.parts) == 3
    if stored.role != "time" or (has_day and stored.time_storage not in ("date", "local")):
        return False
    return all(
        isinstance(end, date) and (end if has_day else end.replace(day=1)) == split_end
        for end, split_end in ((stored.minimum, split.minimum), (stored.maximum, split.maximum))
    )


def _free_name(table: Table) -> str:
    taken = {column.name.lower() for column in table.columns}
    names = chain(("date", "calendar_date"), (f"date_{number}" for number in count(2)))
    return next(name for name in names if name not in taken)
