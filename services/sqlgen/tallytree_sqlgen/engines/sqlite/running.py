"""Runs one query on a SQLite file, behind a second wall in case the guard let something by."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from tallytree.errors import ResourceExhausted, TallytreeError
from tallytree_sqlgen.engines import failures
from tallytree_sqlgen.engines.sqlite.files import connect_read_only, error_code, file_errors
from tallytree_sqlgen.execution.rows import Rows, collect_rows
from tallytree_sqlgen.queries import Query

MAX_VALUE_BYTES = 4_000_000
# Each check waits its turn for the interpreter, so they are rare; an interrupt is what is quick.
_STEPS_PER_CHECK = 1_000_000
_SYSTEM_FUNCTIONS = {"load_extension", "fts3_tokenizer", "readfile", "writefile", "edit"}


class Reader:
    """One thread's connection, behind the wall. The first query opens it, and reports a failure."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None

    def connection(self) -> sqlite3.Connection:
        if self._connection is None:
            connection = connect_read_only(self._path)
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            connection.set_authorizer(_authorize)
            self._connection = connection
        return self._connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()


class SqliteRun:
    """`fetch` blocks its thread, and `stop` ends it from another."""

    def __init__(self, path: Path, query: Query, max_rows: int, kept: Reader | None = None) -> None:
        self._path = path
        self._kept = kept
        self._query = query
        self._max_rows = max_rows
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def fetch(self) -> Rows:
        with file_errors(self._path), self._connected() as connection:
            try:
                return self._read(connection)
            except sqlite3.Error as error:
                raise _query_error(error) or error from None

    def stop(self) -> None:
        self._stopped.set()
        with self._lock:
            if self._connection:
                self._connection.interrupt()

    def _read(self, connection: sqlite3.Connection) -> Rows:
        with closing(connection.execute(self._query.sql, self._query.parameters)) as cursor:
            names = [column[0] for column in cursor.description or ()]
            return collect_rows(names, cursor, self._max_rows)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with nullcontext(self._kept) if self._kept else closing(Reader(self._path)) as reader:
            connection = reader.connection()
            # An interrupt that comes before the statement has started is lost. This is not.
            connection.set_progress_handler(self._stopped.is_set, _STEPS_PER_CHECK)
            self._connection = connection
            try:
                yield connection
            finally:
                with self._lock:
                    self._connection = None


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    match action:
        case sqlite3.SQLITE_SELECT | sqlite3.SQLITE_RECURSIVE:
            allowed = True
        case sqlite3.SQLITE_READ:
            allowed = not (first or "").lower().startswith("sqlite_")
        case sqlite3.SQLITE_FUNCTION:
            allowed = (second or "").lower() not in _SYSTEM_FUNCTIONS
        case _:
            allowed = False
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _query_error(error: sqlite3.Error) -> TallytreeError | None:
    """None where the file is at fault, and not the query."""
    code = error_code(error)
    several = isinstance(error, sqlite3.ProgrammingError) and "one statement" in str(error)
    if code == sqlite3.SQLITE_AUTH or "not authorized" in str(error) or several:
        return failures.refused()
    if code == sqlite3.SQLITE_TOOBIG:
        return ResourceExhausted(
            "VALUE_TOO_LARGE",
            f"The query met a value of over {MAX_VALUE_BYTES // 10**6} MB. Leave its column out.",
        )
    if code == sqlite3.SQLITE_FULL:
        return ResourceExhausted(
            "DISK_FULL", "The disk filled up while the query was sorting. Narrow it with a filter."
        )
    if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_MISMATCH):
        return failures.failed(error)
    return None
