"""Puts the memory service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from tallytree.memory.v1 import memory_pb2, memory_pb2_grpc
from tallytree_memory.embedding.model import embedding_model
from tallytree_memory.index.background import BackgroundIndexing
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.keeper import Keeper
from tallytree_memory.learning.learner import Learner
from tallytree_memory.servicer import MemoryServicer
from tallytree_runtime.server import Environment, Service
from tallytree_runtime.storage.database import open_database

MIGRATIONS = Path(__file__).with_name("migrations")


@asynccontextmanager
async def open_service(environment: Environment) -> AsyncIterator[Service]:
    settings = environment.settings
    async with open_database(settings, "memory", MIGRATIONS) as database:
        model = embedding_model(settings.embedding_model)
        indexer = Indexer(database, model, settings)
        background = BackgroundIndexing(database, indexer)
        learner = Learner(database, indexer, settings, background.changed)
        keeper = Keeper(
            database, model, indexer, learner, background.changed, settings.max_message_characters
        )

        async def start() -> None:
            await learner.start()
            if environment.long_lived:
                await background.start()

        try:
            yield Service(
                full_name=memory_pb2.DESCRIPTOR.services_by_name["MemoryService"].full_name,
                register=partial(
                    memory_pb2_grpc.add_MemoryServiceServicer_to_server,
                    MemoryServicer(keeper, learner),
                ),
                start=start,
            )
        finally:
            await learner.stop()
            await background.stop()
            await indexer.close()
