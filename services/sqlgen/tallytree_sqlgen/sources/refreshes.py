"""Paces users' refreshes of shared data, since everyone's questions may wait for each of them."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable

from tallytree.errors import Unavailable
from tallytree_sqlgen.detached import Detached
from tallytree_sqlgen.sources.model import Source

_REST_PER_REFRESH = 10
# A rest with less than this left is waited out.
_PATIENCE_SECONDS = 5


class SharedRefreshes:
    def __init__(self) -> None:
        # By location. Infinite while one is under way.
        self._resting_until: dict[str, float] = {}
        self._running = Detached()

    async def run(self, source: Source, read: Callable[[], Awaitable[object]]) -> None:
        rest = self._resting_until.get(source.location, 0) - time.monotonic()
        if rest > _PATIENCE_SECONDS:
            why = "it is being read again now. Try again once that is done"
            if math.isfinite(rest):
                why = f"it has just been read. Try again in {math.ceil(rest)} s"
            raise Unavailable(
                "DATA_BUSY", f"Can't refresh {source.name!r}, which every user shares: {why}."
            )
        self._resting_until[source.location] = math.inf
        # Cancelling would not stop the database's work, and so must not end the turn.
        await asyncio.shield(self._running.start(self._after(rest, source.location, read)))

    async def _after(self, rest: float, place: str, read: Callable[[], Awaitable[object]]) -> None:
        await asyncio.sleep(rest)
        started = time.monotonic()
        try:
            await read()
        finally:
            now = time.monotonic()
            self._resting_until[place] = now + _REST_PER_REFRESH * (now - started)
