"""The services in this process, as `tallytree up` runs them, and the bare call they are held to."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, redirect_stderr
from pathlib import Path
from typing import Any

import grpc

from benchmarks.speed.sampling import Case, timed
from tallytree import AsyncClient
from tallytree_cli.connecting.hosting import SERVICES, host_services
from tallytree_runtime.settings import Settings


@asynccontextmanager
async def hosted(folder: Path, *services: str, **settings: Any) -> AsyncIterator[AsyncClient]:
    """The named services, or all four, and a client. Their log goes to server.log in `folder`."""
    for name in [name for name in os.environ if name.startswith("TALLYTREE_")]:
        del os.environ[name]
    options = Settings(_env_file=None, **{"home": folder / "home", "time_zone": "UTC"} | settings)
    with (folder / "server.log").open("a") as log, redirect_stderr(log):
        async with (
            host_services(services or SERVICES, options, 0, long_lived=True) as address,
            AsyncClient(address) as client,
        ):
            yield client


@asynccontextmanager
async def empty_rpc() -> AsyncIterator[Case]:
    """A unary call of no bytes over loopback, with none of Tallytree at either end."""

    async def nothing(request: bytes, context: object) -> bytes:
        return b""

    server = grpc.aio.server()
    methods = {"Call": grpc.unary_unary_rpc_method_handler(nothing)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Empty", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            call = channel.unary_unary("/Empty/Call")
            yield timed(lambda: call(b""), times=5)
    finally:
        await server.stop(None)
