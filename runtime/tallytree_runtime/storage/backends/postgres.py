"""A store on PostgreSQL, which replicas share. Advisory locks make their writes take turns."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psycopg
import sqlalchemy as sa
from psycopg import errors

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
from tallytree_runtime.storage.backends.postgres_text import TextColumns, escape_nul
from tallytree_runtime.storage.backends.urls import place_of

# The URL may say otherwise. Without keepalives, a host that vanished would hang a call for hours.
_DEFAULTS = {
    "connect_timeout": str(CONNECT_TIMEOUT_SECONDS),
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}
# Every query has an index. A plan that was cached while its table was tiny would not use it.
_PLANNING = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
_BEGIN_READ = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_PLANNING}"
# The server ends the session of a replica that freezes while it holds locks.
_BEGIN_WRITE = (
    f"BEGIN ISOLATION LEVEL READ COMMITTED; {_PLANNING}; "
    f"SET LOCAL lock_timeout = '{BUSY_TIMEOUT_SECONDS}s'; "
    f"SET LOCAL idle_in_transaction_session_timeout = '{2 * BUSY_TIMEOUT_SECONDS}s'"
)
# A failure to connect comes without a code.
_REFUSED = re.compile(r"authentication|password|does not exist|pg_hba|permission|invalid|certif")
_UNUSABLE = (
    errors.InsufficientPrivilege,
    errors.InvalidSchemaName,
    errors.ReadOnlySqlTransaction,
    errors.UndefinedTable,
)
_LISTEN_AGAIN_SECONDS = 1


class Postgres:
    def __init__(self, url: sa.URL, service: str, connections: int) -> None:
        self.place = place_of(url, service)
        self.writers = max(1, connections // 2)
        self.readers = max(1, connections - self.writers)
        self._service = service
        options = _DEFAULTS | {"application_name": f"tallytree-{service}"} | dict(url.query)
        self.engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg", query=options | {"client_encoding": "utf8"}),
            # We begin transactions ourselves, to take their locks in the same round trip.
            connect_args={"autocommit": True},
            hide_parameters=True,
            pool_size=self.readers + self.writers,
            use_native_hstore=False,
        )
        self.engine.dialect.type_compiler_instance = TextColumns(self.engine.dialect)
        sa.event.listen(self.engine, "connect", escape_nul)

    def connected(self) -> sa.Connection:
        return self.engine.connect()

    def close(self) -> None:
        self.engine.dispose()

    def begin_read(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql(_BEGIN_READ)

    def begin_write(self, connection: sa.Connection, owner: Principal | None) -> None:
        store = lock_number(self._service)
        locks = f"SELECT pg_advisory_xact_lock({store})"
        if owner:
            user = lock_number(self._service, owner.tenant, owner.subject)
            locks = f"SELECT pg_advisory_xact_lock_shared({store}), pg_advisory_xact_lock({user})"
        connection.exec_driver_sql(f"{_BEGIN_WRITE}; {locks}").close()

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        with self.engine.begin() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
            if encoding != "UTF8":
                raise unusable(
                    self.place, f"its encoding is {encoding}. Create it with ENCODING 'UTF8'"
                )
            # With no time limit, since another replica's migration may be long.
            lock = f"SELECT pg_advisory_xact_lock({lock_number(self._service, 'migration')})"
            connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL READ COMMITTED; {lock}").close()
            yield connection

    def erase_deleted(self) -> None:
        """The server's own vacuum does that."""

    def is_passing(self, failure: sa.exc.DBAPIError) -> bool:
        return isinstance(failure.orig, errors.DeadlockDetected) or _is_outage(failure)

    def explain(self, failure: sa.exc.DBAPIError) -> TallytreeError | None:
        cause = failure.orig
        detail = str(cause).strip().partition("\n")[0].rpartition("failed: ")[2]
        detail = detail.removeprefix("FATAL:").strip(" .")
        if isinstance(cause, errors.LockNotAvailable | errors.DeadlockDetected):
            return busy(self.place)
        if isinstance(cause, errors.DiskFull):
            return disk_full(self.place)
        if _is_outage(failure):
            return unreachable(self.place, detail)
        if isinstance(cause, _UNUSABLE) or failure.statement is None:
            return unusable(self.place, detail)
        return None

    async def listen(self, channel: str, heard: Callable[[str | None], None]) -> None:
        _, options = self.engine.dialect.create_connect_args(self.engine.url)
        while True:
            try:
                connecting = psycopg.AsyncConnection.connect(autocommit=True, **options)
                async with await connecting as connection:
                    await connection.execute(f"LISTEN {channel}".encode())
                    heard(None)
                    async for notice in connection.notifies():
                        heard(notice.payload)
            except psycopg.Error:
                await asyncio.sleep(_LISTEN_AGAIN_SECONDS)


def _is_outage(failure: sa.exc.DBAPIError) -> bool:
    if failure.statement is None and isinstance(failure.orig, psycopg.OperationalError):
        return not _REFUSED.search(str(failure.orig))
    return failure.connection_invalidated
