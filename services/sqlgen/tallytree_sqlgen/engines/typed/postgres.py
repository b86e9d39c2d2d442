"""A PostgreSQL database as an engine."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.sql import SQL, Identifier, Literal
from psycopg.types.datetime import DateLoader, TimestampLoader, TimestamptzLoader
from psycopg.types.string import TextLoader

from tallytree.errors import TallytreeError
from tallytree_sqlgen.engines import failures
from tallytree_sqlgen.engines.typed.engine import TypedEngine
from tallytree_sqlgen.engines.typed.layouts import (
    ColumnLayout,
    Layouts,
    TableLayout,
    TypeMeaning,
    add_keys,
)
from tallytree_sqlgen.engines.typed.session import (
    CONNECT_SECONDS,
    ROWS_PER_FETCH,
    AnyRow,
    Result,
    Session,
)
from tallytree_sqlgen.engines.urls import ServerUrl, invalid_url
from tallytree_sqlgen.queries import Query

# A transaction keeps a lock on each table that it has read, so a long reading uses many.
_TRANSACTION_SECONDS = 0.25
_TYPES: dict[str, TypeMeaning] = {
    "bool": ("boolean", None),
    **dict.fromkeys(("int2", "int4", "int8"), ("integer", None)),
    **dict.fromkeys(("float4", "float8"), ("real", None)),
    "numeric": ("decimal", None),
    "date": ("date", "date"),
    "timestamp": ("timestamp", "local"),
    "timestamptz": ("timestamp", "zoned"),
    "bytea": ("binary", None),
}
# Settings last only for their transaction, so that none stays behind in a connection pooler.
_BEGIN = SQL("""
    BEGIN READ ONLY; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO';
    SET LOCAL IntervalStyle = 'postgres'; SET LOCAL standard_conforming_strings = on;
    SET LOCAL extra_float_digits = 3; SET LOCAL cursor_tuple_fraction = 1;
    SET LOCAL statement_timeout = {}; SET LOCAL search_path = {}
""")
_OWN = "c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())"
_COLUMNS = f"""
    SELECT c.relname, c.relkind NOT IN ('r', 'p'), a.attname, coalesce(b.typname, t.typname),
        NOT a.attnotnull, CASE WHEN t.typcategory = 'S' THEN concat(
            nullif(t.typname = 'citext', false),
            (SELECT collname FROM pg_collation WHERE oid = a.attcollation)
        ) END,
        CASE WHEN c.relkind = 'v' AND a.attnum = 1 THEN md5(pg_get_viewdef(c.oid)) END
    FROM pg_class c
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_type b ON b.oid = t.typbasetype
    WHERE {_OWN} AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
        AND has_column_privilege(c.oid, a.attnum, 'SELECT')
    ORDER BY c.relname, a.attnum
"""
# A table's index does not cover the rows of the tables that inherit from it.
_UNIQUE_KEYS = f"""
    SELECT c.relname, i.indexrelid, CASE WHEN i.indisprimary THEN 'p' ELSE 'u' END,
        (SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum = k.number), NULL, NULL
    FROM pg_class c JOIN pg_index i ON i.indrelid = c.oid,
        unnest(i.indkey::int2[]) WITH ORDINALITY AS k(number, place)
    WHERE {_OWN} AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
        AND k.place <= i.indnkeyatts AND NOT (c.relkind = 'r' AND c.relhassubclass)
    ORDER BY 1, 2, k.place
"""
_FOREIGN_KEYS = f"""
    SELECT c.relname, f.conname, 'f',
        (SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum = k.own), t.relname,
        (SELECT attname FROM pg_attribute WHERE attrelid = t.oid AND attnum = k.other)
    FROM pg_class c JOIN pg_constraint f ON f.conrelid = c.oid AND f.contype = 'f'
    JOIN pg_class t ON t.oid = f.confrelid AND t.relnamespace = c.relnamespace,
        unnest(f.conkey, f.confkey) WITH ORDINALITY AS k(own, other, place)
    WHERE {_OWN} ORDER BY 1, 2, k.place
