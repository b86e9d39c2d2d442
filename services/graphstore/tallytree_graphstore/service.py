"""Opens the graphstore service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree.graphstore.v1 import graphstore_pb2_grpc as pb_grpc
from tallytree_graphstore.history import History
from tallytree_graphstore.servicer import GraphStoreServicer
from tallytree_runtime.server import Environment, Service
from tallytree_runtime.storage.database import open_database

MIGRATIONS = Path(__file__).with_name("migrations")


@asynccontextmanager
async def open_service(environment: Environment) -> AsyncIterator[Service]:
    async with open_database(environment.settings, "graphstore", MIGRATIONS) as database:
        servicer = GraphStoreServicer(History(database))
        yield Service(
            pb.DESCRIPTOR.services_by_name["GraphStoreService"].full_name,
            partial(pb_grpc.add_GraphStoreServiceServicer_to_server, servicer),
        )
