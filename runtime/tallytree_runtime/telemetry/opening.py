"""Turns on what the settings ask for."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

from tallytree.errors import InvalidArgument
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.observer import Observer

# By the short name of a service.
Observers = Mapping[str, Observer]


@asynccontextmanager
async def open_telemetry(
    settings: Settings, services: Iterable[str], shared: Observers | None = None
) -> AsyncIterator[Observers]:
    """A process has one metrics port, so a second host in it is given the first's as `shared`."""
    if shared:
        yield shared
        return
    async with AsyncExitStack() as stack:
        registry = collector = None
        if settings.metrics_port:
            from tallytree_runtime.telemetry.prometheus import Registry

            registry = Registry(settings.host, settings.metrics_port)
            stack.push_async_callback(asyncio.to_thread, registry.close)
        if settings.otlp_endpoint:
            from tallytree_runtime.telemetry.otlp import Collector

            try:
                collector = Collector(settings.otlp_endpoint)
            except ValueError as failure:
                raise InvalidArgument(
                    "INVALID_SETTING", f"An OTEL_* variable is not valid: {failure}"
                ) from None
            stack.push_async_callback(asyncio.to_thread, collector.close)
        yield {
            name: Observer(name, collector.tracer(name) if collector else None, registry)
            for name in services
        }
