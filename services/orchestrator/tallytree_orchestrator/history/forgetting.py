"""Finds the nodes of a branch that would bring a forgotten memory back."""

import asyncio
from collections.abc import Collection, Iterator, Sequence

from tallytree.errors import InvalidArgument, NotFound
from tallytree.memory.v1 import memory_pb2
from tallytree_orchestrator.agent.branch import Node
from tallytree_orchestrator.agent.state import Equipment
from tallytree_orchestrator.history.grounds import Grounds
from tallytree_orchestrator.memory import lookup

_CALLS_AT_ONCE = 16
_REPLIES = ("assistant", "question", "approval")


async def outdated(nodes: Sequence[Node], equipment: Equipment) -> set[str]:
    """Their ids. Raises if memory can't say."""
    held, turns = Grounds.of(nodes), asyncio.Semaphore(_CALLS_AT_ONCE)
    memory, timeout = equipment.peers.memory, lookup.quickly(equipment)

    async def is_gone(memory_id: str) -> bool:
        async with turns:
            try:
                request = memory_pb2.GetMemoryRequest(memory_id=memory_id)
                await memory.GetMemory(request, timeout=timeout)
            except (NotFound, InvalidArgument):
                return True
        return False

    ids = list(held.memory_ids)
    answers = await asyncio.gather(*map(is_gone, ids))
    shrunk = [
        (meeting_id, size)
        for meeting_id, size in held.meeting_sizes
        if len(await lookup.turns_of(equipment, meeting_id)) < size
    ]
    gone = Grounds(
        frozenset(i for i, lost in zip(ids, answers, strict=True) if lost), frozenset(shrunk)
    )
    found = resting_on(nodes, gone)
    for node in _unaccounted(nodes):
        request = memory_pb2.RememberRequest(text=node.field("text"), extract_only=True)
        if (await memory.Remember(request, timeout=timeout)).memories:
            found.add(node.node_id)
    return found


def resting_on(nodes: Sequence[Node], gone: Grounds) -> set[str]:
    """The nodes that quote these memories, and the turns that stated them."""
    runs = {n.run_id for n in nodes if gone.memory_ids.intersection(n.strings("stated_memory_ids"))}
    return {n.node_id for n in nodes if n.run_id in runs or Grounds.of([n]).meets(gone)}


async def lost_messages(nodes: Sequence[Node], equipment: Equipment) -> list[str]:
    """The ids of the messages that a forgotten memory was drawn from."""
    ids = [node.node_id for node in nodes if node.type == "user"]
    if not ids:
        return []
    request = memory_pb2.FindForgottenRequest(source_node_ids=ids)
    found = await equipment.peers.memory.FindForgotten(request, timeout=lookup.quickly(equipment))
    return list(found.source_node_ids)


def written_from(nodes: Sequence[Node], messages: Collection[str]) -> set[str]:
    """These messages' turns, and whatever was written later with one of them in view.

    A fact that the model drew after the reply has its id on no node, so only this finds it.
    """
    runs = {node.run_id for node in nodes if node.node_id in messages}
    found, passed = set(), set()
    for node in nodes:
        if node.node_id in messages:
            passed.add(node.node_id)
        saw_one = node.data.get("read_branch") and passed - set(node.strings("unread_node_ids"))
        if saw_one or node.run_id in runs:
            found.add(node.node_id)
    return found


def _unaccounted(nodes: Sequence[Node]) -> Iterator[Node]:
    """Messages whose facts may have been stored with no reply on this branch to name them."""
    replied = {n.run_id for n in nodes if n.type in _REPLIES and not n.data.get("memory_down")}
    for node in nodes:
        is_ours = node.type == "user" and node.field("run_id") and node.field("text").strip()
        if is_ours and node.run_id not in replied:
            yield node
