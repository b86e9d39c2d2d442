"""Hosts any set of services on one port, with health, reflection and a graceful stop."""

import ipaddress
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any, cast

import grpc
import structlog
from google.protobuf import descriptor_pool
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from tallytree.channels import MAX_MESSAGE_BYTES
from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_runtime.home import ensure_service_key, prepare_home
from tallytree_runtime.interceptor import CallInterceptor
from tallytree_runtime.peers import Peers
from tallytree_runtime.privacy import switch_off_telemetry
from tallytree_runtime.settings import Settings

log = structlog.get_logger()

_OPTIONS = (
    # Otherwise a second server binds the same port silently, and takes half of the calls.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
)


async def _nothing() -> None:
    return None


@dataclass(frozen=True)
class Service:
    """An opened service, ready to be served."""

    full_name: str
    register: Callable[[grpc.aio.Server], None]
    # Runs once the port is open, so it may call peers in the same process.
    start: Callable[[], Awaitable[None]] = _nothing
    # Runs before the port closes, to finish work that still needs those peers.
    drain: Callable[[], Awaitable[None]] = _nothing


@dataclass(frozen=True)
class Environment:
    """What a service is opened with."""

    settings: Settings
    peers: Peers
    # A server warms up in the background. A single command loads only what it turns out to need.
    long_lived: bool


ServiceOpener = Callable[[Environment], AbstractAsyncContextManager[Service]]


@asynccontextmanager
async def host(
    openers: Mapping[str, ServiceOpener], settings: Settings, port: int, *, long_lived: bool
) -> AsyncIterator[str]:
    """Serve these services, by short name, and yield the address. Port 0 picks a free one."""
    switch_off_telemetry()
    _require_loopback(settings.host)
    _require_free_port(settings.host, port)
    prepare_home(settings)
    service_key = ensure_service_key(settings)
    server = grpc.aio.server(
        interceptors=[CallInterceptor(settings, service_key)], options=_OPTIONS
    )
    hostname = f"[{settings.host}]" if ":" in settings.host else settings.host
    try:
        address = f"{hostname}:{server.add_insecure_port(f'{hostname}:{port}')}"
    except RuntimeError:
        raise _port_unusable(port, "it is already in use") from None
    settings = settings.model_copy(update={f"{name}_address": address for name in openers})

    async with AsyncExitStack() as stack:
        peers = Peers(settings, service_key)
        stack.push_async_callback(peers.close)
        environment = Environment(settings, peers, long_lived)
        try:
            services = [await stack.enter_async_context(o(environment)) for o in openers.values()]
        except BaseException:
            # Only a started server gives its port back.
            await server.start()
            await server.stop(None)
            raise
        checks = await _register(server, services)
        await server.start()
        stack.push_async_callback(server.stop, settings.shutdown_grace_seconds)
        for service in services:
            stack.push_async_callback(service.drain)
            await service.start()
        stack.push_async_callback(checks.enter_graceful_shutdown)
        log.info("serving", services=list(openers), address=address)
        yield address
    log.info("stopped", services=list(openers))


class _Symbols:
    """The default descriptor pool, which by itself cannot describe a single method."""

    def __getattr__(self, name: str) -> Any:
        return getattr(descriptor_pool.Default(), name)

    def FindFileContainingSymbol(self, symbol: str) -> Any:
        pool = descriptor_pool.Default()
        try:
            return pool.FindFileContainingSymbol(symbol)
        except KeyError:
            return pool.FindMethodByName(symbol).containing_service.file


async def _register(server: grpc.aio.Server, services: list[Service]) -> health.aio.HealthServicer:
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for service in services:
        service.register(server)
        await checks.set(service.full_name, health_pb2.HealthCheckResponse.SERVING)
    names = [service.full_name for service in services]
    reflection.enable_server_reflection(
        [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server, cast(Any, _Symbols())
    )
    return checks


def is_loopback(hostname: str) -> bool:
    try:
        return ipaddress.ip_address(hostname.strip("[]")).is_loopback
    except ValueError:
        return hostname == "localhost"


def _require_loopback(hostname: str) -> None:
    if not is_loopback(hostname):
        raise FailedPrecondition(
            "SIGN_IN_REQUIRED",
            f"Won't listen on {hostname}: without sign-in, anyone who reached it could act as any "
            "user. Set TALLYTREE_HOST to a loopback address, such as 127.0.0.1.",
        )


def _require_free_port(hostname: str, port: int) -> None:
    """Try the port first, because gRPC reports a failed bind with a page of its own logs."""
    if not 0 <= port <= 65535:
        raise InvalidArgument("INVALID_PORT", f"{port} is not a port. Give one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in hostname else socket.AF_INET
    try:
        socket.create_server((hostname, port), family=family).close()
    except OSError as failure:
        why = (failure.strerror or "").partition(" (")[0].lower()
        raise _port_unusable(port, "it is already in use" if "in use" in why else why) from None


def _port_unusable(port: int, why: str) -> FailedPrecondition:
    return FailedPrecondition(
        "PORT_UNAVAILABLE", f"Can't listen on port {port}: {why}. Choose another with --port."
    )
