"""A service's own store: SQLite in WAL mode, through SQLAlchemy Core.

A transaction is a plain function that runs whole in a worker thread. That costs one hop between
threads instead of several for each statement, and a cancelled call never leaves one half done.
"""

import asyncio
import contextvars
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from filelock import FileLock

from tallytree.errors import FailedPrecondition, ResourceExhausted, Unavailable
from tallytree_runtime.storage.migrations import migrate

P = ParamSpec("P")
T = TypeVar("T")

BUSY_TIMEOUT_SECONDS = 15
_READERS = 4


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_TIMEOUT_SECONDS},
            hide_parameters=True,
            pool_size=_READERS + 1,
        )
        sa.event.listen(self._engine, "connect", _configure)
        # SQLite has one writer at a time. A queue serves them in turn; its own retry loop does not.
        self._writer = ThreadPoolExecutor(1, f"{path.stem}-writer")
        self._readers = ThreadPoolExecutor(_READERS, f"{path.stem}-reader")

    async def read(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work(connection, ...)` on one snapshot."""
        return await self._submit(self._readers, "BEGIN", lambda c: work(c, *args, **kwargs))

    async def write(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work(connection, ...)` alone and commit it durably, or roll back if it raises."""
        begin = "BEGIN IMMEDIATE"
        return await self._submit(self._writer, begin, lambda c: work(c, *args, **kwargs))

    async def erase_deleted(self) -> None:
        """Empty the write-ahead log, where deleted text lingers after the file itself is clean."""

        def checkpoint() -> None:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()

        await asyncio.get_running_loop().run_in_executor(self._writer, checkpoint)

    def upgrade(self, service: str, versions: Path) -> None:
        # Two commands may open a new home at once, and switching to WAL does not wait for a lock.
        with FileLock(f"{self.path}.lock"):
            create_private(self.path)
            with self._transaction("BEGIN IMMEDIATE") as connection:
                migrate(connection, service, versions)

    def close(self) -> None:
        self._readers.shutdown()
        self._writer.shutdown()
        self._engine.dispose()

    async def _submit(
        self, threads: ThreadPoolExecutor, begin: str, work: Callable[[sa.Connection], T]
    ) -> T:
        def transact() -> T:
            with self._transaction(begin) as connection:
                return work(connection)

        context = contextvars.copy_context()
        return await asyncio.get_running_loop().run_in_executor(threads, context.run, transact)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.DatabaseError as failure:
            self._explain(getattr(failure.orig, "sqlite_errorcode", 0) & 0xFF, str(failure.orig))
            raise

    def _explain(self, code: int, detail: str) -> None:
        """Raise a clear error for the failures that are the machine's, not ours."""
        match code:
            case sqlite3.SQLITE_BUSY:
                raise Unavailable(
                    "STORE_BUSY",
                    f"Another program has kept {self.path} locked for {BUSY_TIMEOUT_SECONDS} s, "
                    "so nothing was saved. Try again.",
                )
            case sqlite3.SQLITE_FULL:
                raise ResourceExhausted(
                    "DISK_FULL", f"The disk that holds {self.path} is full, so nothing was saved."
                )
            case (
                sqlite3.SQLITE_CANTOPEN
                | sqlite3.SQLITE_CORRUPT
                | sqlite3.SQLITE_IOERR
                | sqlite3.SQLITE_NOTADB
                | sqlite3.SQLITE_READONLY
            ):
                raise FailedPrecondition("STORE_UNUSABLE", f"Can't use {self.path}: {detail}.")


def create_private(path: Path) -> None:
    """Start a SQLite file that only its owner can read. Its journals take the same mode."""
    # It exists already, or SQLite will say what is wrong.
    with suppress(OSError):
        path.touch(mode=0o600, exist_ok=False)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # We begin transactions ourselves, around DDL too.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


@asynccontextmanager
async def open_database(home: Path, service: str, versions: Path) -> AsyncIterator[Database]:
    """Open a service's store, and bring it up to the newest migration in `versions`."""
    database = Database(home / f"{service}.sqlite")
    try:
        await asyncio.to_thread(database.upgrade, service, versions)
        yield database
    finally:
        await asyncio.to_thread(database.close)
