"""Reads the user's memories, without waiting for ever."""

import json
from functools import partial
from typing import Any

from tallytree.memory.v1 import memory_pb2
from tallytree.memory.v1.memory_pb2 import (
    MEMORY_KIND_FACT,
    MEMORY_KIND_TURN,
    MEMORY_KIND_UNSPECIFIED,
    Memory,
)
from tallytree.paging import paginate_async
from tallytree_orchestrator.agent.state import Equipment
from tallytree_orchestrator.language import intent

# For a call that loads nothing.
_QUICK_SECONDS = 15
# The first search waits for the embedding model to load.
_SEARCH_SECONDS = 180
_PAGE_SIZE = 1000
_FACTS_LISTED = 50


def quickly(equipment: Equipment) -> float:
    return min(_QUICK_SECONDS, equipment.settings.call_timeout_seconds)


def patiently(equipment: Equipment) -> float:
    return min(_SEARCH_SECONDS, equipment.settings.call_timeout_seconds)


async def search(
    equipment: Equipment,
    query: str,
    kind: memory_pb2.MemoryKind.ValueType = MEMORY_KIND_UNSPECIFIED,
    *,
    top_k: int = 0,
    **where: str,
) -> list[Memory]:
    """The closest first. It costs next to nothing if the user has none of this kind."""
    request = memory_pb2.SearchMemoriesRequest(
        query=query, kind=kind, top_k=top_k, metadata_filter_json=json.dumps(where) if where else ""
    )
    return [match.memory for match in (await answer_to(request, equipment)).matches]


async def answer_to(
    request: memory_pb2.SearchMemoriesRequest, equipment: Equipment
) -> memory_pb2.SearchMemoriesResponse:
    return await equipment.peers.memory.SearchMemories(request, timeout=patiently(equipment))


async def listed(
    equipment: Equipment,
    kind: memory_pb2.MemoryKind.ValueType = MEMORY_KIND_UNSPECIFIED,
    **where: str,
) -> list[Memory]:
    """All of them, the oldest first."""
    request = memory_pb2.ListMemoriesRequest(
        kind=kind, page_size=_PAGE_SIZE, metadata_filter_json=json.dumps(where) if where else ""
    )
    call = partial(equipment.peers.memory.ListMemories, timeout=patiently(equipment))
    return [memory async for page in paginate_async(call, request) for memory in page.memories]


async def facts_about(query: str, equipment: Equipment) -> dict[str, str]:
    """By memory id."""
    if intent.asks_for_all_facts(query):
        facts = (await listed(equipment, MEMORY_KIND_FACT))[-_FACTS_LISTED:]
    else:
        facts = await search(equipment, query, MEMORY_KIND_FACT)
    return {fact.memory_id: fact.text for fact in facts}


async def heard_about(query: str, equipment: Equipment) -> dict[str, list[str]]:
    """Lines of meetings by memory id, each as its speaker and its quotation."""
    if intent.asks_for_all_facts(query):
        return {}
    return {
        turn.memory_id: [str(metadata_of(turn).get("speaker", "")), quoted(turn)]
        for turn in await search(equipment, query, MEMORY_KIND_TURN)
    }


async def turns_of(equipment: Equipment, meeting_id: str) -> list[Memory]:
    return await listed(equipment, MEMORY_KIND_TURN, meeting_id=meeting_id)


def metadata_of(memory: Memory) -> dict[str, Any]:
    metadata: dict[str, Any] = json.loads(memory.metadata_json or "{}")
    return metadata


def timed(turn: Memory) -> str:
    """A line of dialog, after its time in the meeting."""
    clock = metadata_of(turn).get("clock")
    return f"[{clock}] {turn.text}" if clock else turn.text


def quoted(memory: Memory) -> str:
    """A fact as it is, and a line of dialog with when and where it was said."""
    if memory.kind != MEMORY_KIND_TURN:
        return memory.text
    return f"{timed(memory)} ({metadata_of(memory).get('meeting') or memory.time[:10]})"
