"""Reports a SQLite database's tables and keys to the catalog."""

import hashlib
import json
import math
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from threading import Event
from typing import Any

from tallytree_sqlgen.catalog.model import Relationship
from tallytree_sqlgen.catalog.profiles import Cell, ColumnProfile, TableProfile, values_per_column
from tallytree_sqlgen.engines.sqlite.columns import ColumnReader, has_text_affinity
from tallytree_sqlgen.engines.sqlite.files import error_code
from tallytree_sqlgen.quoting import quote

# A view may never end.
VIEW_SECONDS = 10.0
_UNREADABLE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_TOOBIG)


def schema_fingerprint(connection: sqlite3.Connection) -> str:
    definitions = connection.execute(
        "SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view')"
        " AND substr(name, 1, 7) != 'sqlite_' ORDER BY name"
    ).fetchall()
    return hashlib.sha256(json.dumps(definitions).encode()).hexdigest()[:32]


class SqliteInspector:
    dialect = "sqlite"

    def __init__(
        self, connection: sqlite3.Connection, stop: Event, view_seconds: float = VIEW_SECONDS
    ) -> None:
        self._connection = connection
        self._view_seconds = view_seconds
        self._stop = stop
        self._deadline = math.inf
        connection.set_progress_handler(self._should_stop, 1_000_000)
        self._profiles: dict[tuple[str, str], ColumnProfile] = {}
        # Taken first: if the schema changes during the reading, the catalog then counts as stale.
        self._fingerprint = schema_fingerprint(connection)

    def fingerprint(self) -> str:
        return self._fingerprint

    def tables(self) -> list[TableProfile]:
        layouts = {}
        for name, is_view in self._table_names():
            with self._skipping_unreadable(is_view):
                layouts[name, is_view] = self._rows(f"PRAGMA table_xinfo({quote(name)})")
        declared = [row[2].upper() for layout in layouts.values() for row in layout]
        most_values = values_per_column(sum(not d or has_text_affinity(d) for d in declared))
        tables = []
        for (name, is_view), layout in layouts.items():
            with self._skipping_unreadable(is_view):
                reader = ColumnReader(self._connection, name, most_values)
                columns = reader.profiles({row[1]: row[2].upper() for row in layout})
                key = tuple(row[1] for row in sorted(layout, key=lambda row: row[5]) if row[5])
                tables.append(TableProfile(name, columns, reader.row_count, key, is_view))
                self._profiles.update({(name, column.name): column for column in columns})
        return tables

    def foreign_keys(self, tables: Sequence[TableProfile]) -> list[Relationship]:
        by_name = {_folded(table.name): table for table in tables}
        keys = []
        for table in tables:
            rows = sorted(self._rows(f"PRAGMA foreign_key_list({quote(table.name)})"))
            for _, group in groupby(rows, key=lambda row: row[0]):
                _, _, targets, starts, ends, *_ = zip(*group, strict=True)
                if target := by_name.get(_folded(targets[0])):
                    columns = _spelt_as_in(table, starts)
                    referred = _spelt_as_in(target, ends) if all(ends) else target.primary_key
                    if len(columns) == len(referred) == len(starts):
                        keys.append(Relationship(table.name, columns, target.name, referred))
        return sorted(keys, key=lambda key: key.name)

    def joins_to_one(self, key: Relationship) -> bool:
        starts = [self._profiles[key.table, name] for name in key.columns]
        ends = [self._profiles[key.target, name] for name in key.target_columns]
        if any(end.unique and end.type != "text" for end in ends):
            return True
        # A join compares by the referring column's rules, by which '01' may be '1', or 'a' be 'A'.
        compared = ", ".join(
            self._as_compared(key.table, start, end)
            for start, end in zip(starts, ends, strict=True)
        )
        filled = " AND ".join(f"{quote(end.name)} IS NOT NULL" for end in ends)
        return not self._rows(
            f"SELECT 1 FROM {quote(key.target)} WHERE {filled}"
            f" GROUP BY {compared} HAVING count(*) > 1 LIMIT 1"
        )

    def count_present(self, table: str, column: str, values: Sequence[Cell]) -> int:
        marks = ", ".join("?" * len(values))
        sql = f"SELECT count(*) FROM {quote(table)} WHERE {quote(column)} IN ({marks})"
        return int(self._connection.execute(sql, values).fetchone()[0])

    def combinations(self, table: str, columns: Sequence[str], most: int) -> list[tuple[Any, ...]]:
        listed = ", ".join(map(quote, columns))
        rows = self._rows(f"SELECT DISTINCT {listed} FROM {quote(table)} LIMIT {most + 1}")
        return rows if len(rows) <= most else []

    def _as_compared(self, table: str, start: ColumnProfile, end: ColumnProfile) -> str:
        column = quote(end.name)
        if end.type != "text":
            return column
        if start.type in ("integer", "real"):
            is_number = f"{column} = CAST({column} AS NUMERIC)"
            return f"CASE WHEN {is_number} THEN {column} + 0 ELSE {column} END"
        # A union takes its collation from the first column, and so shows whether it ignores case.
        spellings = self._rows(
            f"SELECT {quote(start.name)} FROM {quote(table)} WHERE 0"
            " UNION SELECT 'a' UNION SELECT 'A'"
        )
        return f"{column} COLLATE NOCASE" if len(spellings) == 1 else column

    def _rows(self, sql: str) -> list[Any]:
        return self._connection.execute(sql).fetchall()

    def _table_names(self) -> list[tuple[str, bool]]:
        """Leaves out SQLite's own tables, virtual tables and the tables that store those."""
        rows = self._rows(
            "SELECT name, type = 'view', rootpage FROM sqlite_master"
            " WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_'"
        )
        shadows = {row[1] for row in self._rows("PRAGMA table_list") if row[2] == "shadow"}
        return [
            (name, bool(is_view))
            for name, is_view, root_page in rows
            if (is_view or root_page) and name not in shadows
        ]

    @contextmanager
    def _skipping_unreadable(self, is_view: bool) -> Iterator[None]:
        """Such as a view of a dropped table, or a table that needs its own program's functions."""
        if is_view:
            self._deadline = time.monotonic() + self._view_seconds
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error_code(error) not in _UNREADABLE or self._stop.is_set():
                raise
        finally:
            self._deadline = math.inf

    def _should_stop(self) -> bool:
        return self._stop.is_set() or time.monotonic() > self._deadline


def _folded(name: str) -> bytes:
    """SQLite ignores the case of ASCII letters only."""
    return name.encode().lower()


def _spelt_as_in(table: TableProfile, names: Iterable[str]) -> tuple[str, ...]:
    spellings = {_folded(column.name): column.name for column in table.columns}
    return tuple(spellings[_folded(name)] for name in names if _folded(name) in spellings)
