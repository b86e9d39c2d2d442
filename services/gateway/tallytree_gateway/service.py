"""Serves the gateway on the running event loop."""

import asyncio
import math
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import structlog
import uvicorn

from tallytree_gateway.app import create_app
from tallytree_gateway.backends import Backends
from tallytree_gateway.certificates import server_context
from tallytree_gateway.listening import local_url
from tallytree_gateway.sign_in.setup import SignIn
from tallytree_runtime.dialing import tls_of
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.opening import Observers, open_telemetry

log = structlog.get_logger()

_LAST_WORD_SECONDS = 2


@asynccontextmanager
async def serve_gateway(
    settings: Settings, listener: socket.socket, observers: Observers | None = None
) -> AsyncIterator[str]:
    """Serve on a socket from `listen`, and yield the URL."""
    async with AsyncExitStack() as stack:
        telemetry = open_telemetry(settings, ["gateway"], observers)
        observer = (await stack.enter_async_context(telemetry))["gateway"]
        backends = Backends(settings)
        stack.push_async_callback(backends.close)
        sign_in = SignIn(settings, backends)
        stack.push_async_callback(sign_in.close)
        tls = tls_of(settings) if settings.tls_cert_file else None
        config = uvicorn.Config(
            create_app(settings, backends, sign_in, observer),
            ssl_context_factory=(lambda *_: server_context(tls)) if tls else None,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            # Longer than load balancers keep an idle connection, or they would reuse closed ones.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=math.ceil(settings.shutdown_grace_seconds)
            + _LAST_WORD_SECONDS,
        )
        config.load()
        # `Server.serve` would take over the signals, which belong to the command.
        server = uvicorn.Server(config)
        server.lifespan = config.lifespan_class(config)
        await server.startup([listener])
        stack.push_async_callback(_stop, server, backends, settings.shutdown_grace_seconds)
        stack.callback(asyncio.create_task(server.main_loop()).cancel)
        url = local_url(settings, listener)
        log.info("serving", services=["gateway"], address=url)
        yield url


async def _stop(server: uvicorn.Server, backends: Backends, grace_seconds: float) -> None:
    """Let requests finish. Streams that are still open then end with an error that says why."""
    stopping = asyncio.create_task(server.shutdown())
    await asyncio.wait([stopping], timeout=grace_seconds)
    await backends.close()
    await stopping
