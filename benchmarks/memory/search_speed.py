"""What a search over gRPC costs, against embedding its query, in one run.

    uv run python benchmarks/memory/search_speed.py [--users 100] [--facts 1000] [--large 10000]

The users hold the same facts, so that each is embedded once while the index is filled.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from tallytree import AsyncClient
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_memory.embedding.model import EmbeddingModel, embedding_model
from tallytree_memory.embedding.vectors import Vectors
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.memories import Draft
from tallytree_memory.service import MIGRATIONS, open_service
from tallytree_memory.store import reading, writing
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.logs import configure_logging
from tallytree_runtime.server import host
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import open_database

THINGS = [
    "report",
    "budget",
    "invoice",
    "forecast",
    "audit",
    "contract",
    "shipment",
    "review",
    "launch",
    "survey",
]
PLACES = ["Oslo", "Lima", "Cairo", "Seoul", "Dublin", "Austin", "Perth", "Quito", "Riga", "Accra"]
VERBS = [
    "delayed",
    "approved",
    "cancelled",
    "moved",
    "signed",
    "checked",
    "planned",
    "paid",
    "closed",
    "shared",
]
QUERIES = [f"when was the {thing} in {place} approved?" for thing, place in product(THINGS, PLACES)]


class RememberingModel(EmbeddingModel):
    """Embeds each text once, however many users hold it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._known: dict[str, Vectors] = {}

    async def embed(self, texts: Sequence[str]) -> list[Vectors]:
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, await embedding_model(self.name).embed(new), strict=True))
        return [self._known[text] for text in texts]


async def fill(settings: Settings, counts: dict[str, int]) -> None:
    chance = random.Random(0)
    facts = [
        Draft(f"{chance.choice(PLACES)} {chance.choice(THINGS)} {n} {chance.choice(VERBS)}")
        for n in range(max(counts.values()))
    ]
    async with open_database(settings, "memory", MIGRATIONS) as database:
        indexer = Indexer(database, RememberingModel(settings.embedding_model), settings)
        for user, count in counts.items():
            owner = Principal(DEFAULT_TENANT, user)
            for start in range(0, count, 1000):
                await database.write(writing.insert, owner, facts[start : min(count, start + 1000)])
            await indexer.vectors(owner, await database.read(reading.revision, owner))
        await indexer.close()


async def compare(label: str, client: AsyncClient, settings: Settings) -> None:
    model = embedding_model(settings.embedding_model)
    await client.memory.SearchMemories(pb.SearchMemoriesRequest(query="warm up"))
    embedding, searching = [], []
    for query in QUERIES:
        started = time.perf_counter()
        await model.embed([query])
        between = time.perf_counter()
        found = await client.memory.SearchMemories(pb.SearchMemoriesRequest(query=query))
        searching.append(time.perf_counter() - between)
        embedding.append(between - started)
        assert found.matches
    search, embed = statistics.median(searching) * 1000, statistics.median(embedding) * 1000
    print(f"{label}: search {search:.1f} ms, embedding {embed:.1f} ms, ratio {search / embed:.2f}")


async def main(users: int, facts: int, large: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home))
        configure_logging(settings, "error")
        await fill(settings, {f"user{n}": facts for n in range(users)} | {"large": large})
        async with host({"memory": open_service}, settings, 0, long_lived=False) as address:
            print(f"{users * facts + large:,} facts of {users + 1} users")
            for name, count in (("user0", facts), ("large", large)):
                async with AsyncClient(address, user=name) as client:
                    await compare(f"a user with {count:,}", client, settings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=100)
    parser.add_argument("--facts", type=int, default=1000)
    parser.add_argument("--large", type=int, default=10_000)
    asyncio.run(main(**vars(parser.parse_args())))
