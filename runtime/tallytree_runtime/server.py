"""Hosts any set of services on one port, with health, reflection and a graceful stop."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any, cast

import grpc
import structlog
from google.protobuf import descriptor_pool
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from tallytree.access.v1.access_pb2_grpc import add_AccessServiceServicer_to_server
from tallytree.replicas import KEEPALIVE_MS, MAX_MESSAGE_BYTES
from tallytree_runtime.access import servicer as access
from tallytree_runtime.access.checks import check_access
from tallytree_runtime.access.sign_in import SignIn
from tallytree_runtime.home import ensure_service_key, prepare_home
from tallytree_runtime.interceptor import CallInterceptor
from tallytree_runtime.peers import Peers
from tallytree_runtime.ports import listen, open_ports, require_free_ports
from tallytree_runtime.privacy import switch_off_telemetry
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.observer import observed_by
from tallytree_runtime.telemetry.opening import Observers, open_telemetry

log = structlog.get_logger()

_MAX_METADATA_BYTES = 64 * 1024
_OPTIONS = (
    # Otherwise a second server binds the same port silently, and takes half of the calls.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Room for the longest token, or for the roles that it gives.
    ("grpc.max_metadata_size", _MAX_METADATA_BYTES),
    ("grpc.absolute_max_metadata_size", _MAX_METADATA_BYTES),
    ("grpc.enable_channelz", 0),
    # A client that has vanished must not hold a place among its user's open calls.
    ("grpc.keepalive_time_ms", 3 * KEEPALIVE_MS),
    ("grpc.http2.min_ping_interval_without_data_ms", KEEPALIVE_MS // 2),
    ("grpc.keepalive_permit_without_calls", 1),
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
    openers: Mapping[str, ServiceOpener],
    settings: Settings,
    port: int,
    *,
    long_lived: bool,
    observers: Observers | None = None,
) -> AsyncIterator[str]:
    """Serve these services, by short name, and yield their local address. Port 0 picks any."""
    switch_off_telemetry()
    check_access(settings, openers)
    async with (
        open_telemetry(settings, openers, observers) as observers,
        _serving(openers, settings, port, long_lived, observers) as address,
    ):
        yield address


@asynccontextmanager
async def _serving(
    openers: Mapping[str, ServiceOpener],
    settings: Settings,
    port: int,
    long_lived: bool,
    observers: Observers,
) -> AsyncIterator[str]:
    require_free_ports(settings, port)
    prepare_home(settings)
    service_key = ensure_service_key(settings)
    sign_in = SignIn(settings, service_key)
    # Clients look for new replicas when they reconnect. Calls that have begun run to their end.
    age = ("grpc.max_connection_age_ms", min(int(settings.connection_age_seconds * 1000), 2**30))
    # Otherwise a call that a busy server leaves waiting for 30 s fails as if the server were down.
    seconds = min(math.ceil(settings.call_timeout_seconds), 2**20)
    queueing = ("grpc.server_max_unrequested_time_in_server", max(30, seconds))
    server = grpc.aio.server(
        interceptors=[CallInterceptor(settings, sign_in, observers)],
        options=(*_OPTIONS, age, queueing),
    )
    address = open_ports(server, settings, port)
    settings = settings.model_copy(update={f"{name}_address": address for name in openers})

    async with AsyncExitStack() as stack:
        stack.push_async_callback(sign_in.close)
        peers = Peers(settings, service_key, hosts_memory="memory" in openers)
        stack.push_async_callback(peers.close)
        environment = Environment(settings, peers, long_lived)
        services = []
        try:
            for name, open_service in openers.items():
                with observed_by(observers[name]):
                    services.append(await stack.enter_async_context(open_service(environment)))
        except BaseException:
            # Only a started server gives its port back.
            await server.start()
            await server.stop(None)
            raise
        checks = await _register(server, services)
        await stack.enter_async_context(_health_port(settings, checks))
        await server.start()
        stack.push_async_callback(server.stop, settings.shutdown_grace_seconds)
        for name, service in zip(openers, services, strict=True):
            stack.push_async_callback(service.drain)
            with observed_by(observers[name]):
                await service.start()
        stack.push_async_callback(checks.enter_graceful_shutdown)
        log.info("serving", services=list(openers), address=address)
        yield address
    log.info("stopped", services=list(openers))


@asynccontextmanager
async def _health_port(
    settings: Settings, checks: health.aio.HealthServicer
) -> AsyncIterator[None]:
    if settings.health_port is None:
        yield
        return
    server = grpc.aio.server(options=_OPTIONS)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    listen(server, settings.host, settings.health_port, None)
    await server.start()
    try:
        yield
    finally:
        await server.stop(None)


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


class _ByName:
    """A server that finds each call's method by its name.

    Generated code also registers every method, and grpc.aio then waits on all of them anew after
    each call, which costs more the more methods there are.
    """

    def __init__(self, server: grpc.aio.Server) -> None:
        self.add_generic_rpc_handlers = server.add_generic_rpc_handlers

    def add_registered_method_handlers(self, *_: object) -> None:
        return


async def _register(real: grpc.aio.Server, services: list[Service]) -> health.aio.HealthServicer:
    server = cast(grpc.aio.Server, _ByName(real))
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for service in services:
        service.register(server)
        await checks.set(service.full_name, health_pb2.HealthCheckResponse.SERVING)
    add_AccessServiceServicer_to_server(access.AccessServicer(), server)
    names = [*(service.full_name for service in services), access.FULL_NAME]
    reflection.enable_server_reflection(
        [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server, cast(Any, _Symbols())
    )
    return checks
