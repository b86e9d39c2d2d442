"""The steps that recall and remember. A turn goes on without memory, and says so."""

import structlog

from tallytree.errors import TallytreeError
from tallytree.memory.v1 import memory_pb2
from tallytree_orchestrator.agent.state import (
    Context,
    Equipment,
    TurnState,
    answered,
    declined,
    replying,
)
from tallytree_orchestrator.approvals.decisions import is_only_a_decision
from tallytree_orchestrator.language import intent

# Drawing facts from a message loads nothing, so it also shows quickly whether memory is there.
_QUICK_SECONDS = 15
# The first search waits for the embedding model to load.
_SEARCH_SECONDS = 180
_FACTS_LISTED = 50

log = structlog.get_logger()


async def recall(state: TurnState, context: Context) -> TurnState:
    text = context.turn.earlier_request or context.attempt.run.text
    found = TurnState(
        next="plan", request=text, wishes=[text], stated=[], recalled={}, memory_down=False
    )
    if is_only_a_decision(text):
        return found | replying(
            declined("NOTHING_TO_APPROVE", context.phrase("nothing_to_approve"))
        )
    if context.turn.skip_memory:
        return found
    context.begin("recall", context.phrase("recalling"))
    try:
        drawn = await context.peers.memory.Remember(
            memory_pb2.RememberRequest(text=text, validate_only=True),
            timeout=_within(_QUICK_SECONDS, context.equipment),
        )
        stated = [memory.text for memory in drawn.memories]
        found["request"] = intent.beyond_facts(text, stated)
        found["wishes"] = [found["request"]]
        if stated and not context.turn.earlier_request:
            # Now, so that no reply promises what is not kept, and the rest of the message
            # sees a correction that came with it.
            context.begin("remember", context.phrase("remembering"))
            await _store(context)
            found["stated"] = stated
        if not found["request"]:
            return found | replying(answered(""))
        with context.saying_if_slow("recall", "slow_recall"):
            found["recalled"] = await search(found["request"], context.equipment)
    except TallytreeError as failure:
        log.warning("memory is down", reason=failure.reason)
        if not found["request"]:
            raise
        return found | {"memory_down": True}
    return found


async def search(query: str, equipment: Equipment) -> dict[str, str]:
    """The facts that bear on a query, by memory id."""
    memory, timeout = equipment.peers.memory, _within(_SEARCH_SECONDS, equipment)
    if intent.asks_for_all_facts(query):
        everything = memory_pb2.ListMemoriesRequest(
            kind=memory_pb2.MEMORY_KIND_FACT, page_size=_FACTS_LISTED
        )
        memories = list((await memory.ListMemories(everything, timeout=timeout)).memories)
    else:
        request = memory_pb2.SearchMemoriesRequest(query=query)
        memories = [
            m.memory for m in (await memory.SearchMemories(request, timeout=timeout)).matches
        ]
    return {found.memory_id: found.text for found in memories}


async def remember(state: TurnState, context: Context) -> TurnState:
    """Try again to keep the message's facts, if memory was down when the turn began."""
    if state["memory_down"] and not state["stated"]:
        context.begin("remember", context.phrase("remembering"))
        try:
            await _store(context)
        except TallytreeError as failure:
            log.warning("memory is down", reason=failure.reason)
            context.attempt.narrate(context.phrase("not_remembered"))
    return {"next": "__end__"}


async def _store(context: Context) -> None:
    run = context.attempt.run
    request = memory_pb2.RememberRequest(
        text=run.text,
        source_graph_id=run.conversation_id,
        source_node_id=run.message_node_id,
        request_id=run.run_id,
    )
    await context.peers.memory.Remember(request, timeout=_within(_QUICK_SECONDS, context.equipment))


def _within(seconds: float, equipment: Equipment) -> float:
    return min(seconds, equipment.settings.call_timeout_seconds)
