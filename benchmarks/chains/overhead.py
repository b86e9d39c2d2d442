"""Measures the CPU time of a line of empty nodes, against a plain LangGraph graph.

    python benchmarks/chains/overhead.py [--rounds N] [--sizes N ...]

A chain's time is a whole RunChain call: validation, the sandbox's processes, the conversation, the
events and the client that reads them. The graph's is `ainvoke` alone, on the same checkpointer and
with the same durability. The cases take turns, so that a busy machine slows them alike.
"""

import argparse
import asyncio
import gc
import logging
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, TypedDict

import psutil
import structlog
from langgraph.graph import START, StateGraph

from tallytree import AsyncClient
from tallytree.chains import Chain
from tallytree_graphstore import service as graphstore
from tallytree_orchestrator import service as orchestrator
from tallytree_orchestrator.agent.saver import Saver
from tallytree_orchestrator.runs import leases, store
from tallytree_orchestrator.runs.model import NewRun
from tallytree_runtime.identity import Principal, acting_as
from tallytree_runtime.ids import new_id
from tallytree_runtime.server import host
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import Database, open_database


class State(TypedDict, total=False):
    unused: int


async def run_chain(client: AsyncClient, size: int) -> None:
    chain = Chain("line").add_node("n0", "start")
    for number in range(1, size):
        chain.add_node(f"n{number}", "code", code="{}").add_edge(f"n{number - 1}", f"n{number}")
    result = await chain.run_async(client)
    if result.status != "succeeded" or len(result.steps) != size:
        raise SystemExit(f"The chain did not finish: {result.error}")


def plain_graph(database: Database, size: int) -> Any:
    async def nothing(state: State) -> State:
        return {}

    graph, names = StateGraph(State), [f"n{number}" for number in range(size)]
    for name in names:
        graph.add_node(name, nothing)
    for source, target in pairwise([START, *names]):
        graph.add_edge(source, target)
    return graph.compile(checkpointer=Saver(database))


async def run_graph(database: Database, graph: Any) -> None:
    """The checkpointer writes only under a run's lease."""
    user = Principal("default", "benchmark")
    new = NewRun(new_id(), user, "plain", {}, "", new_id(), new_id())
    held = await database.write(lambda c: leases.take(c, store.create(c, new), 3600))
    leases.lease_in_hand.set(held)
    with acting_as(user):
        await graph.ainvoke({}, {"configurable": {"thread_id": new.run_id}}, durability="sync")


def cpu_seconds() -> float:
    """Of this process, and of the sandbox's."""
    own = psutil.Process()
    children = sum(sum(child.cpu_times()[:2]) for child in own.children(recursive=True))
    return time.process_time() + children + sum(own.cpu_times()[2:4])


async def measure(home: Path, rounds: int, sizes: list[int]) -> dict[tuple[str, int], float]:
    openers = {"orchestrator": orchestrator.open_service, "graphstore": graphstore.open_service}
    plain_settings = Settings(_env_file=None, home=home)
    times = defaultdict(list)
    async with (
        host(openers, Settings(_env_file=None, home=home / "chains"), 0, long_lived=False) as at,
        AsyncClient(at) as client,
        open_database(plain_settings, "orchestrator", orchestrator.MIGRATIONS) as database,
    ):
        cases: dict[tuple[str, int], Callable[[], Awaitable[None]]] = {
            ("graph", sizes[0]): partial(run_graph, database, plain_graph(database, sizes[0])),
            **{("chain", size): partial(run_chain, client, size) for size in sizes},
        }
        for warm_up in list(cases.values())[:2]:
            await warm_up()
        for _ in range(rounds):
            for name, case in cases.items():
                gc.collect()  # Or one case would pay for clearing up after the others.
                began = cpu_seconds()
                await case()
                times[name].append(cpu_seconds() - began)
    return {name: statistics.median(each) for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 500, 1000, 2000])
    args = parser.parse_args()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    with tempfile.TemporaryDirectory() as home:
        medians = asyncio.run(measure(Path(home), args.rounds, args.sizes))
    for (kind, size), seconds in medians.items():
        print(f"{kind}, {size:>5,} nodes: {seconds:5.2f} s, {1000 * seconds / size:.2f} ms a node")
    small, large = args.sizes[0], args.sizes[-1]
    ratio = medians["chain", small] / medians["graph", small]
    growth = (medians["chain", large] / large) / (medians["chain", small] / small)
    print(f"chain / graph at {small} nodes: {ratio:.2f} (the aim is at most 2)")
    print(f"a node's cost at {large:,} / at {small}: {growth:.2f} (1 is linear)")


if __name__ == "__main__":
    main()
