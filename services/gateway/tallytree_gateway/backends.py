"""The four services, and stubs that call them as whoever made the HTTP request."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, cast

import grpc

from tallytree.graphstore.v1 import graphstore_pb2, graphstore_pb2_grpc
from tallytree.memory.v1 import memory_pb2, memory_pb2_grpc
from tallytree.metadata import TRACE_KEY, Metadata, identity_metadata
from tallytree.orchestrator.v1 import orchestrator_pb2, orchestrator_pb2_grpc
from tallytree.sqlgen.v1 import sqlgen_pb2, sqlgen_pb2_grpc
from tallytree_gateway.checks import check_way_to
from tallytree_runtime.dialing import open_channel
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.logs import current_request_id
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.operations import trace_metadata

DESCRIPTORS = {
    "orchestrator": orchestrator_pb2.DESCRIPTOR.services_by_name["OrchestratorService"],
    "graphstore": graphstore_pb2.DESCRIPTOR.services_by_name["GraphStoreService"],
    "memory": memory_pb2.DESCRIPTOR.services_by_name["MemoryService"],
    "sqlgen": sqlgen_pb2.DESCRIPTOR.services_by_name["SqlGenService"],
}
_STUBS: dict[str, Callable[[grpc.aio.Channel], object]] = {
    "orchestrator": orchestrator_pb2_grpc.OrchestratorServiceStub,
    "graphstore": graphstore_pb2_grpc.GraphStoreServiceStub,
    "memory": memory_pb2_grpc.MemoryServiceStub,
    "sqlgen": sqlgen_pb2_grpc.SqlGenServiceStub,
}


class Backends:
    """One channel to each service, shared by all requests. It carries no identity of its own."""

    def __init__(self, settings: Settings) -> None:
        self.channels: dict[str, grpc.aio.Channel] = {}
        for name in _STUBS:
            check_way_to(address := getattr(settings, f"{name}_address"), settings)
            self.channels[name] = open_channel(
                settings,
                address,
                name=f"the {name} service",
                metadata=tuple,
                timeout=settings.call_timeout_seconds,
            )
        self.stubs = {name: _STUBS[name](channel) for name, channel in self.channels.items()}

    async def close(self) -> None:
        for channel in self.channels.values():
            await channel.close()


@dataclass(frozen=True)
class _StubWithMetadata:
    stub: object
    metadata: Metadata

    def __getattr__(self, method: str) -> Any:
        return partial(getattr(self.stub, method), metadata=self.metadata)


@dataclass(frozen=True, repr=False)
class Services:
    """Stubs that call as one person: by token with sign-in on, and by name with it off."""

    backends: Backends
    token: str = ""
    # Empty means the services' default user.
    user: str = ""

    def named(self, user: str | None) -> Self:
        """As the user that a request names, if it does. A token is never overruled."""
        if self.token or not user:
            return self
        return replace(self, user=Principal(DEFAULT_TENANT, user).subject)

    def stub(self, service: str) -> Any:
        return _StubWithMetadata(self.backends.stubs[service], self.metadata)

    @property
    def metadata(self) -> Metadata:
        identity = identity_metadata(self.user or None, self.token or None)
        return (*identity, (TRACE_KEY, current_request_id()), *trace_metadata())

    @property
    def orchestrator(self) -> "orchestrator_pb2_grpc.OrchestratorServiceAsyncStub":
        return cast("orchestrator_pb2_grpc.OrchestratorServiceAsyncStub", self.stub("orchestrator"))

    @property
    def graphstore(self) -> "graphstore_pb2_grpc.GraphStoreServiceAsyncStub":
        return cast("graphstore_pb2_grpc.GraphStoreServiceAsyncStub", self.stub("graphstore"))

    @property
    def sqlgen(self) -> "sqlgen_pb2_grpc.SqlGenServiceAsyncStub":
        return cast("sqlgen_pb2_grpc.SqlGenServiceAsyncStub", self.stub("sqlgen"))
