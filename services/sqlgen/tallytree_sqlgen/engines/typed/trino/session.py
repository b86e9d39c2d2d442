"""Runs statements on Trino, and stops them there."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import requests
from dateutil.relativedelta import relativedelta
from sqlglot import exp
from trino import exceptions
from trino.dbapi import Connection, Cursor

from tallytree.errors import TallytreeError
from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.engines import failures
from tallytree_sqlgen.engines.typed.layouts import ColumnLayout, Layouts
from tallytree_sqlgen.engines.typed.session import AnyRow, Result, Session
from tallytree_sqlgen.engines.typed.trino.columns import COLUMNS, layouts_of
from tallytree_sqlgen.engines.typed.trino.parameters import positional
from tallytree_sqlgen.engines.urls import ServerUrl, invalid_url
from tallytree_sqlgen.queries import Query

_DRIVER_ERRORS = (exceptions.Error, exceptions.HttpError, requests.RequestException, ValueError)
_STOPPED = ("EXCEEDED_TIME_LIMIT", "USER_CANCELED")
_NOT_READY = (
    "SERVER_STARTING_UP",
    "SERVER_SHUTTING_DOWN",
    "NO_NODES_AVAILABLE",
    "QUERY_QUEUE_FULL",
)
_READS = re.compile(r"[\s(]*(SELECT|WITH)\b", re.IGNORECASE)


class TrinoSession(Session):
    dialect = "trino"
    mark = "?"

    def __init__(self, connection: Connection, url: ServerUrl, seconds: float) -> None:
        self._connection = connection
        self._url = url
        self._schema = dict(url.options)["schema"]
        self._seconds = seconds
        self._running: Cursor | None = None
        self._interrupted = False

    def layouts(self) -> Layouts:
        tables = layouts_of(self.rows(COLUMNS, [self._schema] * 2))
        if not tables and (self._schema,) not in self.rows("SHOW SCHEMAS"):
            raise self._url.no_such_database()
        return tables

    def estimated_rows(self, table: str) -> int:
        with suppress(TallytreeError):
            # Only the last row, which sums up the table, has a count.
            return int(self.rows(f"SHOW STATS FOR {self.quote(table)}")[-1][4] or 0)
        return 0

    def rows(self, sql: str, values: Sequence[object] | None = None) -> list[AnyRow]:
        with self._result(sql, values or ()) as (_, rows):
            return list(rows)

    @contextmanager
    def stream(self, query: Query, most_rows: int) -> Iterator[Result]:
        # A read-only transaction would still let a procedure be called.
        if not _READS.match(query.sql):
            raise failures.refused()
        self.rows("START TRANSACTION READ ONLY")
        try:
            with self._result(*positional(query)) as result:
                yield result
        finally:
            with suppress(*_DRIVER_ERRORS):
                self._connection.cursor().execute("ROLLBACK").fetchall()

    def interrupt(self) -> None:
        self._interrupted = True
        self._cancel()

    def as_text(self, value: str) -> str:
        return f"CAST({value} AS VARCHAR)"

    def column_as_text(self, column: ColumnLayout) -> str:
        stored = exp.column(column.name, quoted=True)
        return DIALECTS["trino"].stored_text(stored, column.declared_type).sql("trino")

    @contextmanager
    def _result(self, sql: str, values: Sequence[object]) -> Iterator[Result]:
        try:
            cursor = self._running = self._connection.cursor()
            cursor.execute(sql, list(values))
            names = [column.name for column in cursor.description or ()]
            yield names, (tuple(map(_plain, row)) for row in cursor)
        except _DRIVER_ERRORS as error:
            raise self._translated(error) from None
        finally:
            self._cancel()
        if self._interrupted:
            # A cancelled query may end as if it had no more rows.
            raise failures.timed_out(self._seconds)

    def _cancel(self) -> None:
        with suppress(*_DRIVER_ERRORS):
            if self._running:
                self._running.cancel()  # type: ignore[no-untyped-call]

    def _translated(self, error: Exception) -> TallytreeError:
        """Only a query's own error is passed on: the others may name the user."""
        if self._interrupted:
            return failures.timed_out(self._seconds)
        if isinstance(error, exceptions.TrinoQueryError):
            return self._query_failed(error.error_name or "", error.message)
        if isinstance(error, exceptions.TrinoDataError):
            return failures.failed(error)
        if isinstance(error, exceptions.HttpError) and re.match("error 40[13]", str(error)):
            return self._url.login_refused()
        if isinstance(error, UnicodeError):
            return invalid_url("Trino takes only Latin letters in its names and passwords.")
        if "SSL" in str(error):
            return self._url.unreachable("no secure connection could be agreed")
        if isinstance(error, exceptions.TrinoConnectionError | requests.RequestException):
            return self._url.unreachable("it did not accept the connection, or lost it")
        return self._url.unreachable("it did not answer as Trino does")

    def _query_failed(self, name: str, message: str) -> TallytreeError:
        if name in _STOPPED:
            return failures.timed_out(self._seconds)
        if name in _NOT_READY:
            return self._url.unreachable("it takes no queries at the moment")
        if name == "CATALOG_NOT_FOUND":
            return self._url.no_such_database()
        if name == "READ_ONLY_VIOLATION":
            return failures.refused()
        if "MEMORY" in name:
            return failures.out_of_memory()
        if name == "PERMISSION_DENIED":
            return failures.failed("its user may not do that")
        return failures.failed(re.sub(r"^line \d+:\d+: ", "", message))


def _plain(value: object) -> object:
    if isinstance(value, relativedelta):
        return f"{value.years * 12 + value.months} months"
    return value
