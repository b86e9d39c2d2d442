"""Finds the services: TALLYTREE_SERVER, else the home's `up`, else inside this command."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from grpc_health.v1 import health_pb2, health_pb2_grpc

from tallytree import Client
from tallytree.channels import sync_channel
from tallytree.errors import InvalidArgument, NotFound
from tallytree_cli.connecting.home_lock import HomeLock
from tallytree_cli.connecting.hosting import SERVICES, hosted_in_background
from tallytree_runtime.home import prepare_home, read_service_key
from tallytree_runtime.server import is_loopback
from tallytree_runtime.settings import Settings, load_settings

_PEERS = {
    "graphstore": "tallytree.graphstore.v1.GraphStoreService",
    "memory": "tallytree.memory.v1.MemoryService",
    "sqlgen": "tallytree.sqlgen.v1.SqlGenService",
}
_HEALTH_SECONDS = 30


@contextmanager
def connect(needed: Sequence[str] = SERVICES) -> Iterator[Client]:
    settings = load_settings()
    with ExitStack() as stack:
        if address := settings.server:
            port_of(address, "TALLYTREE_SERVER")
            elsewhere = _served_elsewhere(address, settings, needed)
        else:
            address = HomeLock(prepare_home(settings)).find_holder()
            address = address or stack.enter_context(hosted_in_background(needed, settings))
            elsewhere = {}
        yield stack.enter_context(
            Client(
                address,
                user=settings.user,
                service_key=service_key_for([address, *elsewhere.values()], settings),
                graphstore_address=elsewhere.get("graphstore"),
                memory_address=elsewhere.get("memory"),
                sqlgen_address=elsewhere.get("sqlgen"),
            )
        )


def service_key_for(addresses: Sequence[str], settings: Settings) -> str | None:
    """The home's key makes its holder the operator, so it leaves this machine only on request."""
    local = all(is_loopback(address.rpartition(":")[0]) for address in addresses)
    return read_service_key(settings) if local or settings.service_key else None


def port_of(address: str, setting: str) -> int:
    hostname, _, port = address.rpartition(":")
    if hostname and "/" not in hostname and port.isdecimal() and 0 < int(port) < 65536:
        return int(port)
    raise InvalidArgument(
        "INVALID_SETTING", f"{setting} is not valid: write HOST:PORT, such as 127.0.0.1:50051."
    )


def _served_elsewhere(address: str, settings: Settings, needed: Sequence[str]) -> dict[str, str]:
    """Where the services are that this server lacks, as a lone orchestrator does."""
    elsewhere = {}
    channel = sync_channel(address, name="Tallytree", metadata=tuple, timeout=_HEALTH_SECONDS)
    with closing(channel):
        health: Any = health_pb2_grpc.HealthStub(channel)
        for name in _PEERS.keys() & needed:
            try:
                health.Check(health_pb2.HealthCheckRequest(service=_PEERS[name]))
            except NotFound:
                elsewhere[name] = getattr(settings, f"{name}_address")
    return elsewhere
