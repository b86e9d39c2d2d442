"""A user's pages: builds, finds, lists and deletes them."""

import asyncio
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from tallytree.errors import NotFound
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id, require_id
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.pages import store
from tallytree_sqlgen.pages.drafting import draft_page
from tallytree_sqlgen.pages.model import Page
from tallytree_sqlgen.planning.outcomes import Proposal
from tallytree_sqlgen.sources.registry import Sources
from tallytree_sqlgen.tables import receipts


@dataclass(frozen=True)
class PageOrder:
    source: str
    proposal: Proposal
    request_text: str
    now: datetime
    page_id: str = ""


class Pages:
    def __init__(self, database: Database, sources: Sources) -> None:
        self._database = database
        self._sources = sources

    async def build(self, principal: Principal, order: PageOrder, key: RequestKey | None) -> Page:
        page_id = require_id(order.page_id, "page_id") if order.page_id else new_id()
        # A repeat is answered from the store, even if the source has gone since.
        page = await self._database.read(_built_before, principal, page_id, key)
        if page is None:
            source, catalog = await self._sources.open(principal, order.source)
            page = await asyncio.to_thread(
                draft_page,
                page_id,
                source.source_id,
                order.proposal,
                order.request_text,
                catalog,
                order.now,
            )
        return await self._database.write(_save, principal, page, key)

    async def get(self, principal: Principal, page_id: str) -> Page:
        return await self._database.read(_require_page, principal, page_id)

    async def list(self, principal: Principal, paging: Paging) -> Paged[Page]:
        return await self._database.read(store.list_pages, principal, paging)

    async def delete(self, principal: Principal, page_id: str, key: RequestKey | None) -> None:
        await self._database.write(_delete, principal, page_id, key)


def _built_before(
    connection: sa.Connection, principal: Principal, page_id: str, key: RequestKey | None
) -> Page | None:
    first = receipts.find(connection, principal, key) if key else None
    if first:
        return _require_page(connection, principal, first)
    return store.find_page(connection, principal, page_id)


def _save(
    connection: sa.Connection, principal: Principal, page: Page, key: RequestKey | None
) -> Page:
    def insert() -> str:
        if store.find_page(connection, principal, page.page_id) is None:
            store.insert_page(connection, principal, page)
        return page.page_id

    return _require_page(connection, principal, receipts.once(connection, principal, key, insert))


def _delete(
    connection: sa.Connection, principal: Principal, page_id: str, key: RequestKey | None
) -> None:
    def remove() -> str:
        if not store.delete_page(connection, principal, page_id):
            raise _not_found(page_id)
        return page_id

    receipts.once(connection, principal, key, remove)


def _not_found(page_id: str) -> NotFound:
    return NotFound("PAGE_NOT_FOUND", f"There is no page {page_id[:40]!r}. Check the id.")


def _require_page(connection: sa.Connection, principal: Principal, page_id: str) -> Page:
    page = store.find_page(connection, principal, page_id)
    if page is None:
        raise _not_found(page_id)
    return page
