"""A MySQL or MariaDB database as an engine."""

import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import pymysql
from pymysql.constants import FIELD_TYPE
from pymysql.converters import conversions
from pymysql.cursors import SSCursor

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
from tallytree_sqlgen.engines.typed.session import CONNECT_SECONDS, AnyRow, Result, Session
from tallytree_sqlgen.engines.urls import ServerUrl, invalid_url
from tallytree_sqlgen.queries import Query

_TYPES: dict[str, TypeMeaning] = {
    **dict.fromkeys(("tinyint", "smallint", "mediumint", "int", "bigint"), ("integer", None)),
    "year": ("integer", None),
    **dict.fromkeys(("float", "double"), ("real", None)),
    "decimal": ("decimal", None),
    "date": ("date", "date"),
    "datetime": ("timestamp", "local"),
    "timestamp": ("timestamp", "zoned"),
    **dict.fromkeys(("tinyblob", "blob", "mediumblob", "longblob"), ("binary", None)),
    **dict.fromkeys(("bit", "binary", "varbinary", "geometry", "point"), ("binary", None)),
    **dict.fromkeys(("linestring", "polygon", "multipolygon", "vector"), ("binary", None)),
}
_SSL_MODES = ("disable", "prefer", "require", "verify-ca", "verify-full")
_OPTIONS = ("sslmode", "ssl_ca", "ssl_cert", "ssl_key", "unix_socket")
_LOGIN_REFUSED = (1044, 1045, 1130, 1698, 1820, 1862, 3118, 4151)
_NO_DATABASE = 1049
_ACCESS_DENIED = (1044, 1045, 1142, 1143, 1227, 1370, 1449)
_INTERRUPTED = (1028, 1317, 1969, 3024)
_READ_ONLY = 1792
_CONNECTION_LOST = (0, 1053, 1927, 2006, 2013)

_OWN = "table_schema = database()"
_TABLES = f"SELECT table_name, table_type FROM information_schema.tables WHERE {_OWN}"
_VIEWS = f"SELECT table_name, view_definition FROM information_schema.views WHERE {_OWN}"
_COLUMNS = f"""
    SELECT table_name, column_name, data_type, column_type, is_nullable = 'YES', collation_name
    FROM information_schema.columns WHERE {_OWN} AND privileges LIKE '%select%'
    ORDER BY ordinal_position
"""
_UNIQUE_KEYS = f"""
    SELECT table_name, index_name, IF(index_name = 'PRIMARY', 'p', 'u'), column_name, NULL, NULL
    FROM information_schema.statistics WHERE {_OWN} AND non_unique = 0
    ORDER BY index_name, seq_in_index
"""
_FOREIGN_KEYS = f"""
    SELECT table_name, constraint_name, 'f', column_name, referenced_table_name,
        referenced_column_name
    FROM information_schema.key_column_usage WHERE {_OWN} AND referenced_table_schema = database()
    ORDER BY constraint_name, ordinal_position
"""


@dataclass(frozen=True)
class Mysql(TypedEngine):
    url: ServerUrl

    @property
    def location(self) -> str:
        return self.url.location

    @contextmanager
    def connect(self, seconds: float) -> Iterator[Session]:
        # The server's own limit comes first, unless the server has gone silent.
        with closing(_connect(self.url, seconds + CONNECT_SECONDS)) as connection:
            yield _MysqlSession(connection, self.url, seconds)


def _connect(url: ServerUrl, patience: float) -> "pymysql.Connection[Any]":
    options = dict(url.options)
    options.pop("charset", None)
    has_certificate = "ssl_ca" in options or "ssl_cert" in options
    mode = options.get("sslmode", "verify-ca" if has_certificate else "prefer")
    if mode not in _SSL_MODES or options.keys() - _OPTIONS:
        raise invalid_url(
            f"MySQL takes the options {', '.join(_OPTIONS)}, and sslmode is one of "
            f"{', '.join(_SSL_MODES)}."
        )
    try:
        return pymysql.Connection(
            host=url.host,
            port=url.port,
            user=url.user,
            password=url.password.encode(),
            database=url.database,
            charset="utf8mb4",
            # A TIME stays the text that it is.
            conv={kind: read for kind, read in conversions.items() if kind != FIELD_TYPE.TIME},
            autocommit=True,
            connect_timeout=CONNECT_SECONDS,
            read_timeout=patience,
            write_timeout=patience,
            unix_socket=options.get("unix_socket"),
            ssl_disabled=mode == "disable",
            ssl=_required_tls(mode, options),
        )
    except (pymysql.Error, OSError, UnicodeError, RuntimeError) as error:
        # The driver's own words name the user, so they are never passed on.
        if _code(error) in _LOGIN_REFUSED:
            raise url.login_refused() from None
        if _code(error) == _NO_DATABASE:
            raise url.no_such_database() from None
        if "SSL" in str(error):
            raise url.unreachable("no secure connection could be agreed") from None
        raise url.unreachable("it did not accept the connection") from None


