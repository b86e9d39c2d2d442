"""This replica's copies of uploaded files. Any of them can be made again from the store."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from weakref import WeakValueDictionary

from tallytree.errors import ResourceExhausted, TallytreeError, Unavailable
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import Database
from tallytree_sqlgen.importing.full_disk import is_full_disk
from tallytree_sqlgen.sources.locations import IMPORTS_FOLDER
from tallytree_sqlgen.sources.model import Upload
from tallytree_sqlgen.uploads import store
from tallytree_sqlgen.uploads.confinement import import_confined

_CHUNK_BYTES = 2**20


class LocalFiles:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.importer = partial(import_confined, settings.max_upload_megabytes)
        self._root = settings.home / IMPORTS_FOLDER / "uploads"
        self._database = database
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def folder(self, upload: Upload) -> Path:
        """It also holds what is imported from the file."""
        return self._root / upload.upload_id

    def path(self, upload: Upload) -> Path:
        return self.folder(upload) / "file" / upload.file_name

    def make_room(self, upload: Upload) -> Path:
        for folder in (self._root, self.folder(upload), self.path(upload).parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.path(upload)

    async def fetch(self, principal: Principal, upload: Upload) -> Path:
        path = self.path(upload)
        async with self._locks.setdefault(upload.upload_id, asyncio.Lock()):
            if not (path.exists() and path.stat().st_size == upload.size_bytes):
                await self._copy_from_store(principal, upload)
        return path

    async def copy_to_store(self, principal: Principal, upload: Upload) -> None:
        """A transaction for each chunk, so that other writes never wait long."""
        with self.path(upload).open("rb") as file:
            for position in count():
                if not (content := await asyncio.to_thread(file.read, _CHUNK_BYTES)):
                    return
                chunk = principal, upload, position, content
                await self._database.write_for(principal, store.add_chunk, *chunk)

    async def discard(self, upload: Upload) -> None:
        await asyncio.to_thread(shutil.rmtree, self.folder(upload), ignore_errors=True)

    async def sweep(self) -> None:
        """Drop the copies of what was removed through another replica, and what a crash left."""
        if await self._database.read(store.count_abandoned):
            await self._database.write(store.delete_abandoned)
        # In this order, since an upload has its row before it has a folder.
        if folders := await asyncio.to_thread(lambda: list(self._root.glob("*"))):
            kept = await self._database.read(store.all_ids)
            for folder in folders:
                if folder.name not in kept:
                    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    @contextmanager
    def plain_errors(self, upload: Upload) -> Iterator[None]:
        """Errors name the file as its owner knows it, not by its path here."""
        try:
            yield
        except TallytreeError as error:
            for folder in (self.path(upload).parent, self.folder(upload)):
                error.message = error.message.replace(f"{folder}/", "")
            error.message = error.message.replace("source add FILE", "source upload FILE")
            raise
        except OSError as error:
            if not is_full_disk(error):
                raise
            message = f"The server's disk has no room for {upload.file_name}. Tell its operator."
            raise ResourceExhausted("DISK_FULL", message) from None

    async def _copy_from_store(self, principal: Principal, upload: Upload) -> None:
        path = self.make_room(upload)
        # Another process may share the home.
        draft = self.folder(upload) / f"{new_id()}.part"
        try:
            with draft.open("wb") as file:
                for position in count():
                    chunk = await self._database.read(store.read_chunk, principal, upload, position)
                    if chunk is None:
                        break
                    await asyncio.to_thread(file.write, chunk)
                if file.tell() != upload.size_bytes:
                    raise Unavailable(
                        "DATA_BUSY", f"{upload.file_name} was just replaced or removed. Try again."
                    )
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
