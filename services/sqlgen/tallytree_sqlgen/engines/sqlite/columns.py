"""Profiles the columns of one SQLite table, whose declared types promise nothing.

A sample may suggest or refute. Whatever a right answer depends on is then checked on every row.
"""

import math
import sqlite3
from collections import Counter
from dataclasses import replace
from datetime import date
from typing import Any

from tallytree_sqlgen.catalog.model import ColumnType, TimeStorage
from tallytree_sqlgen.catalog.profiles import SAMPLE_ROWS, VALUE_CHARACTERS, Cell, ColumnProfile
from tallytree_sqlgen.quoting import quote

_COLUMNS_PER_SCAN = 200
_FEW_ROWS = 100
_ISO_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*"
_TIME_SHAPES = f"""
    SELECT CASE
            WHEN v IS NULL OR trim(v) = '' THEN 'blank'
            WHEN typeof(v) != 'text' OR v NOT GLOB '{_ISO_DAY}' OR julianday(v) IS NULL THEN 'other'
            WHEN length(rtrim(v)) = 10 THEN 'date'
            WHEN substr(v, 11) GLOB '*[Zz+-]*' THEN 'zoned'
            ELSE 'local'
        END AS shape, count(*), min(substr(v, 1, 10)), max(substr(v, 1, 10))
    FROM (SELECT DISTINCT {{column}} AS v FROM {{table}}) GROUP BY shape
"""


def has_text_affinity(declared: str) -> bool:
    return "INT" not in declared and any(part in declared for part in ("CHAR", "CLOB", "TEXT"))


class ColumnReader:
    def __init__(self, connection: sqlite3.Connection, table: str, most_values: int) -> None:
        self._connection = connection
        self._table = quote(table)
        self._most_values = most_values
        self.row_count: int = self._rows(f"SELECT count(*) FROM {self._table}")[0][0]

    def profiles(self, declared_types: dict[str, str]) -> tuple[ColumnProfile, ...]:
        names = list(declared_types)
        profiles = []
        for start in range(0, len(names), _COLUMNS_PER_SCAN):
            batch = names[start : start + _COLUMNS_PER_SCAN]
            samples = self._samples(batch)
            ranges = self._ranges([n for n in batch if not _is_surely_text(samples[n])])
            with_nulls = self._with_nulls(samples)
            for name in batch:
                profile = self._profile(name, declared_types[name], samples[name], ranges.get(name))
                has_nulls = profile.has_nulls or name in with_nulls
                profiles.append(replace(profile, has_nulls=has_nulls))
        return tuple(profiles)

    def _rows(self, sql: str) -> list[Any]:
        return self._connection.execute(sql).fetchall()

    def _samples(self, names: list[str]) -> dict[str, Counter[Cell]]:
        select = f"SELECT {', '.join(_shortened(quote(n)) for n in names)} FROM {self._table}"
        rows = []
        if self.row_count > SAMPLE_ROWS:
            # Spread over the table, by a prime so as not to fall in step with a pattern in it.
            chosen = (
                f"(_rowid_ % 1000003) * 7919 % 1000003 < {1000003 * SAMPLE_ROWS // self.row_count}"
            )
            try:
                rows = self._rows(f"{select} WHERE {chosen} LIMIT {SAMPLE_ROWS * 2}")
            except sqlite3.OperationalError as error:
                if "_rowid_" not in str(error):
                    raise
        rows = rows or self._rows(f"{select} LIMIT {SAMPLE_ROWS}")
        return {
            name: Counter(row[index] for row in rows if row[index] is not None)
            for index, name in enumerate(names)
        }

    def _ranges(self, names: list[str]) -> dict[str, tuple[Cell | None, Cell | None]]:
        if not names:
            return {}
        ends = ", ".join(f"min({quote(name)}), max({quote(name)})" for name in names)
        row = self._rows(f"SELECT {ends} FROM {self._table}")[0]
        return {name: (row[2 * index], row[2 * index + 1]) for index, name in enumerate(names)}

    def _with_nulls(self, samples: dict[str, Counter[Cell]]) -> set[str]:
        fullest = max(sample.total() for sample in samples.values())
        unsure = [name for name, sample in samples.items() if sample.total() == fullest]
        counts = ", ".join(f"count({quote(name)})" for name in unsure)
        filled = zip(unsure, self._rows(f"SELECT {counts} FROM {self._table}")[0], strict=True)
        return samples.keys() - {name for name, count in filled if count == self.row_count}

    def _profile(
        self,
        name: str,
        declared: str,
        sample: Counter[Cell],
        ends: tuple[Cell | None, Cell | None] | None,
    ) -> ColumnProfile:
        # Text sorts above every number, so one stray text in any row shows as the maximum.
        kind = _type_of(declared, [*sample, *(end for end in ends or () if end is not None)])
        ranked = [value for value, _ in sample.most_common()]
        repeats = any(count > 1 and _is_short(value) for value, count in sample.items())
        profile = ColumnProfile(name, declared, kind, False, len(sample), ())
        # Sorting every picture or document would be slow, and they are no keys.
        bulky = self.row_count > _FEW_ROWS and bool(sample) and not any(map(_is_short, sample))
        if not repeats and not bulky:
            filled, distinct = self._counts(name)
            profile = replace(profile, unique=filled == distinct, distinct_count=distinct)
        if kind == "text":
            if numbers := self._as_numbers_with_blanks(profile, ranked):
                return numbers
            if timed := self._as_time(profile, ranked):
                return timed
            if self.row_count > SAMPLE_ROWS and not bulky:
                others = self._distinct_values(name)
                ranked += others
                many = len(others) > self._most_values
                if repeats:
                    distinct = self._counts(name)[1] if many else len(others)
                    profile = replace(profile, distinct_count=distinct)
        elif ends:
            profile = replace(profile, minimum=_finite(ends[0]), maximum=_finite(ends[1]))
        values = tuple(filter(_is_short, dict.fromkeys(ranked)))
        return replace(profile, values=values[: self._most_values if kind == "text" else 500])

    def _counts(self, name: str) -> tuple[int, int]:
        column = quote(name)
        row = self._rows(f"SELECT count({column}), count(DISTINCT {column}) FROM {self._table}")[0]
        return row[0], row[1]

    def _distinct_values(self, name: str) -> list[Cell]:
        distinct = f"SELECT DISTINCT {quote(name)} AS v FROM {self._table}"
        rows = self._rows(
            f"SELECT {_shortened('v')} FROM ({distinct} LIMIT {self._most_values + 2})"
        )
        return [value for (value,) in rows if value is not None]

    def _as_numbers_with_blanks(
        self, profile: ColumnProfile, sample: list[Cell]
    ) -> ColumnProfile | None:
        numbers = [value for value in sample if not isinstance(value, str) or value.strip(" ")]
        if has_text_affinity(profile.declared_type) or str in map(type, numbers):
            return None
        column = quote(profile.name)
        low, high, fractional = self._rows(
            f"SELECT min({column}), max({column}), max(typeof({column}) = 'real')"
            f" FROM {self._table} WHERE typeof({column}) != 'text' OR trim({column}) != ''"
        )[0]
        if not isinstance(high, int | float):
            return None
        return replace(
            profile,
            type="real" if fractional else _type_of(profile.declared_type, [high]),
            values=tuple(numbers[:500]),
            has_nulls=True,
            has_blanks=True,
            minimum=_finite(low),
            maximum=_finite(high),
        )

    def _as_time(self, profile: ColumnProfile, sample: list[Cell]) -> ColumnProfile | None:
        if not all(str(value)[4:5] == "-" or not str(value).strip() for value in sample):
            return None
        shapes = self._rows(_TIME_SHAPES.format(column=quote(profile.name), table=self._table))
        rows = [row for row in shapes if row[0] != "blank"]
        storage = _storage_of({row[0] for row in rows}, profile.declared_type)
        if storage is None:
            return None
        return replace(
            profile,
            type="date" if storage == "date" else "timestamp",
            time_storage=storage,
            has_nulls=any(row[0] == "blank" for row in shapes),
            distinct_count=sum(row[1] for row in rows),
            minimum=_day(min((row[2] for row in rows), default="")),
            maximum=_day(max((row[3] for row in rows), default="")),
        )


