"""Opens a source for one caller: its engine, its catalog, its semantic layer and their rights."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tallytree.errors import FailedPrecondition, InvalidArgument, PermissionDenied, TallytreeError
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.database import Database
from tallytree_sqlgen.catalog.cache import Catalogs
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.engines.choice import file_engine, kind_of, server_engine
from tallytree_sqlgen.engines.engine import Engine
from tallytree_sqlgen.importing.importer import import_files
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.rules.catalogs import ViewerCatalogs
from tallytree_sqlgen.semantics.layer import Layer
from tallytree_sqlgen.semantics.rules import states_rules
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.copies import Copies, Progress
from tallytree_sqlgen.sources.discretion import withholding_location
from tallytree_sqlgen.sources.layers import layer_file, layer_in_force, read_layer_file
from tallytree_sqlgen.sources.locations import Place
from tallytree_sqlgen.sources.model import Setup, SetupKey, Source
from tallytree_sqlgen.uploads.local_files import LocalFiles


@dataclass(frozen=True)
class Opener:
    """It reads the store at each call, and so sees what was changed through another replica."""

    database: Database
    access: Access
    copies: Copies
    uploads: LocalFiles
    catalogs: Catalogs
    viewers: ViewerCatalogs

    async def open(
        self, principal: Principal, source: Source, setup: Setup
    ) -> tuple[Source, Catalog]:
        """The catalog has only what the caller may see."""
        ready = await asyncio.to_thread(self._unchanged, principal, source, setup)
        with withholding_location(principal, source):
            source, layer = ready or await self._brought_up_to_date(principal, source, setup)
            if layer.rules is None:
                return source, layer.catalog
            return source, await self.viewers.get(principal, source, layer.catalog, layer.rules)

    async def recognise(self, principal: Principal, source: Source) -> Source:
        """The source with the kind that its location has now."""
        if source.upload:
            return source
        place = source.place
        if not isinstance(place, Path):
            return replace(source, kind=place.kind)
        with withholding_location(principal, source):
            await asyncio.to_thread(self.access.check_file, principal, source, place)
            return replace(source, kind=await asyncio.to_thread(kind_of, place))

    async def read(
        self,
        principal: Principal,
        source: Source,
        options: FileOptions | None = None,
        progress: Progress | None = None,
        *,
        refreshed_at: int = 0,
    ) -> tuple[Source, Catalog]:
        """The whole catalog, with no layer or rule. `options` stand in for the stored ones.

        With `refreshed_at`, nothing that was read before is used.
        """
        if source.kind != "files" and options not in (None, FileOptions()):
            raise InvalidArgument(
                "INVALID_FILE_OPTIONS", "A database takes no file options. Leave them out."
            )
        stored = await self._setup(principal, source)
        if source.kind == "files" and options not in (None, stored.file_options):
            self.access.check_may_change(principal, source, "file options")
        setup = replace(
            stored,
            file_options=options or stored.file_options,
            refreshed_at=refreshed_at or stored.refreshed_at,
        )
        with withholding_location(principal, source):
            return await self._read(principal, source, setup, progress, anew=bool(refreshed_at))

    async def layer(self, principal: Principal, source: Source) -> str:
        """The semantic layer's text, which may be empty."""
        with withholding_location(principal, source):
            await self._check(principal, source)
        if await self._is_bound(principal, source):
            raise PermissionDenied(
                "OPERATOR_REQUIRED",
                f"Only the operator can read the semantic layer of {source.name!r}: it holds "
                "access rules. The catalog shows what you can ask about.",
            )
        setup = await self._setup(principal, source)
        text, _ = await asyncio.to_thread(self._layer_text, principal, source, setup)
        return text

    async def has_rules(self, principal: Principal, source: Source) -> bool:
        """In doubt, true."""
        setup = await self._setup(principal, source)
        try:
            text, _ = await asyncio.to_thread(self._layer_text, principal, source, setup)
        except FailedPrecondition:
            return True
        return await asyncio.to_thread(states_rules, text)

    async def with_notes(self, principal: Principal, source: Source) -> Source:
        notes = source.upload.notes if source.upload else ()
        # They quote rows.
        if source.kind == "files" and not await self._is_bound(principal, source):
            folder = self._folder(principal, source)
            notes = await asyncio.to_thread(self.copies.notes, folder) or notes
        return replace(source, notes=notes)

    async def discard_copy(self, principal: Principal, source: Source) -> None:
        own = self.copies.folder(SetupKey(principal.tenant, principal.subject, source.source_id))
        folder = self.uploads.folder(source.upload) if source.upload else own
        await asyncio.shield(self.copies.discard(folder))

    def _unchanged(
        self, principal: Principal, source: Source, setup: Setup
    ) -> tuple[Source, Layer] | None:
        """Blocks. Every check of a local file in one go, since each step costs a change of thread.

        None if anything must be read again or is amiss, which `_brought_up_to_date` then explains.
        """
        with suppress(TallytreeError):
            place: Place | None = None if source.upload else source.place
            if not isinstance(place, Path) or self.access.check(principal, source):
                return None
            if source.kind == "files":
                folder = self._folder(principal, source)
                place = self.copies.unchanged(folder, place, setup.file_options)
            engine = file_engine(source.kind, place) if place else None
            if engine and (
                catalog := self.catalogs.unchanged(engine, refreshed_at=setup.refreshed_at)
            ):
                layer = self._apply_layer(principal, source, setup, catalog)
                return replace(source, engine=engine), layer
        return None

    async def _brought_up_to_date(
        self, principal: Principal, source: Source, setup: Setup
    ) -> tuple[Source, Layer]:
        source, catalog = await self._read(principal, source, setup)
        async with self._discreetly(principal, source):
            layer = await asyncio.to_thread(self._apply_layer, principal, source, setup, catalog)
        return source, layer

    def _apply_layer(
        self, principal: Principal, source: Source, setup: Setup, catalog: Catalog
    ) -> Layer:
        return layer_in_force(source, catalog, *self._layer_text(principal, source, setup))

    async def _read(
        self,
        principal: Principal,
        source: Source,
        setup: Setup,
        progress: Progress | None = None,
        *,
        anew: bool = False,
    ) -> tuple[Source, Catalog]:
        await self._check(principal, source)
        upload, place = source.upload, source.place
        with self.uploads.plain_errors(upload) if upload else nullcontext():
            engine: Engine
            if not isinstance(place, Path):
                by_operator = source.by_operator or source.shared
                engine = await asyncio.to_thread(server_engine, place, by_operator=by_operator)
            else:
                place = await self.uploads.fetch(principal, upload) if upload else place
                if source.kind == "files":
                    wanted = self._folder(principal, source), place, setup.file_options
                    importer = self.uploads.importer if upload else import_files
                    if progress and await self._is_bound(principal, source):
                        progress = _nameless(progress, source)
                    async with self._discreetly(principal, source):
                        place = await self.copies.current(
                            *wanted, progress, anew=anew, importer=importer
                        )
                engine = await asyncio.to_thread(file_engine, source.kind, place)
            catalog = await self.catalogs.get(engine, refreshed_at=setup.refreshed_at)
        return replace(source, engine=engine), catalog

    async def _check(self, principal: Principal, source: Source) -> None:
        for shared in await asyncio.to_thread(self.access.check, principal, source):
            if await self._is_bound(principal, shared):
                raise PermissionDenied(
                    "LOCATION_NOT_ALLOWED",
                    f"Can't use {source.location} as a source of your own: the server shares that "
                    f"data under access rules. Use the source {shared.name!r}.",
                )

    async def _is_bound(self, principal: Principal, source: Source) -> bool:
        """Whether it has access rules that the caller can't change."""
        may_change = self.access.may_change(principal, source)
        return not may_change and await self.has_rules(principal, source)

    @asynccontextmanager
    async def _discreetly(self, principal: Principal, source: Source) -> AsyncIterator[None]:
        """Errors in a file or a layer quote values and names that a rule may hide."""
        try:
            yield
        except (InvalidArgument, FailedPrecondition) as error:
            if await self._is_bound(principal, source):
                error.facts = {}
                error.message = (
                    f"Can't use {source.name!r} until the server's operator has corrected its data "
                    "or its semantic layer. The same call shows them what is wrong."
                )
            raise

    def _folder(self, principal: Principal, source: Source) -> Path:
        if source.upload:
            return self.uploads.folder(source.upload)
        return self.copies.folder(self.access.setup_key(principal, source))

    async def _setup(self, principal: Principal, source: Source) -> Setup:
        return await self.database.read(store.read_setup, self.access.setup_key(principal, source))

    def _layer_text(
        self, principal: Principal, source: Source, setup: Setup
    ) -> tuple[str, Path | None]:
        """Blocks. The stored layer, else the one in a file beside the data, and that file."""
        file = None if setup.semantic_layer else layer_file(source)
        if file is None:
            return setup.semantic_layer, None
        if file.is_symlink():
            self.access.check_file(principal, source, file)
        return read_layer_file(source, file), file


def _nameless(progress: Progress, source: Source) -> Progress:
    """A file's name may be that of a hidden table."""
    return lambda _, fraction: progress(source.name, fraction)
