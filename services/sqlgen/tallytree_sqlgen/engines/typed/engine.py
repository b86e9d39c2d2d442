"""The part of an engine that DuckDB, PostgreSQL, MySQL and Trino share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from threading import Event
from typing import ClassVar

from tallytree_sqlgen.engines.engine import Lane, Stamp
from tallytree_sqlgen.engines.typed.cells import to_cell
from tallytree_sqlgen.engines.typed.inspector import STATEMENT_SECONDS, TypedInspector
from tallytree_sqlgen.engines.typed.layouts import fingerprint_of
from tallytree_sqlgen.engines.typed.session import Session
from tallytree_sqlgen.execution.rows import Rows, collect_rows
from tallytree_sqlgen.queries import Query

_SERVER_CATALOG_SECONDS = 300.0


class TypedEngine(ABC):
    # For each statement that reads the catalog.
    statement_seconds: ClassVar[float] = STATEMENT_SECONDS

    @property
    @abstractmethod
    def location(self) -> str: ...

    @abstractmethod
    def connect(self, seconds: float) -> AbstractContextManager[Session]:
        """`seconds` limits each statement."""

    def stamp(self) -> Stamp:
        return Stamp(self.fingerprint(), lifetime=_SERVER_CATALOG_SECONDS)

    def fingerprint(self) -> str:
        with self.connect(self.statement_seconds) as session:
            return fingerprint_of(session.layouts())

    @contextmanager
    def inspect(self, stop: Event) -> Iterator[TypedInspector]:
        with self.connect(self.statement_seconds) as session, session.stopped_by(stop):
            yield TypedInspector(session, stop)

    def lanes(self, most: int) -> Sequence[Lane]:
        return [nullcontext(self)] * most

    def run(self, query: Query, max_rows: int, seconds: float) -> "TypedRun":
        return TypedRun(self, query, max_rows, seconds)


@dataclass(eq=False)
class TypedRun:
    engine: TypedEngine
    query: Query
    max_rows: int
    seconds: float
    _stopped: Event = field(default_factory=Event)

    def fetch(self) -> Rows:
        with (
            self.engine.connect(self.seconds) as session,
            session.stopped_by(self._stopped),
            session.stream(self.query, self.max_rows + 1) as (names, rows),
        ):
            cells = (tuple(map(to_cell, row)) for row in rows)
            # A database may cut long names short.
            return collect_rows(self.query.columns or names, cells, self.max_rows)

    def stop(self) -> None:
        self._stopped.set()
