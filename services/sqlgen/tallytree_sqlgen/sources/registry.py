"""The sources that a caller can use: their own, and those that this server's settings share."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import OPERATOR, Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.semantics.drafting import draft_layer
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.adding import Addition, source_to_add
from tallytree_sqlgen.sources.copies import Progress
from tallytree_sqlgen.sources.layers import check_layer
from tallytree_sqlgen.sources.locations import place_of
from tallytree_sqlgen.sources.model import Located, Source, check_name
from tallytree_sqlgen.sources.opening import Opener
from tallytree_sqlgen.sources.refreshes import SharedRefreshes
from tallytree_sqlgen.sources.vault import Vault
from tallytree_sqlgen.tables import receipts
from tallytree_sqlgen.uploads.store import save_notes


class Sources:
    def __init__(self, database: Database, access: Access, opener: Opener, vault: Vault) -> None:
        self._database = database
        self._access = access
        self._opener = opener
        self._vault = vault
        self._shared_refreshes = SharedRefreshes()

    async def encrypt_urls(self) -> None:
        """Those that were stored with no key, or with the one before."""
        if await self._database.write(store.renew_urls, self._vault.renewed):
            await self._database.erase_deleted()

    async def add(
        self, principal: Principal, addition: Addition, progress: Progress | None = None
    ) -> Source:
        key = addition.key
        if key and (first := await self._database.read(receipts.find, principal, key)):
            return await self.describe(principal, first)
        check_name(addition.name)
        place = await asyncio.to_thread(place_of, addition.location)
        own = await self._database.read(self._own, principal)
        source = source_to_add(self._access, principal, own, place, addition)
        is_new = all(source.source_id != other.source_id for other in own)
        source = await self._opener.recognise(principal, source)

        def register(connection: sa.Connection) -> str:
            # Another call may have taken the name, or added the same, since.
            own = self._own(connection, principal)
            added = replace(
                source_to_add(self._access, principal, own, place, addition), kind=source.kind
            )
            if not added.shared and all(added.source_id != other.source_id for other in own):
                store.insert_source(connection, principal, _with_url(added, self._vault.seal))
            if added.by_operator and isinstance(place, Path):
                store.mark_by_operator(connection, principal, added.location)
            self._save(connection, principal, added, addition.options)
            return added.source_id

        try:
            await self._opener.read(principal, source, addition.options, progress)
            source_id = await self._database.write(
                lambda c: receipts.once(c, principal, key, lambda: register(c))
            )
        except BaseException:
            if is_new and source.kind == "files":
                await self._opener.discard_copy(principal, source)
            raise
        return await self.describe(principal, source_id)

    async def refresh(
        self, principal: Principal, named: str, options: FileOptions | None, progress: Progress
    ) -> Source:
        source = await self._opener.recognise(principal, await self.get(principal, named))
        time = now_micros()
        read = partial(self._opener.read, principal, source, options, progress, refreshed_at=time)
        if self._access.may_change(principal, source):
            await read()
        else:
            await self._shared_refreshes.run(source, read)
        notes = (await self._opener.with_notes(principal, source)).notes

        def save(connection: sa.Connection) -> None:
            self._save(connection, principal, source, options)
            store.save_refresh(connection, self._access.setup_key(principal, source), time)
            if source.upload:
                save_notes(connection, principal, source.upload, notes)

        await self._database.write(save)
        if source.shared:
            self._access.share(source)
        return await self.describe(principal, source.source_id)

    async def remove(self, principal: Principal, named: str, key: RequestKey | None) -> None:
        if key and await self._database.read(receipts.find, principal, key):
            return
        if not named:
            raise InvalidArgument("INVALID_SOURCE_NAME", "Name the source to remove.")
        source = await self.get(principal, named)
        if source.shared:
            raise FailedPrecondition(
                "SOURCE_IS_SHARED",
                f"Can't remove {source.name!r}: the server shares it with every user. Its operator "
                "can take it out of --data or TALLYTREE_DATA.",
            )

        def delete(connection: sa.Connection) -> str:
            store.delete_source(connection, principal, source)
            return source.source_id

        # The copy goes first: without it a source still works, but nothing would find it later.
        await self._opener.discard_copy(principal, source)
        await self._database.write(lambda c: receipts.once(c, principal, key, lambda: delete(c)))
        await self._database.erase_deleted()

    async def get(self, principal: Principal, named: str) -> Source:
        return await self._database.glance(self._find, principal, named)

    async def locate(self, principal: Principal, named: str) -> Located:
        """The store is read at each call, so a change through another replica is seen at once."""
        return await self._database.glance(self.locate_in, principal, named)

    def locate_in(self, connection: sa.Connection, principal: Principal, named: str) -> Located:
        source = self._find(connection, principal, named)
        key = self._access.setup_key(principal, source)
        return Located(source, store.read_setup(connection, key))

    async def describe(self, principal: Principal, named: str) -> Source:
        return await self._opener.with_notes(principal, await self.get(principal, named))

    async def usable(self, principal: Principal) -> Sequence[Source]:
        own = await self._database.read(self._own, principal)
        return self._access.visible(principal, own)

    async def list(self, principal: Principal, paging: Paging) -> Paged[Source]:
        after = paging.after(str)
        usable = sorted(await self.usable(principal), key=lambda source: source.name)
        rest = [source for source in usable if after is None or source.name > after[0]]
        noted = [await self._opener.with_notes(principal, s) for s in rest[: paging.size + 1]]
        return paging.cut(noted, lambda source: (source.name,), _weight)

    async def open(self, principal: Principal, named: str | Located) -> tuple[Source, Catalog]:
        """A source that the caller may still read, and the present catalog of what they see."""
        located = await self.locate(principal, named) if isinstance(named, str) else named
        return await self._opener.open(principal, *located)

    async def layer(self, principal: Principal, named: str) -> tuple[str, bool]:
        """The semantic layer, even one that no longer fits, and whether it is only a draft."""
        source = await self.get(principal, named)
        text = await self._opener.layer(principal, source)
        if text.strip():
            return text, False
        _, catalog = await self._opener.read(principal, source)
        return await asyncio.to_thread(draft_layer, catalog), True

    async def set_layer(
        self, principal: Principal, named: str, text: str, key: RequestKey | None
    ) -> None:
        if key and await self._database.read(receipts.find, principal, key):
            return
        source = await self.get(principal, named)
        self._access.check_may_change(principal, source, "semantic layer")
        text = text if text.strip() else ""
        if text:
            _, catalog = await self._opener.read(principal, source)
            await asyncio.to_thread(check_layer, catalog, text)

        def save(connection: sa.Connection) -> str:
            setup = self._access.setup_key(principal, source)
            store.save_semantic_layer(connection, setup, text)
            if source.by_operator and OPERATOR in principal.roles:
                store.pass_on_layer(connection, setup, text)
            return source.source_id

        await self._database.write(lambda c: receipts.once(c, principal, key, lambda: save(c)))

    def _find(self, connection: sa.Connection, principal: Principal, named: str) -> Source:
        shared = self._access.shared_with(principal)
        if not named:
            if not shared:
                raise FailedPrecondition(
                    "NO_SOURCE",
                    "There is no data to ask about yet. Name a file or a database with --data.",
                )
            return shared[0]
        for source in self._access.visible(principal, self._own(connection, principal, named)):
            if named in (*source.ids, source.name):
                return source
        # What looks like a URL may hold a password.
        shown = "of that name" if re.search(":/|@|=", named) else repr(named[:140])
        raise NotFound(
            "SOURCE_NOT_FOUND",
            f"There is no source {shown}. Check the name, or connect its data with --data.",
        )

    def _own(
        self, connection: sa.Connection, principal: Principal, named: str = ""
    ) -> Sequence[Source]:
        stored = store.own_sources(connection, principal, named)
        return [_with_url(source, self._vault.unseal) for source in stored]

    def _save(
        self,
        connection: sa.Connection,
        principal: Principal,
        source: Source,
        options: FileOptions | None,
    ) -> None:
        if not source.shared:
            store.update_source(connection, principal, _with_url(source, self._vault.seal))
        if options is not None and source.kind == "files":
            store.save_file_options(connection, self._access.setup_key(principal, source), options)


def _with_url(source: Source, change: Callable[[str], str]) -> Source:
    return replace(source, secret_url=change(source.secret_url)) if source.secret_url else source


def _weight(source: Source) -> int:
    return sum(len(text.encode()) + 8 for text in (source.location, *source.notes))