def _storage_of(shapes: set[str], declared: str) -> TimeStorage | None:
    if not shapes:
        if "DATETIME" in declared or "TIMESTAMP" in declared:
            return "local"
        return "date" if "DATE" in declared else None
    if shapes == {"date"}:
        return "date"
    if shapes <= {"date", "local"}:
        return "local"
    # Where only some values have an offset, the zone of the others would be a guess.
    return "zoned" if shapes == {"zoned"} else None


def _type_of(declared: str, values: list[Cell]) -> ColumnType:
    kinds = set(map(type, values))
    if str in kinds:
        return "text"
    if bytes in kinds or (not kinds and "BLOB" in declared):
        return "binary"
    if float in kinds or any(part in declared for part in ("REAL", "FLOA", "DOUB", "DEC", "MONEY")):
        return "real"
    if "NUMERIC" in declared and "," in declared:
        return "real"
    whole = kinds or any(part in declared for part in ("INT", "BOOL", "NUM"))
    return "integer" if whole else "text"


def _shortened(column: str) -> str:
    start = f"substr({column}, 1, {VALUE_CHARACTERS + 1})"
    return f"CASE WHEN typeof({column}) IN ('text', 'blob') THEN {start} ELSE {column} END"


def _is_surely_text(sample: Counter[Cell]) -> bool:
    return any(isinstance(value, str) for value in sample)


def _is_short(value: Cell) -> bool:
    return not isinstance(value, str | bytes) or len(value) <= VALUE_CHARACTERS


def _finite(value: Cell | None) -> float | None:
    return value if isinstance(value, int | float) and math.isfinite(value) else None


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None
