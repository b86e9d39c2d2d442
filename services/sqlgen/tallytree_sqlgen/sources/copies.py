"""Keeps an imported copy of each source of files, and never hands out one that is out of date."""

import asyncio
import hashlib
import json
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from tallytree.errors import Cancelled, InvalidArgument, Unavailable
from tallytree_runtime.ids import derive_id
from tallytree_sqlgen.engines.files import let_tick_pass, status_of
from tallytree_sqlgen.importing.importer import import_files
from tallytree_sqlgen.importing.listing import files_in
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.sources.locations import IMPORTS_FOLDER
from tallytree_sqlgen.sources.model import SetupKey

# Gets a file's name and the fraction of the whole import, in the importing thread.
Progress = Callable[[str, float], None]
Importer = Callable[[Path, Path, FileOptions, Progress], tuple[str, ...]]

_IMPORTS_AT_ONCE = 2
# Raise it when the same files come to be imported differently, and old copies are made anew.
_COPY_FORMAT = 1
_DATA, _RECORD = "data.duckdb", "import.json"


class Copies:
    def __init__(self, home: Path) -> None:
        self._root = home / IMPORTS_FOLDER
        self._threads = ThreadPoolExecutor(_IMPORTS_AT_ONCE, "import")
        self._locks: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()
        self._closing = threading.Event()

    def folder(self, key: SetupKey) -> Path:
        return self._root / derive_id("owner", key.tenant, key.subject) / key.source_id

    async def current(
        self,
        folder: Path,
        location: Path,
        options: FileOptions,
        progress: Progress | None = None,
        *,
        anew: bool = False,
        importer: Importer = import_files,
    ) -> Path:
        """A DuckDB file of what `location` holds now. Cancelling keeps the old one as it was."""
        copy = _Copy(folder, location, options, importer)
        if not anew and await asyncio.to_thread(copy.is_current):
            return copy.data
        cancelled = threading.Event()

        def report(file: str, fraction: float) -> None:
            if cancelled.is_set() or self._closing.is_set():
                raise Cancelled("CANCELLED", "The import was cancelled.")
            if progress and file:
                progress(file, fraction)

        async with self._lock(folder):
            work = self._threads.submit(copy.make, report, anew)
            done = asyncio.wrap_future(work)
            try:
                await asyncio.shield(done)
            except asyncio.CancelledError:
                cancelled.set()
                work.cancel()
                await asyncio.gather(done, return_exceptions=True)
                raise
        return copy.data

    def unchanged(self, folder: Path, location: Path, options: FileOptions) -> Path | None:
        """Blocks, but imports nothing. None if `current` would have to."""
        copy = _Copy(folder, location, options, import_files)
        return copy.data if copy.is_current() else None

    def notes(self, folder: Path) -> tuple[str, ...]:
        return tuple(_read_record(folder).get("notes", ()))

    async def discard(self, folder: Path) -> None:
        async with self._lock(folder):
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    async def close(self) -> None:
        self._closing.set()
        await asyncio.to_thread(self._threads.shutdown)

    def _lock(self, folder: Path) -> asyncio.Lock:
        return self._locks.setdefault(folder, asyncio.Lock())


class _Copy:
    def __init__(
        self, folder: Path, location: Path, options: FileOptions, importer: Importer
    ) -> None:
        self._importer = importer
        self._folder = folder
        self._location = location
        self._options = options
        self.data = folder / _DATA

    def is_current(self) -> bool:
        return self._stamp() == _read_record(self._folder).get("stamp") and self.data.exists()

    def make(self, progress: Progress, anew: bool) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Another process may share the home.
        lock = FileLock(self._folder / "lock")
        while not lock.is_locked:
            progress("", 0)
            with suppress(Timeout):
                lock.acquire(timeout=0.2)
        try:
            if anew or not self.is_current():
                self._import(progress)
        finally:
            lock.release()

    def _import(self, progress: Progress) -> None:
        scratch, record = self._folder / "importing", self._folder / _RECORD
        shutil.rmtree(scratch, ignore_errors=True)  # A crash may have left one.
        scratch.mkdir()
        try:
            stamp = self._stamp()
            notes = self._importer(self._location, scratch / _DATA, self._options, progress)
            if self._stamp() != stamp:
                raise Unavailable(
                    "DATA_BUSY",
                    f"Can't import {self._location}: it changed while it was being read. "
                    "Try again once it is saved.",
                )
            (scratch / _RECORD).write_text(json.dumps({"stamp": stamp, "notes": notes}))
            # In this order, a record never describes another copy than the one beside it.
            record.unlink(missing_ok=True)
            (scratch / _DATA).replace(self.data)
            (scratch / _RECORD).replace(record)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _stamp(self) -> str:
        status_of(self._location)
        statuses = {str(path): status_of(path) for path in files_in(self._location)}
        if not statuses:
            raise InvalidArgument(
                "NOT_A_DATABASE",
                f"Can't read {self._location}: it is not a SQLite or DuckDB database, a CSV, TSV, "
                "Excel, Parquet or JSON Lines file, or a folder of such files.",
            )
        let_tick_pass(max(status.st_ctime_ns for status in statuses.values()))
        # A program that replaces a file can keep its size and its time, but not its change time.
        files = {
            path: (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            for path, status in statuses.items()
        }
        described = json.dumps([_COPY_FORMAT, astuple(self._options), files])
        return hashlib.sha256(described.encode()).hexdigest()


def _read_record(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError):
        return {}
