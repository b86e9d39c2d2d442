"""Makes a user's own source from the bytes of a file."""

import asyncio
import hashlib
from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import AlreadyExists, InvalidArgument, ResourceExhausted
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import derive_id, new_id
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import Database
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.sources import store as source_store
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.model import Source, Upload, check_name, free_name
from tallytree_sqlgen.sources.opening import Opener
from tallytree_sqlgen.uploads import store
from tallytree_sqlgen.uploads.local_files import LocalFiles
from tallytree_sqlgen.uploads.screening import kind_by_name, plain_file_name, screen

_MEGABYTE = 2**20
_MOST_FILES = 500


@dataclass(frozen=True)
class Delivery:
    file_name: str
    name: str
    # None keeps those of the upload that it replaces.
    options: FileOptions | None
    # Zero if it is not known beforehand.
    size_bytes: int
    replace: bool


@dataclass(frozen=True)
class Uploads:
    settings: Settings
    database: Database
    access: Access
    opener: Opener
    files: LocalFiles

    async def receive(
        self, principal: Principal, delivery: Delivery, chunks: AsyncIterable[bytes]
    ) -> Source:
        upload = Upload(new_id(), plain_file_name(delivery.file_name), delivery.size_bytes)
        self._check_size(upload.size_bytes)
        own = await self.database.read(source_store.own_sources, principal)
        source = self._source_for(principal, delivery, upload, own)
        try:
            await self.database.write_for(principal, self._reserve, principal, source, upload)
            with self.files.plain_errors(upload):
                upload = await self._write_down(upload, chunks)
                _earlier_upload(own, source.name, upload, delivery)
                await self._keep(principal, source, upload, delivery)
        finally:
            await asyncio.shield(self._tidy(principal, upload))
        (stored,) = await self.database.read(source_store.own_sources, principal, source.source_id)
        return await self.opener.with_notes(principal, stored)

    def _source_for(
        self, principal: Principal, delivery: Delivery, upload: Upload, own: Sequence[Source]
    ) -> Source:
        check_name(delivery.name)
        others = [*self.access.shared_with(principal), *(s for s in own if not s.upload)]
        name = delivery.name or free_name(Path(upload.file_name), {s.name for s in others})
        _earlier_upload(own, name, upload, delivery)
        # The same for the same name, so that pages find their data when it is uploaded again.
        source_id = derive_id("upload", principal.tenant, principal.subject, name)
        kind = kind_by_name(upload.file_name)
        return Source(source_id, name, f"upload:{upload.file_name}", now_micros(), kind)

    async def _write_down(self, upload: Upload, chunks: AsyncIterable[bytes]) -> Upload:
        digest, size = hashlib.sha256(), 0
        with self.files.make_room(upload).open("wb") as file:
            async for chunk in chunks:
                size += len(chunk)
                self._check_size(size)
                digest.update(chunk)
                await asyncio.to_thread(file.write, chunk)
        if not size:
            raise InvalidArgument(
                "NOT_A_DATABASE", f"{upload.file_name} is empty. Choose a file with data."
            )
        return replace(upload, size_bytes=size, sha256=digest.hexdigest())

    async def _keep(
        self, principal: Principal, source: Source, upload: Upload, delivery: Delivery
    ) -> None:
        path = self.files.path(upload)
        notes = await asyncio.to_thread(screen, path)
        upload = replace(upload, size_bytes=path.stat().st_size, notes=notes)
        source = replace(source, upload=upload)
        await self.database.write_for(principal, self._reserve, principal, source, upload)
        await self.opener.read(principal, source, delivery.options)
        notes = (await self.opener.with_notes(principal, source)).notes
        await self.files.copy_to_store(principal, upload)

        def register(connection: sa.Connection) -> bool:
            # Another call may have taken the name since.
            named = source_store.own_sources(connection, principal, source.name)
            earlier = _earlier_upload(named, source.name, upload, delivery)
            save = source_store.update_source if earlier else source_store.insert_source
            save(connection, principal, source)
            store.attach(connection, principal, upload, source.source_id)
            store.save_notes(connection, principal, upload, notes)
            if delivery.options:
                key = self.access.setup_key(principal, source)
                source_store.save_file_options(connection, key, delivery.options)
            return earlier is not None

        if await self.database.write_for(principal, register):
            await self.database.erase_deleted()

    async def _tidy(self, principal: Principal, upload: Upload) -> None:
        """Drops this upload if it failed, and the copy of the one that it replaced if not."""
        await self.database.write_for(principal, store.release, principal, upload)
        await self.files.sweep()

    def _check_size(self, size: int) -> None:
        most = self.settings.max_upload_megabytes
        if size > most * _MEGABYTE:
            raise ResourceExhausted(
                "UPLOAD_TOO_LARGE",
                f"The file is over {most:,} MB, the most that can be uploaded. Send a part of it, "
                "or ask the server's operator to raise TALLYTREE_MAX_UPLOAD_MEGABYTES.",
            )

    def _reserve(
        self, connection: sa.Connection, principal: Principal, source: Source, upload: Upload
    ) -> None:
        files, size = store.space_taken(connection, principal, upload, source.source_id)
        most = self.settings.upload_quota_megabytes
        if files >= _MOST_FILES or size + upload.size_bytes > most * _MEGABYTE:
            raise ResourceExhausted(
                "UPLOAD_QUOTA_EXCEEDED",
                f"There is no room for {upload.file_name}: you may keep {_MOST_FILES} uploads of "
                f"{most:,} MB in all, and have {files} of {size / _MEGABYTE:,.1f} MB. Remove one.",
            )
        store.reserve(connection, principal, upload)


def _earlier_upload(
    own: Sequence[Source], name: str, upload: Upload, delivery: Delivery
) -> Upload | None:
    """The upload that this one would replace. Refuses a name that it may not take."""
    holder = next((source for source in own if source.name == name), None)
    if holder is None:
        return None
    earlier = holder.upload
    if earlier and (delivery.replace or upload.sha256 in ("", earlier.sha256)):
        return earlier
    advice = "Replace it, or choose another name." if earlier else "Choose another name."
    raise AlreadyExists(
        "SOURCE_NAME_TAKEN", f"You already have other data named {name!r}. {advice}", name=name
    )
