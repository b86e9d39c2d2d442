"""A SQLite file as an engine."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Self

from tallytree_sqlgen.engines.engine import Lane, Stamp
from tallytree_sqlgen.engines.files import stamp_of
from tallytree_sqlgen.engines.sqlite.files import connect_read_only, file_errors
from tallytree_sqlgen.engines.sqlite.inspector import SqliteInspector, schema_fingerprint
from tallytree_sqlgen.engines.sqlite.running import Reader, SqliteRun
from tallytree_sqlgen.queries import Query

_CORES = os.cpu_count() or 1


@dataclass(frozen=True)
class SqliteFile:
    path: Path
    kept: Reader | None = field(default=None, compare=False)

    @property
    def location(self) -> str:
        return str(self.path)

    def stamp(self) -> Stamp:
        return stamp_of(self.path, "-wal")

    def fingerprint(self) -> str:
        with file_errors(self.path), closing(connect_read_only(self.path)) as connection:
            return schema_fingerprint(connection)

    @contextmanager
    def inspect(self, stop: Event) -> Iterator[SqliteInspector]:
        with file_errors(self.path), closing(connect_read_only(self.path)) as connection:
            yield SqliteInspector(connection, stop)

    def lanes(self, most: int) -> Sequence[Lane]:
        """SQLite works in this process, where more threads than cores gain nothing."""
        return [self._lane() for _ in range(min(most, _CORES))]

    def run(self, query: Query, max_rows: int, seconds: float) -> SqliteRun:
        return SqliteRun(self.path, query, max_rows, self.kept)

    @contextmanager
    def _lane(self) -> Iterator[Self]:
        with closing(Reader(self.path)) as reader:
            yield replace(self, kept=reader)
