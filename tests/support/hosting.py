"""Real services on a loopback port, and stubs that reach them over real channels."""

import importlib
import socket
from contextlib import asynccontextmanager
from urllib.parse import quote

from tallytree.channels import async_channel
from tallytree.graphstore.v1.graphstore_pb2_grpc import GraphStoreServiceStub
from tallytree.memory.v1.memory_pb2_grpc import MemoryServiceStub
from tallytree.metadata import SERVICE_KEY, USER_KEY
from tallytree.orchestrator.v1.orchestrator_pb2_grpc import OrchestratorServiceStub
from tallytree.sqlgen.v1.sqlgen_pb2_grpc import SqlGenServiceStub
from tallytree_runtime.home import read_service_key
from tallytree_runtime.server import host
from tallytree_runtime.settings import Settings
from tests.support.stores import store_of

SERVICES = ("orchestrator", "graphstore", "memory", "sqlgen")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Caller:
    """One user's stubs. Their calls raise `TallytreeError`."""

    def __init__(self, channel):
        self.orchestrator = OrchestratorServiceStub(channel)
        self.graphstore = GraphStoreServiceStub(channel)
        self.memory = MemoryServiceStub(channel)
        self.sqlgen = SqlGenServiceStub(channel)


class Hosted:
    def __init__(self, address, settings):
        self.address = address
        self.settings = settings
        self.channels = []

    def caller(self, user="ann", *, operator=False):
        """A client with a connection of its own. Only the operator may add any file as a source."""
        metadata = [(USER_KEY, quote(user))] if user else []
        if operator:
            metadata.append((SERVICE_KEY, read_service_key(self.settings)))
        channel = async_channel(
            self.address, name="the test server", metadata=lambda: metadata, timeout=120
        )
        self.channels.append(channel)
        return Caller(channel)


@asynccontextmanager
async def hosted(home, *services, port=0, **settings):
    """Serve the named services, or all four. The others are down unless given an address."""
    down = f"127.0.0.1:{free_port()}"
    addresses = {f"{name}_address": down for name in SERVICES}
    settings = {"outage_wait_seconds": 0} | store_of(home) | settings
    options = Settings(_env_file=None, home=home, **{"time_zone": "UTC"} | addresses | settings)
    openers = {
        name: importlib.import_module(f"tallytree_{name}.service").open_service
        for name in services or SERVICES
    }
    async with host(openers, options, port, long_lived=False) as address:
        server = Hosted(address, options)
        try:
            yield server
        finally:
            for channel in server.channels:
                await channel.close()
