"""A user's pages: builds, finds, lists, shares and deletes them."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, replace
from datetime import datetime
from weakref import WeakKeyDictionary

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound, PermissionDenied
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id, require_id
from tallytree_runtime.pacing import compute
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.audit.attempts import Attempts
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages import shares, store
from tallytree_sqlgen.pages.drafting import draft_page
from tallytree_sqlgen.pages.model import Page, Sharing
from tallytree_sqlgen.pages.viewing import page_for_viewer
from tallytree_sqlgen.planning.outcomes import Proposal
from tallytree_sqlgen.queries import are_at_hand
from tallytree_sqlgen.sources.model import Located
from tallytree_sqlgen.sources.registry import Sources
from tallytree_sqlgen.tables import receipts

_MOST_VIEWERS = 200
_VIEWS_KEPT = 64


@dataclass(frozen=True)
class PageOrder:
    source: str
    proposal: Proposal
    request_text: str
    now: datetime
    page_id: str = ""


class Pages:
    def __init__(self, database: Database, sources: Sources, attempts: Attempts) -> None:
        self._database = database
        self._sources = sources
        self._attempts = attempts
        # Users with the same rights have the same catalog.
        self._views = WeakKeyDictionary[Catalog, OrderedDict[object, Page]]()

    async def build(self, principal: Principal, order: PageOrder, key: RequestKey | None) -> Page:
        page_id = require_id(order.page_id, "page_id") if order.page_id else new_id()
        # A repeat is answered from the store, even if the source has gone since.
        page = await self._database.glance(_built_before, principal, page_id, key)
        if page is None:
            with self._attempts.start(principal, "build") as attempt:
                attempt.asked = {str(n): c for n, c in enumerate(order.proposal.components)}
                source, catalog = await attempt.open(order.source)
                request = order.proposal, order.request_text, catalog, order.now
                queries = (component.query for component in order.proposal.components)
                page = await compute(
                    lambda: draft_page(page_id, source.source_id, *request),
                    is_brief=are_at_hand(queries, catalog, order.now),
                )
        return await self._database.write_for(principal, _save, principal, page, key)

    async def get(self, principal: Principal, page_id: str, now: datetime) -> Page:
        page = await self.stored(principal, page_id)
        if page.owner != principal.subject:
            _, catalog = await self._sources.open(principal, page.source_id)
            return await self.as_seen(principal, page, catalog, now)
        sharing = await self._database.read(shares.read_sharing, principal, [page_id])
        return replace(page, sharing=sharing.get(page_id, Sharing()))

    async def owner_of(self, principal: Principal, page_id: str) -> Principal:
        """The caller, if the page is theirs or no one's."""
        return await self._database.read(shares.find_owner, principal, page_id)

    async def stored(self, principal: Principal, page_id: str) -> Page:
        """It may be another user's, so it must pass through `as_seen` before any of it is shown."""
        page = await self._database.glance(_own_or_shared, principal, page_id)
        if page.owner != principal.subject:
            try:
                await self._sources.get(principal, page.source_id)
            except NotFound:
                raise _not_found(page_id) from None
        return page

    async def with_source(self, principal: Principal, page_id: str) -> tuple[Page, Located]:
        """Like `stored`, for a page that is to run."""

        def read(connection: sa.Connection) -> tuple[Page, Located]:
            page = _own_or_shared(connection, principal, page_id)
            try:
                return page, self._sources.locate_in(connection, principal, page.source_id)
            except NotFound:
                if page.owner == principal.subject:
                    raise
                raise _not_found(page_id) from None

        return await self._database.glance(read)

    async def as_seen(
        self, principal: Principal, page: Page, catalog: Catalog, now: datetime
    ) -> Page:
        if page.owner == principal.subject:
            return page
        views = self._views.setdefault(catalog, OrderedDict())
        key = principal.tenant, page.owner, page.page_id, page.created_at, now.date(), now.tzinfo
        view = views.get(key) or await asyncio.to_thread(page_for_viewer, page, catalog, now)
        views[key] = view
        while len(views) > _VIEWS_KEPT:
            views.popitem(last=False)
        return view

    async def list(self, principal: Principal, paging: Paging, with_shared: bool) -> Paged[Page]:
        usable = await self._sources.usable(principal) if with_shared else []
        source_ids = [source_id for source in usable for source_id in source.ids]
        return await self._database.read(store.list_pages, principal, paging, source_ids)

    async def share(
        self, principal: Principal, page_id: str, sharing: Sharing, key: RequestKey | None
    ) -> Page:
        _check_viewers(principal, sharing)
        page = await self._own(principal, page_id)
        uploaded = [s.source_id for s in await self._sources.usable(principal) if s.upload]
        if sharing != Sharing() and page.source_id in uploaded:
            raise FailedPrecondition(
                "SOURCE_IS_PRIVATE",
                "Can't share this page: its data is a file that you uploaded, which only you can "
                "use. Export the page, or ask the server's operator to share the file.",
            )

        def save(connection: sa.Connection) -> Page:
            def change() -> str:
                shares.save_sharing(connection, principal, page_id, sharing)
                return page_id

            page = _require_page(connection, principal, page_id)
            receipts.once(connection, principal, key, change)
            saved = shares.read_sharing(connection, principal, [page_id])
            return replace(page, sharing=saved.get(page_id, Sharing()))

        return await self._database.write_for(principal, save)

    async def delete(self, principal: Principal, page_id: str, key: RequestKey | None) -> None:
        if not (key and await self._database.read(receipts.find, principal, key)):
            await self._own(principal, page_id)
            await self._database.write_for(principal, _delete, principal, page_id, key)

    async def _own(self, principal: Principal, page_id: str) -> Page:
        page = await self.stored(principal, page_id)
        if page.owner != principal.subject:
            raise PermissionDenied(
                "NOT_PAGE_OWNER", f"Only its owner, {page.owner}, can share or delete this page."
            )
        return page


def _check_viewers(owner: Principal, sharing: Sharing) -> None:
    if len(sharing.users) > _MOST_VIEWERS:
        raise InvalidArgument(
            "TOO_MANY_VIEWERS", f"Name up to {_MOST_VIEWERS} users, or share it with everyone."
        )
    for name in sharing.users:
        Principal(owner.tenant, name)  # Refuses what is no user's name.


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


def _own_or_shared(connection: sa.Connection, principal: Principal, page_id: str) -> Page:
    if page := store.find_page(connection, principal, page_id):
        return page
    owner = shares.find_sharer(connection, principal, page_id)
    return _require_page(connection, owner or principal, page_id)


def _require_page(connection: sa.Connection, principal: Principal, page_id: str) -> Page:
    page = store.find_page(connection, principal, page_id)
    if page is None:
        raise _not_found(page_id)
    return page
