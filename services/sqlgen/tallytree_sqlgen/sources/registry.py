"""The sources that a caller can use: their own, and those that this server's settings share."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import AlreadyExists, FailedPrecondition, InvalidArgument, NotFound
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.semantics.drafting import draft_layer
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.copies import Progress
from tallytree_sqlgen.sources.layers import layered
from tallytree_sqlgen.sources.locations import Place, configured_place, location_of, place_of
from tallytree_sqlgen.sources.model import Source, check_name, free_name, source_id_for
from tallytree_sqlgen.sources.opening import Opener
from tallytree_sqlgen.tables import receipts
from tallytree_sqlgen.uploads.store import save_notes

_SERVER = Principal(DEFAULT_TENANT, "server", frozenset({OPERATOR}))


@dataclass(frozen=True)
class Addition:
    location: str = field(repr=False)
    name: str
    # None keeps those of a source that is there already.
    options: FileOptions | None
    key: RequestKey | None


class Sources:
    def __init__(self, database: Database, access: Access, opener: Opener) -> None:
        self._database = database
        self._access = access
        self._opener = opener

    async def share(self, entries: Sequence[str]) -> None:
        """Give these to every user. The first is the default."""
        for entry in entries:
            place, shared = configured_place(entry), self._access.shared_with(_SERVER)
            if all(source.location != location_of(place) for source in shared):
                source = _new_source(place, entry, "", {source.name for source in shared})
                source = replace(source, shared=True, is_default=not shared)
                source = await self._opener.recognise(_SERVER, source)
                setup = self._access.setup_key(_SERVER, source)
                await self._database.write(store.adopt_operators_setup, setup)
                await self._opener.read(_SERVER, source)
                self._access.share(source)

    async def add(
        self, principal: Principal, addition: Addition, progress: Progress | None = None
    ) -> Source:
        key = addition.key
        if key and (first := await self._database.read(receipts.find, principal, key)):
            return await self.describe(principal, first)
        check_name(addition.name)
        place = await asyncio.to_thread(place_of, addition.location)
        own = await self._database.read(store.own_sources, principal)
        source = self._to_add(principal, own, place, addition)
        is_new = all(source.source_id != other.source_id for other in own)
        source = await self._opener.recognise(principal, source)

        def register(connection: sa.Connection) -> str:
            # Another call may have taken the name, or added the same, since.
            own = store.own_sources(connection, principal)
            added = replace(self._to_add(principal, own, place, addition), kind=source.kind)
            if not added.shared and all(added.source_id != other.source_id for other in own):
                store.insert_source(connection, principal, added)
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
        await self._opener.read(principal, source, options, progress, refreshed_at=time)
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
        shared = self._access.shared_with(principal)
        if not named:
            if not shared:
                raise FailedPrecondition(
                    "NO_SOURCE",
                    "There is no data to ask about yet. Name a file or a database with --data.",
                )
            return shared[0]
        own = await self._database.read(store.own_sources, principal, named)
        for source in self._access.visible(principal, own):
            if named in (source.source_id, source.name):
                return source
        # What looks like a URL may hold a password.
        shown = "of that name" if re.search(":/|@|=", named) else repr(named[:140])
        raise NotFound(
            "SOURCE_NOT_FOUND",
            f"There is no source {shown}. Check the name, or connect its data with --data.",
        )

    async def describe(self, principal: Principal, named: str) -> Source:
        return await self._opener.with_notes(principal, await self.get(principal, named))

    async def usable(self, principal: Principal) -> Sequence[Source]:
        own = await self._database.read(store.own_sources, principal)
        return self._access.visible(principal, own)

    async def list(self, principal: Principal, paging: Paging) -> Paged[Source]:
        after = paging.after(str)
        usable = sorted(await self.usable(principal), key=lambda source: source.name)
        rest = [source for source in usable if after is None or source.name > after[0]]
        rest = [await self._opener.with_notes(principal, source) for source in rest]
        return paging.cut(rest, lambda source: (source.name,), _weight)

    async def open(self, principal: Principal, named: str | Source) -> tuple[Source, Catalog]:
        """A source that the caller may still read, and the present catalog of what they see."""
        source = await self.get(principal, named) if isinstance(named, str) else named
        return await self._opener.open(principal, source)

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
            await asyncio.to_thread(layered, catalog, text)

        def save(connection: sa.Connection) -> str:
            setup = self._access.setup_key(principal, source)
            store.save_semantic_layer(connection, setup, text)
            if source.by_operator and OPERATOR in principal.roles:
                store.pass_on_layer(connection, setup, text)
            return source.source_id

        await self._database.write(lambda c: receipts.once(c, principal, key, lambda: save(c)))

    def _to_add(
        self, principal: Principal, own: Sequence[Source], place: Place, addition: Addition
    ) -> Source:
        """A new source, or the one that the caller has there already, brought up to date."""
        name, location = addition.name, location_of(place)
        by_operator = OPERATOR in principal.roles
        if isinstance(place, Path):
            by_operator |= any(s.by_operator and s.location == location for s in own)
        for source in self._access.visible(principal, own):
            if source.location != location or name not in ("", source.name):
                continue
            if isinstance(place, Path):
                return replace(source, by_operator=by_operator)
            if source.shared or not place.user:
                return source
            # Trust belongs to the very URL that the operator gave.
            by_operator |= source.by_operator and source.place == place
            return replace(source, secret_url=addition.location, by_operator=by_operator)
        if any(source.name == name for source in own):
            raise AlreadyExists(
                "SOURCE_NAME_TAKEN", f"You already have a source named {name!r}. Choose another."
            )
        taken = {source.name for source in (*own, *self._access.shared_with(principal))}
        return replace(_new_source(place, addition.location, name, taken), by_operator=by_operator)

    def _save(
        self,
        connection: sa.Connection,
        principal: Principal,
        source: Source,
        options: FileOptions | None,
    ) -> None:
        if not source.shared:
            store.update_source(connection, principal, source)
        if options is not None and source.kind == "files":
            store.save_file_options(connection, self._access.setup_key(principal, source), options)


def _new_source(place: Place, given: str, name: str, taken: set[str]) -> Source:
    return Source(
        source_id_for(place, name),
        name or free_name(place, taken),
        location_of(place),
        now_micros(),
        secret_url=None if isinstance(place, Path) else given,
    )


def _weight(source: Source) -> int:
    return sum(len(text.encode()) + 8 for text in (source.location, *source.notes))
