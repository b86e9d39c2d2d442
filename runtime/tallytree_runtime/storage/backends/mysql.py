"""A store on MySQL or MariaDB, which replicas share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

import pymysql
import sqlalchemy as sa
from sqlalchemy.dialects.mysql.base import MySQLTypeCompiler

from tallytree.errors import TallytreeError
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.backends.interface import (
    BUSY_TIMEOUT_SECONDS,
    CONNECT_TIMEOUT_SECONDS,
    busy,
    disk_full,
    lock_number,
    unreachable,
    unusable,
)
from tallytree_runtime.storage.backends.urls import place_of
from tallytree_runtime.storage.migrations import version_table_of

_SESSION = (
    "SET SESSION sql_mode = 'STRICT_ALL_TABLES', default_storage_engine = InnoDB, "
    f"time_zone = '+00:00', innodb_lock_wait_timeout = {BUSY_TIMEOUT_SECONDS}"
)
_MIGRATION_WAIT_SECONDS = 3600
_HOLDS_NAMED_LOCKS = "holds_named_locks"

_DEADLOCK, _LOCK_TIMEOUT, _PACKET_TOO_LARGE = 1213, 1205, 1153
_EXISTS = (1050, 1060, 1061)
_FULL = (1021, 1114)
_OUTAGE = (1040, 1053, 1927, 2002, 2003, 2006, 2013)
_UNUSABLE = (1044, 1045, 1049, 1142, 1146, 1290, _PACKET_TOO_LARGE)


class _Columns(MySQLTypeCompiler):
    """As in SQLite: no 64 KB limit, and text differs by case, accents and trailing spaces."""

    def process(self, type_: sa.types.TypeEngine[Any], **options: Any) -> str:
        if isinstance(options.get("type_expression"), sa.Column):
            if isinstance(type_, sa.String):
                kind = f"VARCHAR({type_.length})" if type_.length else "LONGTEXT"
                rules = "nopad" if getattr(self.dialect, "is_mariadb", False) else "0900"
                return f"{kind} CHARACTER SET utf8mb4 COLLATE utf8mb4_{rules}_bin"
            if isinstance(type_, sa.LargeBinary):
                return "LONGBLOB"
            if isinstance(type_, sa.Float):
                return "DOUBLE"
        return super().process(type_, **options)


class Mysql:
    def __init__(self, url: sa.URL, service: str, connections: int) -> None:
        self.place = place_of(url, service)
        self.writers = max(1, connections // 2)
        self.readers = max(1, connections - self.writers)
        self._service = service
        options = {"connect_timeout": str(CONNECT_TIMEOUT_SECONDS)} | dict(url.query)
        self.engine = sa.create_engine(
            url.set(drivername="mysql+pymysql", query=options | {"charset": "utf8mb4"}),
            connect_args={"init_command": _SESSION},
            isolation_level="READ COMMITTED",
            hide_parameters=True,
            pool_size=self.readers + self.writers,
        )
        self.engine.dialect.type_compiler_instance = _Columns(self.engine.dialect)
        sa.event.listen(self.engine, "reset", _release_named_locks)
        if unknown := sorted(set(url.query) - set(signature(pymysql.Connection).parameters)):
            raise unusable(self.place, f"its URL has the unknown option {unknown[0]!r}")

    def connected(self) -> sa.Connection:
        return self.engine.connect()

    def close(self) -> None:
        self.engine.dispose()

    def begin_read(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        connection.exec_driver_sql("START TRANSACTION")

    def begin_write(self, connection: sa.Connection, owner: Principal | None) -> None:
        # Named locks can't be shared, so the one row that holds the version stands for the store.
        mode = "LOCK IN SHARE MODE" if owner else "FOR UPDATE"
        connection.exec_driver_sql(f"SELECT 1 FROM {version_table_of(self._service)} {mode}").all()
        if owner:
            named_lock(connection, lock_number(self._service, owner.tenant, owner.subject))

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        with self.engine.begin() as connection:
            named_lock(connection, lock_number(self._service, "migration"), _MIGRATION_WAIT_SECONDS)
            sa.event.listen(self.engine, "do_execute", _skip_what_exists)
            try:
                yield connection
            finally:
                sa.event.remove(self.engine, "do_execute", _skip_what_exists)

    def erase_deleted(self) -> None:
        """The server's own purge does that."""

    def is_passing(self, failure: sa.exc.DBAPIError) -> bool:
        return _code(failure) in (_DEADLOCK, *_OUTAGE)

    def explain(self, failure: sa.exc.DBAPIError) -> TallytreeError | None:
        code, detail = _code(failure), str(getattr(failure.orig, "args", [""])[-1]).strip(" .")
        if code in (_DEADLOCK, _LOCK_TIMEOUT):
            return busy(self.place)
        if code in _FULL:
            return disk_full(self.place)
        if code in _OUTAGE:
            return unreachable(self.place, detail)
        if code in _UNUSABLE or failure.statement is None:
            return unusable(self.place, detail)
        return None

    async def listen(self, channel: str, heard: Callable[[str | None], None]) -> None:
        return


def named_lock(connection: sa.Connection, number: int, seconds: int = BUSY_TIMEOUT_SECONDS) -> None:
    """Held until the connection goes back to the pool, which is right after its transaction."""
    connection.info[_HOLDS_NAMED_LOCKS] = True
    name = f"CONCAT(CRC32(DATABASE()), '-tallytree-{number}')"
    if not connection.exec_driver_sql(f"SELECT GET_LOCK({name}, {seconds})").scalar():
        raise busy("the store")


def _skip_what_exists(cursor: Any, statement: str, parameters: Any, _context: object) -> bool:
    """MySQL commits each table as it is made, so a migration that was cut off has left some."""
    try:
        cursor.execute(statement, parameters)
    except pymysql.OperationalError as failure:
        if failure.args[0] not in _EXISTS:
            raise
    return True


def _release_named_locks(connection: Any, record: Any, state: Any) -> None:
    if record and record.info.pop(_HOLDS_NAMED_LOCKS, False) and not state.terminate_only:
        connection.query("DO RELEASE_ALL_LOCKS()")


def _code(failure: sa.exc.DBAPIError) -> object:
    return next(iter(getattr(failure.orig, "args", ())), None)