def _required_tls(mode: str, options: dict[str, str]) -> ssl.SSLContext | None:
    """The driver's own settings check a host's name only against a given authority."""
    if mode in ("disable", "prefer"):
        return None
    context = ssl.create_default_context(cafile=options.get("ssl_ca"))
    # The certificates that MySQL makes for itself fail the strict rules.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.check_hostname = mode == "verify-full"
    if mode == "require":
        context.verify_mode = ssl.CERT_NONE
    if "ssl_cert" in options:
        context.load_cert_chain(options["ssl_cert"], options.get("ssl_key"))
    return context


class _MysqlSession(Session):
    dialect = "mysql"

    def __init__(
        self, connection: "pymysql.Connection[Any]", url: ServerUrl, seconds: float
    ) -> None:
        self._connection = connection
        self._url = url
        self._seconds = seconds
        limit = (
            f"max_statement_time = {seconds:.3f}"
            if "MariaDB" in connection.get_server_info()
            else f"max_execution_time = {max(1, round(seconds * 1000))}"
        )
        self.rows(
            f"SET SESSION {limit}, time_zone = '+00:00', sql_mode = '', sql_auto_is_null = 0,"
            " div_precision_increment = 30, group_concat_max_len = 4000000"
        )
        self.rows("SET SESSION TRANSACTION READ ONLY")
        self._id = int(self.rows("SELECT connection_id()")[0][0])

    def layouts(self) -> Layouts:
        views: dict[str, str] = dict(self.rows(_VIEWS))
        kinds: dict[str, str] = dict(self.rows(_TABLES))
        tables: dict[str, TableLayout] = {}
        for name, column, kind, declared, nullable, collation in self.rows(_COLUMNS):
            if kinds.get(name, "SEQUENCE") == "SEQUENCE":
                continue
            if name not in tables:
                tables[name] = TableLayout(name, name in views, definition=views.get(name, ""))
            tables[name].columns[column] = ColumnLayout(
                column,
                # That is all that a BOOLEAN is. Its values show whether it is used as one.
                "BOOLEAN" if declared == "tinyint(1)" else kind.upper(),
                *_TYPES.get(kind, ("text", None)),
                bool(nullable),
                collation,
            )
        add_keys(tables, self.rows(_UNIQUE_KEYS) + self.rows(_FOREIGN_KEYS))
        return tables

    def estimated_rows(self, table: str) -> int:
        sql = f"SELECT table_rows FROM information_schema.tables WHERE {_OWN} AND table_name = %s"
        return sum(rows or 0 for (rows,) in self.rows(sql, [table]))

    def rows(self, sql: str, values: Sequence[object] | None = None) -> list[AnyRow]:
        with self._errors(), self._connection.cursor() as cursor:
            cursor.execute(sql, values)
            return list(cursor.fetchall())

    @contextmanager
    def stream(self, query: Query, most_rows: int) -> Iterator[Result]:
        self.rows(f"SET SESSION sql_select_limit = {most_rows}")
        self.rows("START TRANSACTION READ ONLY")
        cursor = self._connection.cursor(SSCursor)
        finished = False

        def rows() -> Iterator[AnyRow]:
            nonlocal finished
            yield from iter(cursor.fetchone, None)
            finished = True

        with self._errors():
            cursor.execute(query.sql, dict(query.parameters))
            try:
                yield [column[0] for column in cursor.description or ()], rows()
            finally:
                # Closing a cursor reads the rest of its rows, unless the query has been ended.
                if not finished:
                    self.interrupt()
                with suppress(pymysql.Error, AttributeError):
                    cursor.close()

    def interrupt(self) -> None:
        with (
            suppress(pymysql.Error, TallytreeError),
            closing(_connect(self._url, CONNECT_SECONDS)) as other,
        ):
            other.cursor().execute(f"KILL QUERY {self._id}")

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def as_text(self, value: str) -> str:
        return f"CAST({value} AS CHAR)"

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except pymysql.Error as error:
            code = _code(error)
            if code in _INTERRUPTED:
                raise failures.timed_out(self._seconds) from None
            if code in _CONNECTION_LOST:
                raise self._url.unreachable("the connection was lost") from None
            if code == _READ_ONLY:
                raise failures.refused() from None
            why = "its user may not do that" if code in _ACCESS_DENIED else error.args[-1]
            raise failures.failed(why) from None


def _code(error: Exception) -> int | None:
    return error.args[0] if error.args and isinstance(error.args[0], int) else None
