"""Keeps the catalogs that are in use, and rebuilds one when its file has changed."""

import asyncio
import threading
import time
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.engines.sqlite.files import Stamp, connect_read_only, file_errors, stamp_of
from tallytree_sqlgen.engines.sqlite.inspector import schema_fingerprint

_THREADS = 8
# A file that keeps changing gets at most a tenth of the time spent on rebuilding its catalog.
_REST_PER_BUILD = 10


class _Entry:
    def __init__(self, path: Path, least_rest: float, stop: threading.Event) -> None:
        self.lock = asyncio.Lock()
        self._path = path
        self._least_rest = least_rest
        self._stop = stop
        self._built: tuple[Catalog, Stamp] | None = None
        self._resting_until = 0.0

    def current(self) -> Catalog:
        stamp = stamp_of(self._path)
        if self._built and self._still_serves(*self._built, stamp):
            return self._built[0]
        started = time.monotonic()
        catalog = read_sqlite_catalog(self._path, self._stop)
        if self._built:
            rest = max(self._least_rest, _REST_PER_BUILD * (time.monotonic() - started))
            self._resting_until = time.monotonic() + rest
        self._built = catalog, stamp
        return catalog

    def _still_serves(self, catalog: Catalog, then: Stamp, now: Stamp) -> bool:
        if now == then:
            return True
        if now.file != then.file or time.monotonic() >= self._resting_until:
            return False
        with file_errors(self._path), closing(connect_read_only(self._path)) as connection:
            return schema_fingerprint(connection) == catalog.fingerprint


class Catalogs:
    def __init__(self, capacity: int = 32, least_rest_seconds: float = 2.0) -> None:
        self._capacity = capacity
        self._least_rest = least_rest_seconds
        self._entries: OrderedDict[Path, _Entry] = OrderedDict()
        self._threads = ThreadPoolExecutor(_THREADS, "catalog")
        self._stop = threading.Event()
        self._tasks: set[asyncio.Task[Catalog]] = set()

    async def get(self, path: Path) -> Catalog:
        # A caller that gives up leaves the build running, for the next one.
        task = asyncio.create_task(self._current(path))
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return await asyncio.shield(task)

    async def close(self) -> None:
        self._stop.set()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._threads.shutdown()

    async def _current(self, path: Path) -> Catalog:
        entry = self._entries.setdefault(path, _Entry(path, self._least_rest, self._stop))
        self._entries.move_to_end(path)
        try:
            async with entry.lock:
                catalog = await asyncio.wrap_future(self._threads.submit(entry.current))
        except Exception:
            self._entries.pop(path, None)
            raise
        while len(self._entries) > self._capacity:
            self._entries.popitem(last=False)
        return catalog

    def _forget(self, task: asyncio.Task[Catalog]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.exception()  # Its caller may be gone, and asyncio would log it as unread.
