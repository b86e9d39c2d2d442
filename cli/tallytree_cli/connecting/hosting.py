"""Starts services in this process. Nothing else in the command line imports them."""

import asyncio
import gc
import importlib
import threading
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)

from tallytree_runtime.logs import configure_logging
from tallytree_runtime.privacy import switch_off_telemetry
from tallytree_runtime.server import host
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.opening import Observers, open_telemetry

SERVICES = ("orchestrator", "graphstore", "memory", "sqlgen")
# At Python's default of 700, full collections come often, slow the start and stop every stream.
_OBJECTS_BETWEEN_COLLECTIONS = 5000


def host_services(
    names: Sequence[str],
    settings: Settings,
    port: int,
    *,
    long_lived: bool,
    observers: Observers | None = None,
) -> AbstractAsyncContextManager[str]:
    configure_logging(settings, "info" if long_lived else "error")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    switch_off_telemetry()  # Some libraries read their switches as they are imported.
    openers = {n: importlib.import_module(f"tallytree_{n}.service").open_service for n in names}
    return host(openers, settings, port, long_lived=long_lived, observers=observers)


@asynccontextmanager
async def host_gateway(
    names: Sequence[str], settings: Settings, port: int
) -> AsyncIterator[tuple[str, str]]:
    """Serve the gateway, before these services if any. Yields their address and its URL."""
    from tallytree_gateway.listening import listen

    configure_logging(settings, "info")
    async with AsyncExitStack() as stack:
        listener, address = stack.enter_context(listen(settings)), ""
        observers = await stack.enter_async_context(open_telemetry(settings, (*names, "gateway")))
        if names:
            services = host_services(names, settings, port, long_lived=True, observers=observers)
            address = await stack.enter_async_context(services)
            settings = settings.model_copy(update={f"{n}_address": address for n in names})
        from tallytree_gateway.service import serve_gateway

        yield address, await stack.enter_async_context(serve_gateway(settings, listener, observers))


@contextmanager
def hosted_in_background(names: Sequence[str], settings: Settings) -> Iterator[str]:
    """Serve on a free port from a thread, which leaves this one the terminal and Ctrl-C."""
    services = host_services(names, settings, 0, long_lived=False)
    started: Future[str] = Future()
    finished: Future[None] = Future()

    async def serve() -> None:
        try:
            async with services as address:
                started.set_result(address)
                await asyncio.wrap_future(finished)
        except BaseException as failure:
            if started.done():
                raise
            started.set_exception(failure)

    thread = threading.Thread(target=lambda: asyncio.run(serve()), name="services", daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        finished.set_result(None)
        thread.join()
