"""Keeps the catalogs that are in use, and rebuilds one when its database has changed."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.reading import read_catalog
from tallytree_sqlgen.detached import Detached
from tallytree_sqlgen.engines.engine import Engine, Stamp

_THREADS = 8
# A database that keeps changing gets at most a tenth of the time spent on rebuilding its catalog.
_REST_PER_BUILD = 10


class _Entry:
    def __init__(self, engine: Engine, least_rest: float, stop: threading.Event) -> None:
        self.lock = asyncio.Lock()
        self._engine = engine
        self._least_rest = least_rest
        self._stop = stop
        self._built: tuple[Catalog, Stamp] | None = None
        self._resting_until = 0.0
        self._expires = 0.0
        self._refreshes = {0}
        self.used_at = time.monotonic()

    def unchanged(self, refreshed_at: int) -> Catalog | None:
        # Read first, since a rebuild in another thread notes its refresh last.
        is_seen, built = refreshed_at in self._refreshes, self._built
        if is_seen and built and time.monotonic() < self._expires:
            self.used_at = time.monotonic()
            return built[0] if built[1] == self._engine.stamp() else None
        return None

    def current(self, refreshed_at: int) -> Catalog:
        stamp, anew = self._engine.stamp(), refreshed_at not in self._refreshes
        if self._built and not anew and self._still_serves(*self._built, stamp):
            return self._built[0]
        started = time.monotonic()
        catalog = read_catalog(self._engine, self._stop)
        now = time.monotonic()
        rest = max(self._least_rest, _REST_PER_BUILD * (now - started))
        if self._built:
            self._resting_until = now + rest
        self._expires = now + max(rest, stamp.lifetime)
        self._built = catalog, stamp
        self._refreshes.add(refreshed_at)
        return catalog

    def _still_serves(self, catalog: Catalog, then: Stamp, now: Stamp) -> bool:
        if now == then:
            return time.monotonic() < self._expires
        if now.identity != then.identity or time.monotonic() >= self._resting_until:
            return False
        return self._engine.fingerprint() == catalog.fingerprint


class Catalogs:
    def __init__(self, capacity: int = 32, least_rest_seconds: float = 2.0) -> None:
        self._capacity = capacity
        self._least_rest = least_rest_seconds
        self._entries: dict[Engine, _Entry] = {}
        self._threads = ThreadPoolExecutor(_THREADS, "catalog")
        self._stop = threading.Event()
        self._builds = Detached()

    async def get(self, engine: Engine, *, refreshed_at: int = 0) -> Catalog:
        """A time of refreshing that this replica has not yet seen rebuilds it."""
        return await asyncio.shield(self._builds.start(self._current(engine, refreshed_at)))

    def unchanged(self, engine: Engine, *, refreshed_at: int) -> Catalog | None:
        """Blocks, but builds nothing. None if `get` might have to."""
        entry = self._entries.get(engine)
        return entry.unchanged(refreshed_at) if entry else None

    async def close(self) -> None:
        self._stop.set()
        await self._builds.wait()
        self._threads.shutdown()

    async def _current(self, engine: Engine, refreshed_at: int) -> Catalog:
        entry = self._entries.setdefault(engine, _Entry(engine, self._least_rest, self._stop))
        entry.used_at = time.monotonic()
        try:
            async with entry.lock:
                work = self._threads.submit(entry.current, refreshed_at)
                catalog = await asyncio.wrap_future(work)
        except Exception:
            self._entries.pop(engine, None)
            raise
        while len(self._entries) > self._capacity:
            del self._entries[min(self._entries, key=lambda key: self._entries[key].used_at)]
        return catalog
