"""Real servers whose methods a test writes, and short ways to ask who one is."""

from contextlib import asynccontextmanager

import grpc
from google.protobuf import message_factory

from tallytree import AsyncClient
from tallytree.access.v1.access_pb2 import WhoAmIRequest
from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.memory.v1 import memory_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2
from tallytree_runtime.server import Service, host
from tallytree_runtime.settings import Settings

STRONG_KEY = "0123456789abcdef" * 2
_METHODS = {
    method.name: method
    for module in (orchestrator_pb2, graphstore_pb2, memory_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


@asynccontextmanager
async def serving(home, methods=None, *, port=0, **settings):
    """Serve `{"GetMemory": handler}`, where a handler takes the request and the server's peers."""

    @asynccontextmanager
    async def open_service(environment):
        def register(server):
            for name, handler in (methods or {}).items():
                server.add_generic_rpc_handlers([_bound(name, handler, environment.peers)])

        yield Service("tallytree.memory.v1.MemoryService", register)

    options = Settings(_env_file=None, home=home, **settings)
    async with host({"memory": open_service}, options, port, long_lived=False) as address:
        yield address


def _bound(name, handler, peers):
    method = _METHODS[name]
    sides = ("stream" if s else "unary" for s in (method.client_streaming, method.server_streaming))
    described = getattr(grpc, "{}_{}_rpc_method_handler".format(*sides))(
        lambda request, _: handler(request, peers),
        message_factory.GetMessageClass(method.input_type).FromString,
        message_factory.GetMessageClass(method.output_type).SerializeToString,
    )
    return grpc.method_handlers_generic_handler(
        method.containing_service.full_name, {name: described}
    )


async def who(address, token=None, **options):
    async with AsyncClient(address, token=token, **options) as client:
        return await client.access.WhoAmI(WhoAmIRequest())


def port_in(address):
    return int(address.rpartition(":")[2])
