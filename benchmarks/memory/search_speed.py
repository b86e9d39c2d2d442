"""What a search over gRPC costs, against embedding its query, in one run.

    uv run python benchmarks/memory/search_speed.py [--users 100] [--facts 1000] [--large 10000]

Every fact is really embedded, so the full size takes many minutes to set up.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

from tallytree import AsyncClient
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_memory.embedding.model import embedding_model
from tallytree_memory.service import open_service
from tallytree_runtime.logs import configure_logging
from tallytree_runtime.server import host
from tallytree_runtime.settings import Settings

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


async def fill(client: AsyncClient, count: int, chance: random.Random) -> None:
    for start in range(0, count, 1000):
        texts = (
            f"{chance.choice(PLACES)} {chance.choice(THINGS)} {n} {chance.choice(VERBS)}"
            for n in range(start, min(count, start + 1000))
        )
        facts = [pb.Memory(text=text) for text in texts]
        await client.memory.AddMemories(pb.AddMemoriesRequest(memories=facts))
    async for _ in client.memory.IndexMemories(pb.IndexMemoriesRequest(), timeout=None):
        pass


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
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home))
        configure_logging(settings, "error")
        async with host({"memory": open_service}, settings, 0, long_lived=False) as address:
            for name, count in [*((f"user{n}", facts) for n in range(users)), ("large", large)]:
                async with AsyncClient(address, user=name) as client:
                    await fill(client, count, chance)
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
