"""Reports a typed database's tables and keys to the catalog, with a bounded amount of work."""

import time
from collections.abc import Sequence
from threading import Event

from tallytree.errors import Cancelled, DeadlineExceeded, InvalidArgument, ResourceExhausted
from tallytree_sqlgen.catalog.model import Relationship
from tallytree_sqlgen.catalog.profiles import SAMPLE_ROWS, Cell, TableProfile, values_per_column
from tallytree_sqlgen.engines.typed.columns import TableReader, comparable
from tallytree_sqlgen.engines.typed.layouts import fingerprint_of
from tallytree_sqlgen.engines.typed.session import AnyRow, Session

STATEMENT_SECONDS = 10.0
# For all the statements that read the whole of a large table.
SCAN_SECONDS = 60.0


class TypedInspector:
    def __init__(self, session: Session, stop: Event, scan_seconds: float = SCAN_SECONDS) -> None:
        self.dialect = session.dialect
        self._session = session
        self._stop = stop
        self._scan_seconds = scan_seconds
        self._layouts = session.layouts()
        self._profiles: dict[str, TableProfile] = {}

    def fingerprint(self) -> str:
        return fingerprint_of(self._layouts)

    def tables(self) -> list[TableProfile]:
        columns = [column for table in self._layouts.values() for column in table.columns.values()]
        most_values = values_per_column(sum(column.type == "text" for column in columns))
        large = []
        for layout in self._layouts.values():
            reader = TableReader(self._session, layout, most_values, self._try)
            if reader.is_small:
                self._profiles[layout.name] = reader.profile(self._try)
            elif reader.is_readable or not layout.is_view:
                large.append(reader)
        # Smallest first, so that the tables that others refer to are known if time runs out.
        for reader in sorted(large, key=lambda reader: reader.row_count):
            profile = reader.profile(self._scan)
            self._profiles[profile.name] = profile
        return list(self._profiles.values())

    def foreign_keys(self, tables: Sequence[TableProfile]) -> list[Relationship]:
        keys = (key for table in tables for key in self._layouts[table.name].foreign_keys)
        return sorted(keys, key=lambda key: key.name)

    def joins_to_one(self, key: Relationship) -> bool:
        table, target = self._layouts[key.table], self._layouts[key.target]
        if key.inferred:
            # Its target is unique, but only by its own rules of comparison.
            start, end = table.columns[key.columns[0]], target.columns[key.target_columns[0]]
            return start.family == end.family
        if target.is_unique(key.target_columns):
            return True
        # MySQL lets a key refer to any indexed column.
        names = [self._session.quote(name) for name in key.target_columns]
        repeats = self._read(
            key.target,
            f"SELECT 1 FROM {self._session.quote(key.target)}"
            f" WHERE {' AND '.join(f'{name} IS NOT NULL' for name in names)}"
            f" GROUP BY {', '.join(names)} HAVING count(*) > 1 LIMIT 1",
        )
        return repeats == []

    def count_present(self, table: str, column: str, values: Sequence[Cell]) -> int:
        session = self._session
        compared = comparable(session, self._layouts[table].columns[column])
        select = f"SELECT count(*) FROM {session.quote(table)} WHERE {compared} IN "
        if session.mark == "%s":
            select = select.replace("%", "%%")
        found = self._try(f"{select}({', '.join([session.mark] * len(values))})", values)
        return int(found[0][0]) if found else 0

    def combinations(self, table: str, columns: Sequence[str], most: int) -> list[AnyRow]:
        quote = self._session.quote
        select = f"SELECT DISTINCT {', '.join(map(quote, columns))} FROM {quote(table)}"
        rows = self._try(f"{select} LIMIT {most + 1}") or []
        return rows if len(rows) <= most else []

    def _read(self, table: str, sql: str) -> list[AnyRow] | None:
        return self._try(sql) if self._profiles[table].row_count <= SAMPLE_ROWS else self._scan(sql)

    def _scan(self, sql: str) -> list[AnyRow] | None:
        if self._scan_seconds <= 0:
            return None
        started = time.monotonic()
        rows = self._try(sql)
        self._scan_seconds -= time.monotonic() - started
        return rows

    def _try(self, sql: str, values: Sequence[Cell] | None = None) -> list[AnyRow] | None:
        """None if the statement fails or takes too long. A lost connection is still an error."""
        try:
            rows = self._session.rows(sql, values)
        except (DeadlineExceeded, InvalidArgument, ResourceExhausted) as error:
            if error.reason == "NOT_A_DATABASE":
                raise
            rows = None
        if self._stop.is_set():
            raise Cancelled("CANCELLED", "The server stopped while it was reading a database.")
        return rows
