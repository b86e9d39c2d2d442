"""Profiles the columns of one table of a typed database.

Where a table can't be read whole in time, nothing is claimed that a sample can't prove: a column is
unique only if declared so, may have nulls unless declared not to, and has no known range of times.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from tallytree_sqlgen.catalog.profiles import (
    SAMPLE_ROWS,
    VALUE_CHARACTERS,
    ColumnProfile,
    TableProfile,
)
from tallytree_sqlgen.engines.typed.layouts import ColumnLayout, TableLayout
from tallytree_sqlgen.engines.typed.session import AnyRow, Session

# Gives None for a statement that could not be run.
Read = Callable[[str], list[AnyRow] | None]

_COLUMNS_PER_SCAN = 200
_OTHER_VALUES = 500
_RANGED = ("integer", "real", "decimal", "date", "timestamp")


def comparable(session: Session, column: ColumnLayout) -> str:
    needs_cast = column.type == "text" and column.collation is None
    return session.column_as_text(column) if needs_cast else session.quote(column.name)


class TableReader:
    def __init__(self, session: Session, layout: TableLayout, most_values: int, read: Read) -> None:
        self._session = session
        self._layout = layout
        self._table = session.quote(layout.name)
        self._most_values = most_values
        shortened = ", ".join(map(self._shortened, layout.columns.values()))
        rows = read(f"SELECT {shortened} FROM {self._table} LIMIT {SAMPLE_ROWS + 1}")
        self.is_readable = rows is not None
        self.is_small = rows is not None and len(rows) <= SAMPLE_ROWS
        self.row_count = len(rows or ())
        if not self.is_small:
            self.row_count = max(self.row_count, session.estimated_rows(layout.name))
        self._sampled = {
            name: self._from_sample(column, [row[index] for row in rows or ()])
            for index, (name, column) in enumerate(layout.columns.items())
        }

    def profile(self, scan: Read) -> TableProfile:
        columns = list(self._sampled.values())
        if self.is_small:
            columns = self._confirm_unique(columns, scan)
        else:
            columns = self._complete(columns, scan if self.is_readable else lambda _: None)
        layout = self._layout
        return TableProfile(
            layout.name, tuple(columns), self.row_count, layout.primary_key, layout.is_view
        )

    def _shortened(self, column: ColumnLayout) -> str:
        name = self._session.quote(column.name)
        if column.type == "text":
            return f"substr({self._session.column_as_text(column)}, 1, {VALUE_CHARACTERS + 1})"
        if column.type == "binary":
            return self._session.first_bytes(name, VALUE_CHARACTERS + 1)
        return name

    def _comparable(self, column: ColumnProfile) -> str:
        return comparable(self._session, self._layout.columns[column.name])

    def _from_sample(self, column: ColumnLayout, cells: list[Any]) -> ColumnProfile:
        """Its `unique` says only that the sample has no repeats."""
        counts = Counter(cell for cell in cells if cell is not None)
        ends = [_end(cell) for cell in counts] if column.type in _RANGED else []
        known: list[Any] = [end for end in ends if end is not None]
        ranked = [] if column.time_storage else [value for value, _ in counts.most_common()]
        return ColumnProfile(
            name=column.name,
            declared_type=column.declared_type,
            type=column.type,
            unique=counts.total() == len(counts),
            distinct_count=len(counts),
            values=self._indexed(column.type, ranked),
            has_nulls=None in cells,
            minimum=min(known, default=None),
            maximum=max(known, default=None),
            time_storage=column.time_storage,
        )

    def _indexed(self, kind: str, ranked: list[Any]) -> tuple[Any, ...]:
        if kind in ("text", "binary"):
            ranked = [value for value in ranked if len(value) <= VALUE_CHARACTERS]
        else:
            ranked = [end for end in map(_end, ranked[:_OTHER_VALUES]) if end is not None]
        return tuple(ranked[: self._most_values if kind == "text" else _OTHER_VALUES])

    def _confirm_unique(self, columns: list[ColumnProfile], read: Read) -> list[ColumnProfile]:
        """The database may count as equal what Python does not, such as 'a' and 'A'."""
        unsure = [c for c in columns if c.unique and c.type == "text" and c.distinct_count > 1]
        unsure = [column for column in unsure if not self._layout.is_unique([column.name])]
        tests = (f"count({v}) = count(DISTINCT {v})" for v in map(self._comparable, unsure))
        found = read(f"SELECT {', '.join(tests)} FROM {self._table}") if unsure else None
        unique = {c.name: bool(found and found[0][index]) for index, c in enumerate(unsure)}
        return [replace(c, unique=unique.get(c.name, c.unique)) for c in columns]

    def _complete(self, columns: list[ColumnProfile], scan: Read) -> list[ColumnProfile]:
        completed: list[ColumnProfile] = []
        for start in range(0, len(columns), _COLUMNS_PER_SCAN):
            batch = columns[start : start + _COLUMNS_PER_SCAN]
            totals = ", ".join(map(self._totals, batch))
            found = scan(f"SELECT count(*), {totals} FROM {self._table}")
            if not found:
                completed += map(self._unproven, batch)
                continue
            self.row_count, *facts = found[0]
            for index, column in enumerate(batch):
                filled, low, high = facts[3 * index : 3 * index + 3]
                has_nulls = filled < self.row_count
                column = replace(column, has_nulls=has_nulls, minimum=_end(low), maximum=_end(high))
                completed.append(self._with_all_values(column, filled, scan))
        return completed

    def _totals(self, column: ColumnProfile) -> str:
        name = self._session.quote(column.name)
        ends = f"min({name}), max({name})" if column.type in _RANGED else "NULL, NULL"
        return f"count({name}), {ends}"

    def _unproven(self, column: ColumnProfile) -> ColumnProfile:
        if column.time_storage:
            column = replace(column, minimum=None, maximum=None)
        unique = self._layout.is_unique([column.name])
        return replace(column, unique=unique, has_nulls=self._layout.columns[column.name].nullable)

    def _with_all_values(self, column: ColumnProfile, filled: int, scan: Read) -> ColumnProfile:
        if self._layout.is_unique([column.name]):
            return replace(column, unique=True, distinct_count=filled)
        # Sorting every picture or document would be slow, and they are no keys.
        if column.type in ("text", "binary") and column.distinct_count and not column.values:
            return replace(column, unique=False)
        if column.type == "text" and (not column.unique or not column.values):
            column, is_whole = self._with_frequent_values(column, scan)
            if is_whole:
                return replace(column, unique=column.distinct_count == filled)
        elif not column.unique and not column.time_storage:
            return column
        found = scan(f"SELECT count(DISTINCT {self._comparable(column)}) FROM {self._table}")
        if not found:
            return replace(column, unique=False)
        return replace(column, unique=found[0][0] == filled, distinct_count=found[0][0])

    def _with_frequent_values(
        self, column: ColumnProfile, scan: Read
    ) -> tuple[ColumnProfile, bool]:
        """Also says whether those are all of its values."""
        value = self._comparable(column)
        rows = scan(
            f"SELECT substr({self._session.as_text('v')}, 1, {VALUE_CHARACTERS + 1})"
            f" FROM (SELECT {value} AS v FROM {self._table}) AS cells WHERE v IS NOT NULL"
            f" GROUP BY v ORDER BY count(*) DESC, 1 LIMIT {self._most_values + 1}"
        )
        if rows is None:
            return column, False
        values = self._indexed("text", [text for (text,) in rows])
        is_whole = len(rows) <= self._most_values
        return replace(column, values=values, distinct_count=len(rows)), is_whole


def _end(value: object) -> float | date | None:
    """A number or a day. Drivers give infinite and zero dates as text or as the extreme dates."""
    match value:
        case date() if value.year in (date.min.year, date.max.year):
            return None
        case datetime():
            return (value.astimezone(UTC) if value.tzinfo else value).date()
        case int() | date():
            return value
        case float() | Decimal() if not math.isfinite(value):
            return None
        case float():
            return value
        case Decimal():
            return int(value) if value == int(value) else float(value)
    return None
