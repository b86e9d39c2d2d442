"""What the services hold for a user once the faults are over, read through their API."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from benchmarks.faults.cluster import PATIENCE_SECONDS
from tallytree import AsyncClient
from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.memory.v1 import memory_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.paging import paginate_async
from tallytree.sqlgen.v1 import sqlgen_pb2

ENDED = (pb.RUN_STATE_SUCCEEDED, pb.RUN_STATE_FAILED, pb.RUN_STATE_CANCELLED)


@dataclass
class Holdings:
    runs: list[pb.Run]
    # By run id.
    events: dict[str, list[pb.RunEvent]]
    graphs: list[graphstore_pb2.Graph]
    # By graph id.
    nodes: dict[str, list[graphstore_pb2.Node]]
    facts: list[str]
    # The facts that a search for their own words does not find.
    unfindable: list[str]
    page_ids: list[str]


async def read_holdings(client: AsyncClient, acknowledged: Collection[str]) -> Holdings:
    runs = await _ended_runs(client, acknowledged)
    graphs = await _all(client.graphstore.ListGraphs, graphstore_pb2.ListGraphsRequest(), "graphs")
    nodes = {}
    for graph in graphs:
        request = graphstore_pb2.GetGraphRequest(graph_id=graph.graph_id)
        nodes[graph.graph_id] = await _all(client.graphstore.GetGraph, request, "nodes")
    listing = memory_pb2.ListMemoriesRequest(
        kind=memory_pb2.MEMORY_KIND_FACT, include_superseded=True
    )
    facts = await _all(client.memory.ListMemories, listing, "memories")
    pages = await _all(client.sqlgen.ListPages, sqlgen_pb2.ListPagesRequest(), "pages")
    return Holdings(
        runs,
        {r.run_id: [e async for e in client.watch(r.run_id)] for r in runs if r.state in ENDED},
        graphs,
        nodes,
        [fact.text for fact in facts],
        [fact.text for fact in facts if not (fact.superseded_by or await _is_found(client, fact))],
        [page.page_id for page in pages],
    )


async def _ended_runs(client: AsyncClient, acknowledged: Collection[str]) -> list[pb.Run]:
    """A run whose sender never heard of it would wait for its approval for ever."""
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            for run in await _all(client.orchestrator.ListRuns, pb.ListRunsRequest(), "runs"):
                if run.state not in ENDED:
                    answer = await client.watch(run.run_id).answer()
                    if answer.status == "asked" and run.run_id not in acknowledged:
                        await client.cancel(run.run_id)
    return await _all(client.orchestrator.ListRuns, pb.ListRunsRequest(), "runs")


async def _is_found(client: AsyncClient, fact: memory_pb2.Memory) -> bool:
    request = memory_pb2.SearchMemoriesRequest(query=fact.text, top_k=100)
    found = await client.memory.SearchMemories(request)
    return any(match.memory.memory_id == fact.memory_id for match in found.matches)


async def _all(call: Any, request: Any, field: str) -> list[Any]:
    return [item async for page in paginate_async(call, request) for item in getattr(page, field)]
