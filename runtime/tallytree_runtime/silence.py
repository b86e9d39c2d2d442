"""Tells a service that hangs from one that is slow, so that only a slow one is waited for."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import grpc
import structlog
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tallytree.errors import DeadlineExceeded, TallytreeError, Unavailable
from tallytree_runtime.telemetry.operations import bare_context

log = structlog.get_logger()

_SLOW_SECONDS = 1


class WatchedChannel:
    """While a call is slow, the service's health is checked. If even that goes unanswered, calls
    fail at once, until it is answered.
    """

    def __init__(self, channel: grpc.aio.Channel, name: str, patience_seconds: float) -> None:
        self._channel = channel
        self._name = name
        self._patience_seconds = patience_seconds
        self._is_silent = False
        self._slow_calls: set[asyncio.Timeout] = set()
        self._checking: asyncio.Task[None] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._channel, name)

    def unary_unary(self, *method: Any, **options: Any) -> Callable[..., Awaitable[Any]]:
        send: Any = self._channel.unary_unary(*method, **options)

        async def call(request: Any, **arguments: Any) -> Any:
            if not self._is_silent:
                limit = asyncio.timeout(None)
                timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS, self._watch, limit)
                try:
                    async with limit:
                        return await send(request, **arguments)
                except TimeoutError:
                    if not limit.expired():
                        raise
                finally:
                    timer.cancel()
                    self._slow_calls.discard(limit)
            raise Unavailable(
                "SERVICE_UNAVAILABLE", f"The {self._name} service does not answer. Try again later."
            )

        return call

    async def close(self) -> None:
        if self._checking:
            self._checking.cancel()
            await asyncio.wait([self._checking])
        await self._channel.close()

    def _watch(self, limit: asyncio.Timeout) -> None:
        self._slow_calls.add(limit)
        if not self._checking or self._checking.done():
            self._checking = asyncio.create_task(self._check(), context=bare_context())

    async def _check(self) -> None:
        while self._slow_calls or self._is_silent:
            was_silent, self._is_silent = self._is_silent, await self._goes_unanswered()
            if not self._is_silent:
                await asyncio.sleep(_SLOW_SECONDS)
                continue
            if not was_silent:
                log.warning("a service does not answer", service=self._name)
            while self._slow_calls:
                self._slow_calls.pop().reschedule(0)

    async def _goes_unanswered(self) -> bool:
        health: Any = health_pb2_grpc.HealthStub(self._channel)
        try:
            request = health_pb2.HealthCheckRequest()
            await health.Check(request, metadata=(), timeout=self._patience_seconds)
        except TallytreeError as failure:
            # Calls to a service that refuses fail quickly by themselves.
            return isinstance(failure, DeadlineExceeded)
        return False
