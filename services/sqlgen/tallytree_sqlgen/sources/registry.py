"""The sources that a caller can use: their own, and those that this server's settings share."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import AlreadyExists, FailedPrecondition, NotFound
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.catalog.cache import Catalogs
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.engines.sqlite.engine import SqliteFile
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.locations import Locations, configured_path, not_allowed, real_path
from tallytree_sqlgen.sources.model import Source, check_name, free_name, source_id_for
from tallytree_sqlgen.tables import receipts


class Sources:
    def __init__(self, database: Database, locations: Locations, catalogs: Catalogs) -> None:
        self._database = database
        self._locations = locations
        self._catalogs = catalogs
        # Never stored: a file is shared for exactly as long as the settings say so.
        self._shared: list[Source] = []

    async def share(self, entries: Sequence[str]) -> None:
        """Give these files to every user. The first is the default."""
        for path in dict.fromkeys(map(configured_path, entries)):
            self._locations.refuse_own_stores(path)
            await self._catalogs.get(SqliteFile(path))
            name = free_name(path, {source.name for source in self._shared})
            source = Source(source_id_for(path), name, str(path), now_micros(), shared=True)
            self._shared.append(replace(source, is_default=not self._shared))

    async def add(
        self, principal: Principal, location: str, name: str, key: RequestKey | None
    ) -> Source:
        if key and (first := await self._database.read(receipts.find, principal, key)):
            return await self.get(principal, first)
        check_name(name)
        path = await asyncio.to_thread(real_path, location)
        own = await self._database.read(store.own_sources, principal)
        by_operator = OPERATOR in principal.roles or any(
            source.by_operator and source.path == path for source in own
        )
        if not by_operator and not self._is_open_to(principal, path):
            raise not_allowed(location)
        await asyncio.to_thread(self._locations.refuse_own_stores, path)
        await self._catalogs.get(SqliteFile(path))

        def register_once(connection: sa.Connection) -> str:
            return receipts.once(
                connection,
                principal,
                key,
                lambda: self._register(connection, principal, path, name, by_operator),
            )

        return await self.get(principal, await self._database.write(register_once))

    async def get(self, principal: Principal, named: str) -> Source:
        shared = self._shared_with(principal)
        if not named:
            if not shared:
                raise FailedPrecondition(
                    "NO_SOURCE",
                    "There is no data to ask about yet. Name a SQLite file with --data.",
                )
            return shared[0]
        own = await self._database.read(store.own_sources, principal, named)
        for source in (*own, *shared):
            if named in (source.source_id, source.name):
                return self._marking_default(principal, source)
        raise NotFound(
            "SOURCE_NOT_FOUND",
            f"There is no source {named[:140]!r}. Check the name, or connect its file with --data.",
        )

    async def list(self, principal: Principal, paging: Paging) -> Paged[Source]:
        after = paging.after(str)
        own = await self._database.read(store.own_sources, principal)
        usable = sorted(self._visible(principal, own), key=lambda source: source.name)
        rest = [source for source in usable if after is None or source.name > after[0]]
        return paging.cut(rest, lambda source: (source.name,), lambda s: 4 * len(s.location))

    async def open(self, principal: Principal, named: str) -> tuple[Source, Catalog]:
        """A source that the caller may still read, and its present catalog."""
        source = await self.get(principal, named)
        await asyncio.to_thread(self._check_access, principal, source)
        return source, await self._catalogs.get(SqliteFile(source.path))

    def _check_access(self, principal: Principal, source: Source) -> None:
        # The settings may have changed since it was added, or the file have become a link.
        path = real_path(source.location)
        trusted = source.by_operator or source.shared or OPERATOR in principal.roles
        if not trusted and not self._is_open_to(principal, path):
            raise not_allowed(source.location)
        self._locations.refuse_own_stores(path)

    def _register(
        self,
        connection: sa.Connection,
        principal: Principal,
        path: Path,
        name: str,
        by_operator: bool,
    ) -> str:
        own = store.own_sources(connection, principal)
        if any(by_operator and s.path == path and not s.by_operator for s in own):
            store.mark_by_operator(connection, principal, str(path))
        visible = self._visible(principal, own)
        for source in visible:
            if source.path == path and name in ("", source.name):
                return source.source_id
        if any(source.name == name for source in own):
            raise AlreadyExists(
                "SOURCE_NAME_TAKEN", f"You already have a source named {name!r}. Choose another."
            )
        source = Source(
            source_id_for(path, name),
            name or free_name(path, {s.name for s in (*own, *self._shared_with(principal))}),
            str(path),
            now_micros(),
            by_operator=by_operator,
        )
        store.insert_source(connection, principal, source)
        return source.source_id

    def _shared_with(self, principal: Principal) -> Sequence[Source]:
        return self._shared if principal.tenant == DEFAULT_TENANT else ()

    def _is_open_to(self, principal: Principal, path: Path) -> bool:
        is_shared = any(source.path == path for source in self._shared_with(principal))
        return is_shared or self._locations.is_allowed(path)

    def _visible(self, principal: Principal, own: Sequence[Source]) -> Sequence[Source]:
        hiding = {key for source in own for key in (source.source_id, source.name)}
        shared = [s for s in self._shared_with(principal) if not {s.source_id, s.name} & hiding]
        return [*(self._marking_default(principal, source) for source in own), *shared]

    def _marking_default(self, principal: Principal, source: Source) -> Source:
        defaults = (shared.source_id for shared in self._shared_with(principal)[:1])
        return replace(source, is_default=source.source_id in defaults)
