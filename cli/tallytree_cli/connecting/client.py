"""Finds the services: TALLYTREE_SERVER, else the home's `up`, else inside this command."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from grpc_health.v1 import health_pb2, health_pb2_grpc

from tallytree import Client
from tallytree.addresses import is_local, port_of
from tallytree.channels import Transport, sync_channel
from tallytree.errors import NotFound
from tallytree_cli.connecting.home_lock import HomeLock
from tallytree_cli.connecting.hosting import SERVICES, hosted_in_background
from tallytree_runtime.dialing import transport_options
from tallytree_runtime.home import prepare_home, read_service_key
from tallytree_runtime.settings import Settings, load_settings

FULL_NAMES = {
    "orchestrator": "tallytree.orchestrator.v1.OrchestratorService",
    "graphstore": "tallytree.graphstore.v1.GraphStoreService",
    "memory": "tallytree.memory.v1.MemoryService",
    "sqlgen": "tallytree.sqlgen.v1.SqlGenService",
}
_HEALTH_SECONDS = 30
# Services inside a command serve that command alone, whatever a server here would listen on.
_PRIVATE = {
    "host": "127.0.0.1",
    **dict.fromkeys(("tls", "mutual_tls"), False),
    **dict.fromkeys(("tls_cert_file", "tls_key_file", "tls_ca_file", "tls_server_name")),
    **dict.fromkeys(("client_port", "health_port", "metrics_port")),
    **dict.fromkeys(("user_calls_per_minute", "user_concurrent_calls", "user_active_runs"), 0),
}


@contextmanager
def connect(needed: Sequence[str] = SERVICES) -> Iterator[Client]:
    settings = load_settings()
    elsewhere = {}
    with ExitStack() as stack:
        if address := settings.server:
            port_of(address, "TALLYTREE_SERVER")
            transport = transport_options(settings)
            elsewhere = _served_elsewhere(address, settings, transport, needed)
        elif address := HomeLock(prepare_home(settings)).find_holder():
            transport = transport_options(settings, address)
        else:
            private = settings.model_copy(update=_PRIVATE)
            address = stack.enter_context(hosted_in_background(needed, private))
            transport = Transport()
        token = settings.token.get_secret_value() if settings.token else None
        addresses = [address, *elsewhere.values()]
        yield stack.enter_context(
            Client(
                address,
                token=token,
                user=settings.user,
                service_key=None if token else service_key_for(addresses, settings),
                graphstore_address=elsewhere.get("graphstore"),
                memory_address=elsewhere.get("memory"),
                sqlgen_address=elsewhere.get("sqlgen"),
                **transport,
            )
        )


def service_key_for(addresses: Sequence[str], settings: Settings) -> str | None:
    """The home's key makes its holder the operator, so it leaves this machine only on request."""
    local = all(map(is_local, addresses))
    return read_service_key(settings) if local or settings.service_key else None


def _served_elsewhere(
    address: str, settings: Settings, transport: Transport, needed: Sequence[str]
) -> dict[str, str]:
    """Where the services are that this server lacks, as a lone orchestrator does."""
    elsewhere = {}
    channel = sync_channel(
        address, name="Tallytree", metadata=tuple, timeout=_HEALTH_SECONDS, retry=True, **transport
    )
    with closing(channel):
        health: Any = health_pb2_grpc.HealthStub(channel)
        for name in set(needed) - {"orchestrator"}:
            try:
                health.Check(health_pb2.HealthCheckRequest(service=FULL_NAMES[name]))
            except NotFound:
                elsewhere[name] = getattr(settings, f"{name}_address")
    return elsewhere
