"""The other services, called on behalf of the current principal."""

from typing import cast

import grpc

from tallytree.graphstore.v1.graphstore_pb2_grpc import GraphStoreServiceStub
from tallytree.memory.v1.memory_pb2_grpc import MemoryServiceStub
from tallytree.metadata import TRACE_KEY, Metadata
from tallytree.sqlgen.v1.sqlgen_pb2_grpc import SqlGenServiceStub
from tallytree_runtime.dialing import open_channel
from tallytree_runtime.identity import current_principal, on_behalf_of
from tallytree_runtime.logs import current_request_id
from tallytree_runtime.settings import Settings
from tallytree_runtime.silence import WatchedChannel
from tallytree_runtime.telemetry.operations import trace_metadata


class Peers:
    """Stubs whose calls raise `TallytreeError`. Cancelling the caller cancels the call."""

    def __init__(self, settings: Settings, service_key: str, *, hosts_memory: bool) -> None:
        self._hosts_memory = hosts_memory
        self._service_key = service_key
        self._timeout = settings.call_timeout_seconds
        self._channels: list[grpc.aio.Channel] = []
        self.graphstore = GraphStoreServiceStub(self._open("graphstore", settings))
        self.memory = MemoryServiceStub(self._open("memory", settings))
        self.sqlgen = SqlGenServiceStub(self._open("sqlgen", settings))

    async def close(self) -> None:
        for channel in self._channels:
            await channel.close()

    def _open(self, service: str, settings: Settings) -> grpc.aio.Channel:
        channel = open_channel(
            settings,
            getattr(settings, f"{service}_address"),
            name=f"the {service} service",
            metadata=self._metadata,
            timeout=self._timeout,
        )
        # Pages can do without memory, so they should not wait on one that hangs.
        if service == "memory" and not self._hosts_memory:
            watched = WatchedChannel(channel, service, settings.fallback_seconds)
            channel = cast(grpc.aio.Channel, watched)
        self._channels.append(channel)
        return channel

    def _metadata(self) -> Metadata:
        identity = on_behalf_of(current_principal(), self._service_key)
        return (*identity, (TRACE_KEY, current_request_id()), *trace_metadata())
