"""A store in a file of the home: SQLite in WAL mode, with each commit synced."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from tallytree.errors import TallytreeError
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.backends.interface import (
    BUSY_TIMEOUT_SECONDS,
    busy,
    disk_full,
    unusable,
)
from tallytree_runtime.storage.prepared import on_sqlite

_ERASE_WAIT_MS = 2000


class Sqlite:
    readers = 4
    # SQLite has one writer at a time. A queue serves them in turn; its own retry loop does not.
    writers = 1

    def __init__(self, path: Path) -> None:
        self.place = str(path)
        self.engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_TIMEOUT_SECONDS},
            hide_parameters=True,
            pool_size=self.readers + self.writers,
        )
        sa.event.listen(self.engine, "connect", _configure)
        self._kept: dict[int, sa.Connection] = {}

    @contextmanager
    def connected(self) -> Iterator[sa.Connection]:
        """Each thread keeps its own: a turn through the pool costs as much as a transaction."""
        thread = threading.get_ident()
        connection = self._kept.pop(thread, None) or self.engine.connect()
        try:
            yield connection
        except BaseException:
            connection.close()  # The pool rolls it back, whatever state a failed commit left.
            raise
        self._kept[thread] = connection

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].close()
        self.engine.dispose()

    def begin_read(self, connection: sa.Connection) -> None:
        _begin(connection, "BEGIN")

    def begin_write(self, connection: sa.Connection, owner: Principal | None) -> None:
        _begin(connection, "BEGIN IMMEDIATE")

    def impatient_connection(self) -> sa.Connection:
        """One of the caller's own, which fails at once where another would wait for a lock."""
        connection = self.engine.connect()
        connection.detach()
        on_sqlite(connection, "PRAGMA busy_timeout=0")
        return connection

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        # Two commands may open a new home at once, and switching to WAL does not wait for a lock.
        with FileLock(f"{self.place}.lock"):
            _create_private(Path(self.place))
            with self.engine.begin() as connection:
                self.begin_write(connection, None)
                yield connection

    def erase_deleted(self) -> None:
        """Empty the write-ahead log, where deleted text lingers after the file itself is clean."""
        with self.engine.connect() as connection:
            # It keeps writers out while it waits for readers, and a backup reads for a long time.
            connection.exec_driver_sql(f"PRAGMA busy_timeout={_ERASE_WAIT_MS}").close()
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()
            finally:
                usual = f"PRAGMA busy_timeout={BUSY_TIMEOUT_SECONDS * 1000}"
                connection.exec_driver_sql(usual).close()

    def is_passing(self, failure: sa.exc.DBAPIError) -> bool:
        return False

    def explain(self, failure: sa.exc.DBAPIError) -> TallytreeError | None:
        match getattr(failure.orig, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY:
                return busy(self.place)
            case sqlite3.SQLITE_FULL:
                return disk_full(self.place)
            case (
                sqlite3.SQLITE_CANTOPEN
                | sqlite3.SQLITE_CORRUPT
                | sqlite3.SQLITE_IOERR
                | sqlite3.SQLITE_NOTADB
                | sqlite3.SQLITE_READONLY
            ):
                return unusable(self.place, str(failure.orig))
        return None

    async def listen(self, channel: str, heard: Callable[[str | None], None]) -> None:
        return


def _begin(connection: sa.Connection, statement: str) -> None:
    if not connection.in_transaction():
        connection.begin()
    on_sqlite(connection, statement)


def _create_private(path: Path) -> None:
    """Start a SQLite file that only its owner can read. Its journals take the same mode."""
    # It exists already, or SQLite will say what is wrong.
    with suppress(OSError):
        path.touch(mode=0o600, exist_ok=False)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # We begin transactions ourselves, around DDL too.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
