"""The audit log. Entries are written in batches, so that no query waits for the disk."""

import asyncio

import structlog

from tallytree.errors import PermissionDenied, Unavailable
from tallytree_runtime.clock import MICROS_PER_SECOND, now_micros
from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_sqlgen.audit import store
from tallytree_sqlgen.audit.model import Entry, Search

_GATHER_SECONDS = 0.2
_RETRY_SECONDS = 2
_BATCH = 200
_MOST_WAITING = 5000
_MICROS_PER_DAY = 24 * 60 * 60 * MICROS_PER_SECOND
# Only names the queue that the log's writes wait in.
_WRITER = Principal(DEFAULT_TENANT, "audit log")

log = structlog.get_logger()


class AuditLog:
    def __init__(self, database: Database, retention_days: float) -> None:
        self._database = database
        self._retention_micros = int(retention_days * _MICROS_PER_DAY)
        self._waiting: list[Entry] = []
        self._has_news = asyncio.Event()
        self._flushing = asyncio.Lock()
        self._writer = asyncio.create_task(self._keep_writing())

    def require_room(self) -> None:
        """Queries stop, sooner than run on with no record."""
        if len(self._waiting) >= _MOST_WAITING:
            raise Unavailable(
                "AUDIT_UNAVAILABLE",
                "No query can run while the audit log can't be written. Try again, or ask the "
                "server's operator to check its store.",
            )

    def record(self, entry: Entry) -> None:
        self._waiting.append(entry)
        self._has_news.set()

    async def find(self, principal: Principal, search: Search, paging: Paging) -> Paged[Entry]:
        if search.user not in ("", principal.subject) and OPERATOR not in principal.roles:
            raise PermissionDenied(
                "OPERATOR_REQUIRED", "Only the operator can see other users' queries."
            )
        await self._flush()
        return await self._database.read(store.find_entries, principal, search, paging)

    async def expire(self) -> None:
        before = max(0, now_micros() - self._retention_micros)
        while time := await self._database.read(store.newest_of_expired, before):
            await self._database.write_for(_WRITER, store.delete_through, time)

    async def close(self) -> None:
        self._writer.cancel()
        await asyncio.gather(self._writer, return_exceptions=True)
        await self._try_flush()

    async def _keep_writing(self) -> None:
        while await self._has_news.wait():
            await asyncio.sleep(_GATHER_SECONDS)
            self._has_news.clear()
            if not await self._try_flush():
                self._has_news.set()
                await asyncio.sleep(_RETRY_SECONDS)

    async def _try_flush(self) -> bool:
        try:
            await self._flush()
        except Exception as failure:
            log.error("audit entries are unwritten", count=len(self._waiting), why=str(failure))
            return False
        return True

    async def _flush(self) -> None:
        async with self._flushing:
            left = len(self._waiting)
            while batch := self._waiting[: min(left, _BATCH)]:
                await self._database.write_for(_WRITER, store.insert_entries, batch)
                del self._waiting[: len(batch)]
                left -= len(batch)
