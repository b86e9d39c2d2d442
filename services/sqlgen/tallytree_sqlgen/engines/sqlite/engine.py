"""A SQLite file as an engine."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Self

from tallytree_sqlgen.engines.engine import Stamp
from tallytree_sqlgen.engines.files import stamp_of
from tallytree_sqlgen.engines.sqlite.files import connect_read_only, file_errors
from tallytree_sqlgen.engines.sqlite.inspector import SqliteInspector, schema_fingerprint
from tallytree_sqlgen.engines.sqlite.running import SqliteRun
from tallytree_sqlgen.queries import Query


@dataclass(frozen=True)
class SqliteFile:
    path: Path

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

    def together(self, queries: int) -> Self:
        return self

    def run(self, query: Query, max_rows: int, seconds: float) -> SqliteRun:
        return SqliteRun(self.path, query, max_rows)
