"""One read-only connection to a database that enforces its columns' types."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar

from tallytree_sqlgen.engines.typed.layouts import ColumnLayout, Layouts
from tallytree_sqlgen.queries import Query
from tallytree_sqlgen.quoting import quote

AnyRow = tuple[Any, ...]
Result = tuple[list[str], Iterator[AnyRow]]

CONNECT_SECONDS = 10
ROWS_PER_FETCH = 200
_WATCH_SECONDS = 0.05


class Session(ABC):
    """Its times are in UTC, each statement has a time limit, and it raises only our own errors."""

    dialect: ClassVar[str]
    # What stands for a value in `rows`.
    mark: ClassVar[str] = "%s"

    @abstractmethod
    def layouts(self) -> Layouts: ...

    @abstractmethod
    def estimated_rows(self, table: str) -> int: ...

    @abstractmethod
    def rows(self, sql: str, values: Sequence[object] | None = None) -> list[AnyRow]: ...

    @abstractmethod
    def stream(self, query: Query, most_rows: int) -> AbstractContextManager[Result]:
        """Column names, and rows that are fetched as they are read. Leaving ends the query."""

    @abstractmethod
    def interrupt(self) -> None:
        """Ends the running statement, if there is one. Called from another thread."""

    def quote(self, name: str) -> str:
        return quote(name)

    def as_text(self, value: str) -> str:
        return f"CAST({value} AS TEXT)"

    def column_as_text(self, column: ColumnLayout) -> str:
        return self.as_text(self.quote(column.name))

    def first_bytes(self, value: str, count: int) -> str:
        return f"substr({value}, 1, {count})"

    @contextmanager
    def stopped_by(self, stop: threading.Event) -> Iterator[None]:
        """Keeps interrupting, since an interrupt that comes just before a statement is lost."""
        done = threading.Event()

        def watch() -> None:
            while not done.wait(_WATCH_SECONDS):
                if stop.is_set():
                    self.interrupt()

        watcher = threading.Thread(target=watch, name="query-watcher", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