"""


@dataclass(frozen=True)
class Postgres(TypedEngine):
    url: ServerUrl
    # Whether it may sign in with this machine's PG* variables, password file and certificates.
    borrows_credentials: bool

    @property
    def location(self) -> str:
        return self.url.location

    @contextmanager
    def connect(self, seconds: float) -> Iterator[Session]:
        try:
            connection = psycopg.connect(
                psycopg.conninfo.make_conninfo(**self._parameters()),
                autocommit=True,
                prepare_threshold=None,
            )
        except psycopg.ProgrammingError:
            raise invalid_url("PostgreSQL does not know one of its options.") from None
        except (psycopg.Error, UnicodeError) as error:
            raise self._not_connected(str(error)) from None
        with closing(connection):
            yield _PostgresSession(connection, self.url, seconds)

    def _parameters(self) -> dict[str, Any]:
        url = self.url
        given = {"host": url.host, "port": url.port, "user": url.user, "password": url.password}
        parameters = {"connect_timeout": CONNECT_SECONDS, "application_name": "tallytree"}
        parameters |= {name: value for name, value in given.items() if value}
        parameters |= {"dbname": url.database, **dict(url.options), "client_encoding": "utf8"}
        parameters.pop("schema", None)
        if self.borrows_credentials:
            return parameters
        # An empty value, unlike a missing one, is not looked up in the environment.
        return parameters | {
            "password": url.password,
            "passfile": f"{os.devnull}/none",
            "hostaddr": "",
            "options": "",
            "sslcertmode": "disable",
            "gssencmode": "disable",
            "require_auth": "none,password,md5,scram-sha-256",
        }

    def _not_connected(self, why: str) -> TallytreeError:
        """The driver's own words name the user, so they are never passed on."""
        if re.search('database ".*" does not exist', why):
            return self.url.no_such_database()
        if re.search('password|authentication|role "|pg_hba|permission denied', why):
            return self.url.login_refused()
        if re.search("SSL|certificate", why):
            return self.url.unreachable("no secure connection could be agreed")
        if re.search(r"invalid \w+ value", why):
            return invalid_url("PostgreSQL does not know the value of one of its options.")
        return self.url.unreachable("it did not accept the connection")


class _PostgresSession(Session):
    dialect = "postgres"

    def __init__(
        self, connection: psycopg.Connection[AnyRow], url: ServerUrl, seconds: float
    ) -> None:
        self._connection = connection
        self._url = url
        self._seconds = seconds
        self._began = 0.0
        # As Python values these would lose digits, or take a month for 30 days.
        for name in ("json", "jsonb", "interval", "time", "timetz"):
            connection.adapters.register_loader(name, TextLoader)
        for name, loader in _TIME_LOADERS.items():
            connection.adapters.register_loader(name, loader)
        with self._errors():
            self._schema = dict(url.options).get("schema") or self._default_schema()

    def layouts(self) -> Layouts:
        tables: dict[str, TableLayout] = {}
        for name, is_view, column, kind, nullable, collation, view in self.rows(_COLUMNS):
            if name not in tables:
                tables[name] = TableLayout(name, is_view, definition=view or "")
            tables[name].columns[column] = ColumnLayout(
                column, kind.upper(), *_TYPES.get(kind, ("text", None)), nullable, collation
            )
        add_keys(tables, self.rows(_UNIQUE_KEYS) + self.rows(_FOREIGN_KEYS))
        return tables

    def estimated_rows(self, table: str) -> int:
        sql = f"SELECT reltuples FROM pg_class c WHERE {_OWN} AND c.relname = %s"
        return sum(int(rows) for (rows,) in self.rows(sql, [table]))

    def rows(self, sql: str, values: Sequence[object] | None = None) -> list[AnyRow]:
        with self._errors():
            self._begin()
            return self._connection.execute(sql, values).fetchall()

    @contextmanager
    def stream(self, query: Query, most_rows: int) -> Iterator[Result]:
        # A cursor can be declared only for one statement that reads.
        with self._errors(), self._connection.cursor("result") as cursor:
            self._begin()
            cursor.execute(query.sql, dict(query.parameters))
            names = [column.name for column in cursor.description or ()]
            size = min(ROWS_PER_FETCH, most_rows)
            yield names, chain.from_iterable(iter(lambda: cursor.fetchmany(size), []))

    def interrupt(self) -> None:
        with suppress(psycopg.Error):
            self._connection.cancel_safe(timeout=CONNECT_SECONDS)

    def _default_schema(self) -> str:
        return self._connection.execute("SELECT current_schema()").fetchall()[0][0] or "public"

    def _begin(self) -> None:
        status = self._connection.info.transaction_status
        is_young = time.monotonic() - self._began < _TRANSACTION_SECONDS
        if status == psycopg.pq.TransactionStatus.INTRANS and is_young:
            return
        if status != psycopg.pq.TransactionStatus.IDLE:
            self._connection.execute("ROLLBACK")
        milliseconds = Literal(min(max(1, round(self._seconds * 1000)), 2**31 - 1))
        self._connection.execute(_BEGIN.format(milliseconds, Identifier(self._schema)))
        self._began = time.monotonic()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except psycopg.errors.QueryCanceled:
            raise failures.timed_out(self._seconds) from None
        except psycopg.errors.ReadOnlySqlTransaction:
            raise failures.refused() from None
        except psycopg.errors.OutOfMemory:
            raise failures.out_of_memory() from None
        except psycopg.Error as error:
            if self._connection.broken:
                raise self._url.unreachable("the connection was lost") from None
            raise failures.failed(error.diag.message_primary or error) from None


def _or_text(loader: type[Any]) -> type[Any]:
    """For times that Python has no value for, such as infinity."""

    class Lenient(loader):  # type: ignore[misc]
        def load(self, data: Buffer) -> object:
            try:
                return super().load(data)
            except psycopg.DataError:
                return bytes(data).decode()

    return Lenient


_TIME_LOADERS = {
    "date": _or_text(DateLoader),
    "timestamp": _or_text(TimestampLoader),
    "timestamptz": _or_text(TimestamptzLoader),
}
