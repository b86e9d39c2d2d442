"""A service's own store, through SQLAlchemy Core: a SQLite file, or tables on a server.

A transaction is a plain function that runs whole in a worker thread. That costs one hop between
threads instead of several for each statement, and a cancelled call never leaves one half done.
After a deadlock or a lost connection the function runs again, so it must change only the store.
"""

import asyncio
import contextvars
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from tallytree_runtime.identity import Principal
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.backends.interface import Backend, StoreDown
from tallytree_runtime.storage.backends.sqlite import Sqlite
from tallytree_runtime.storage.backends.urls import parse_store_url
from tallytree_runtime.storage.migrations import migrate

P = ParamSpec("P")
T = TypeVar("T")

# Long enough for a server to restart. It counts from the call, so a queue does not multiply it.
_PATIENCE_SECONDS = 5
_PAUSE_SECONDS = 0.2


class Database:
    def __init__(self, backend: Backend, service: str) -> None:
        self.place = backend.place
        # Whether replicas with other homes may be using it too.
        self.is_shared = not isinstance(backend, Sqlite)
        self._backend = backend
        self._service = service
        self._readers = ThreadPoolExecutor(backend.readers, f"{service}-reader")
        # A user's writes queue for one thread, so a busy user can't leave them all waiting.
        self._writers = [ThreadPoolExecutor(1, f"{service}-writer") for _ in range(backend.writers)]
        self._glancing: sa.Connection | None = None

    async def read(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work(connection, ...)` on one snapshot, which has every write that has returned."""
        begin = self._backend.begin_read
        return await self._submit(self._readers, begin, lambda c: work(c, *args, **kwargs))

    async def glance(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`read`, for a few rows by their keys, which a file gives sooner than a thread wakes."""
        if connection := self._glancing:
            # `read` waits for a lock, and explains any other failure.
            with suppress(sa.exc.DBAPIError), connection.begin():
                self._backend.begin_read(connection)
                return work(connection, *args, **kwargs)
        return await self.read(work, *args, **kwargs)

    async def write(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work(connection, ...)` and commit it durably, or roll back if it raises.

        No other write to this store runs meanwhile, in any replica.
        """
        begin = partial(self._backend.begin_write, owner=None)
        return await self._submit(self._writers[0], begin, lambda c: work(c, *args, **kwargs))

    async def write_for(
        self,
        owner: Principal,
        work: Callable[Concatenate[sa.Connection, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Like `write`, for work on this user's rows alone. Other users' may run beside it."""
        begin = partial(self._backend.begin_write, owner=owner)
        writer = self._writers[hash((owner.tenant, owner.subject)) % len(self._writers)]
        return await self._submit(writer, begin, lambda c: work(c, *args, **kwargs))

    async def listen(self, channel: str, heard: Callable[[str | None], None]) -> None:
        """Pass on what `notify` sends, for ever, and None whenever some may have been missed.

        It returns at once if the database has no such thing, so callers poll as well.
        """
        await self._backend.listen(channel, heard)

    async def erase_deleted(self) -> None:
        """Leave no trace of deleted rows in the home's files."""
        loop = asyncio.get_running_loop()
        await loop.run_in_executor(self._writers[0], self._backend.erase_deleted)

    def upgrade(self, versions: Path) -> None:
        with self._explaining(), self._backend.migrating() as connection:
            migrate(connection, self._service, versions)
        if isinstance(self._backend, Sqlite):
            with self._explaining():
                self._glancing = self._backend.impatient_connection()

    def close(self) -> None:
        for threads in (self._readers, *self._writers):
            threads.shutdown()
        if glancing := self._glancing:
            self._glancing = None
            glancing.close()
        self._backend.close()

    async def _submit(
        self,
        threads: ThreadPoolExecutor,
        begin: Callable[[sa.Connection], None],
        work: Callable[[sa.Connection], T],
    ) -> T:
        deadline = time.monotonic() + _PATIENCE_SECONDS

        def transact() -> T:
            with self._explaining():
                pause = 0.0
                while True:
                    try:
                        return self._try(begin, work)
                    except sa.exc.DBAPIError as failure:
                        is_late = pause and time.monotonic() > deadline
                        if is_late or not self._backend.is_passing(failure):
                            raise
                    time.sleep(pause)
                    pause = _PAUSE_SECONDS

        context = contextvars.copy_context()
        return await asyncio.get_running_loop().run_in_executor(threads, context.run, transact)

    def _try(self, begin: Callable[[sa.Connection], None], work: Callable[[sa.Connection], T]) -> T:
        with self._backend.connected() as connection:
            begin(connection)
            result = work(connection)
            try:
                connection.commit()
            except sa.exc.DBAPIError as failure:
                if not failure.connection_invalidated:
                    raise
                # A read has its answer. A write may have been committed, so it can't be repeated.
                if begin != self._backend.begin_read:
                    raise StoreDown(
                        f"The connection to {self.place} broke as this was being saved, so it may "
                        "or may not be there. Try again with the same request_id."
                    ) from None
            return result

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as failure:
            if explained := self._backend.explain(failure):
                raise explained from None
            raise


def choose_backend(settings: Settings, service: str) -> Backend:
    """Drivers are imported only for the store that needs them."""
    if not (named := settings.store_url(service)):
        return Sqlite(settings.home / f"{service}.sqlite")
    url = parse_store_url(*named, service)
    if url.drivername == "mysql":
        from tallytree_runtime.storage.backends.mysql import Mysql

        return Mysql(url, service, settings.database_connections)
    from tallytree_runtime.storage.backends.postgres import Postgres

    return Postgres(url, service, settings.database_connections)


@asynccontextmanager
async def open_database(
    settings: Settings, service: str, versions: Path
) -> AsyncIterator[Database]:
    """Open a service's store, and bring it up to the newest migration in `versions`."""
    database = Database(choose_backend(settings, service), service)
    try:
        await asyncio.to_thread(database.upgrade, versions)
        yield database
    finally:
        await asyncio.to_thread(database.close)
