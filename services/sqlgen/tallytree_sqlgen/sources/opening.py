"""Opens a source that the caller may read: its engine, its catalog and its semantic layer."""

import asyncio
from dataclasses import replace
from pathlib import Path

from tallytree.errors import InvalidArgument
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.database import Database
from tallytree_sqlgen.catalog.cache import Catalogs
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.engines.choice import file_engine, kind_of, server_engine
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.copies import Copies, Progress
from tallytree_sqlgen.sources.layers import catalog_in_force, layer_file, read_layer_file
from tallytree_sqlgen.sources.model import Setup, SetupKey, Source


class Opener:
    def __init__(
        self, database: Database, access: Access, copies: Copies, catalogs: Catalogs
    ) -> None:
        self._database = database
        self._access = access
        self._copies = copies
        self._catalogs = catalogs

    async def open(self, principal: Principal, source: Source) -> tuple[Source, Catalog]:
        source, catalog = await self.read(principal, source)
        text, file = await self.layer(principal, source)
        return source, await asyncio.to_thread(catalog_in_force, source, catalog, text, file)

    async def recognise(self, principal: Principal, source: Source) -> Source:
        """The source with the kind that its location has now."""
        place = source.place
        if not isinstance(place, Path):
            return replace(source, kind=place.kind)
        await asyncio.to_thread(self._access.check_file, principal, source, place)
        return replace(source, kind=await asyncio.to_thread(kind_of, place))

    async def read(
        self,
        principal: Principal,
        source: Source,
        options: FileOptions | None = None,
        progress: Progress | None = None,
        *,
        anew: bool = False,
    ) -> tuple[Source, Catalog]:
        """The catalog has no semantic layer yet. `options` stand in for the stored ones."""
        await asyncio.to_thread(self._access.check, principal, source)
        if source.kind != "files" and options not in (None, FileOptions()):
            raise InvalidArgument(
                "INVALID_FILE_OPTIONS", "A database takes no file options. Leave them out."
            )
        place = source.place
        if not isinstance(place, Path):
            by_operator = source.by_operator or source.shared
            engine = await asyncio.to_thread(server_engine, place, by_operator=by_operator)
        else:
            if source.kind == "files":
                place = await self._copy(principal, source, options, progress, anew)
            engine = await asyncio.to_thread(file_engine, source.kind, place)
        return replace(source, engine=engine), await self._catalogs.get(engine, anew=anew)

    async def layer(self, principal: Principal, source: Source) -> tuple[str, Path | None]:
        """The semantic layer's text, which may be empty, and the file that it is from."""
        if stored := (await self._setup(principal, source)).semantic_layer:
            return stored, None
        return await asyncio.to_thread(self._layer_beside, principal, source)

    async def with_notes(self, principal: Principal, source: Source) -> Source:
        if source.kind != "files":
            return source
        key = self._access.setup_key(principal, source)
        return replace(source, notes=await asyncio.to_thread(self._copies.notes, key))

    async def discard_copy(self, principal: Principal, source: Source) -> None:
        key = SetupKey(principal.tenant, principal.subject, source.source_id)
        await asyncio.shield(self._copies.discard(key))

    async def _copy(
        self,
        principal: Principal,
        source: Source,
        options: FileOptions | None,
        progress: Progress | None,
        anew: bool,
    ) -> Path:
        stored = (await self._setup(principal, source)).file_options
        if options not in (None, stored):
            self._access.check_may_change(principal, source, "file options")
        key, location = self._access.setup_key(principal, source), Path(source.location)
        return await self._copies.current(key, location, options or stored, progress, anew=anew)

    async def _setup(self, principal: Principal, source: Source) -> Setup:
        key = self._access.setup_key(principal, source)
        return await self._database.read(store.read_setup, key)

    def _layer_beside(self, principal: Principal, source: Source) -> tuple[str, Path | None]:
        file = layer_file(source)
        if file is None:
            return "", None
        if file.is_symlink():
            self._access.check_file(principal, source, file)
        return read_layer_file(source, file), file
