"""Lets a run wait while a service that it needs is restarted. Other callers fail at once."""

import asyncio
import copy
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Collection
from contextlib import aclosing
from functools import partial
from typing import Any

import structlog

from tallytree.errors import Unavailable
from tallytree_orchestrator.runs.leases import lease_in_hand
from tallytree_runtime.peers import Peers

_OUTAGES = ("SERVICE_UNAVAILABLE", "SHUTTING_DOWN", "STORE_UNAVAILABLE", "STORE_BUSY")
_PAUSE_SECONDS = 0.25
# Failures this close together, with no success between, are one outage.
_SAME_OUTAGE_SECONDS = 60

# Only calls that change nothing the second time: what a run stores has an id derived from its own.
# A turn goes on without memory, so only a run that is to add memories waits for it.
_AWAITED = {
    "graphstore": ("GetBranch", "SaveChanges"),
    "sqlgen": ("GetSource", "GetCatalog", "Plan", "Preview", "BuildPage"),
    "memory": ("AddMemories",),
}

log = structlog.get_logger()


def waiting_out_outages(peers: Peers, seconds: float) -> Peers:
    patient = copy.copy(peers)
    for service, methods in _AWAITED.items():
        setattr(patient, service, _PatientStub(getattr(peers, service), methods, seconds))
    return patient


class _PatientStub:
    def __init__(self, stub: object, methods: Collection[str], seconds: float) -> None:
        self._stub = stub
        self._methods = methods
        self._seconds = seconds
        # The wait is the outage's, not each call's, so a long one does not slow every run.
        self._first_failure = self._last_failure = float("-inf")

    def __getattr__(self, method: str) -> Any:
        call = getattr(self._stub, method)
        if method not in self._methods or lease_in_hand.get(None) is None:
            return call
        return partial(self._stream if method == "Preview" else self._answer, call)

    async def _answer(self, call: Callable[..., Awaitable[Any]], *args: Any, **options: Any) -> Any:
        while True:
            try:
                response = await call(*args, **options)
            except Unavailable as failure:
                await self._wait_or_raise(failure)
            else:
                self._last_failure = float("-inf")
                return response

    async def _stream(
        self, call: Callable[..., Any], *args: Any, **options: Any
    ) -> AsyncGenerator[Any, None]:
        """Rows that were passed on can't be taken back here, so it waits only before the first."""
        has_begun = False
        while True:
            try:
                async with aclosing(call(*args, **options)) as parts:
                    async for part in parts:
                        has_begun, self._last_failure = True, float("-inf")
                        yield part
                return
            except Unavailable as failure:
                if has_begun:
                    raise
                await self._wait_or_raise(failure)

    async def _wait_or_raise(self, failure: Unavailable) -> None:
        if failure.reason not in _OUTAGES:
            raise failure
        now = time.monotonic()
        if is_news := now - self._last_failure > _SAME_OUTAGE_SECONDS:
            self._first_failure = now
        self._last_failure = now
        if now - self._first_failure >= self._seconds:
            raise failure
        if is_news:
            log.warning("waiting for a service", why=failure.message)
        await asyncio.sleep(_PAUSE_SECONDS)
