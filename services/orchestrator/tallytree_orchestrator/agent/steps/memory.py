"""The steps that recall and remember. A turn goes on without memory, and says so."""

import structlog

from tallytree.errors import TallytreeError
from tallytree.memory.v1 import memory_pb2
from tallytree.memory.v1.memory_pb2 import MEMORY_KIND_EXAMPLE, MEMORY_KIND_FACT, MEMORY_KIND_TURN
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.agent.sources import default_source
from tallytree_orchestrator.agent.state import (
    Context,
    Equipment,
    TurnState,
    answered,
    declined,
    planned_in,
    replying,
)
from tallytree_orchestrator.approvals.decisions import is_only_a_decision
from tallytree_orchestrator.language import intent
from tallytree_orchestrator.memory import examples, lookup
from tallytree_runtime.ids import derive_id

log = structlog.get_logger()


async def recall(state: TurnState, context: Context) -> TurnState:
    text, equipment = context.turn.earlier_request or context.attempt.run.text, context.equipment
    found = TurnState(next="plan", request=text, wishes=[text])
    if is_only_a_decision(text):
        return found | replying(
            declined("NOTHING_TO_APPROVE", context.phrase("nothing_to_approve"))
        )
    if context.turn.skip_memory:
        return found
    found["may_state_facts"] = not context.turn.earlier_request
    context.begin("recall", context.phrase("recalling"))
    try:
        # This loads nothing, so it also shows quickly whether memory is there.
        drawn = await context.peers.memory.Remember(
            memory_pb2.RememberRequest(text=text, extract_only=True),
            timeout=lookup.quickly(equipment),
        )
        stated = [memory.text for memory in drawn.memories]
        found["request"] = intent.beyond_facts(text, stated)
        found["wishes"] = [found["request"]]
        if stated and found["may_state_facts"]:
            # Now, so that no reply promises what is not kept, and the rest of the message
            # sees a correction that came with it.
            context.begin("remember", context.phrase("remembering"))
            found |= _acknowledging(await _store(context, builtin_only=True))
        if not found["request"]:
            return found | replying(answered(""))
        with context.saying_if_slow("recall", "slow_recall"):
            found |= await _look_up(found["request"], equipment)
    except TallytreeError as failure:
        log.warning("memory is down", reason=failure.reason)
        if not found["request"]:
            raise
        is_unkept = found["may_state_facts"] and "stated_memory_ids" not in found
        if is_unkept and intent.asks_to_remember(text):
            # "From now on, only online orders" must not be planned as if it asked for a page.
            return found | nothing_remembered(context)
        return found | {"memory_down": True}
    speakers = [speaker for speaker, _ in found["heard"].values()]
    if speakers and intent.asks_for_quotation(found["request"], speakers):
        # "What did Ann say about revenue?" must not be answered with the revenue.
        source_id = context.turn.source_id or await default_source(context.peers)
        return found | {"next": "chat", "source_id": source_id, "suggestions": []}
    return found


def nothing_remembered(context: Context) -> TurnState:
    """No second try follows, so that the reply stays true and needs no note of doubt."""
    answer = declined("MEMORY_UNAVAILABLE", context.phrase("cannot_remember"))
    return TurnState(may_state_facts=False, memory_down=False) | replying(answer)


async def _look_up(query: str, equipment: Equipment) -> TurnState:
    """Most users have facts alone, and the search for those says whether there is more."""
    if intent.asks_for_all_facts(query):
        return TurnState(recalled=await lookup.facts_about(query, equipment), heard={})
    request = memory_pb2.SearchMemoriesRequest(query=query, kind=MEMORY_KIND_FACT)
    found = await lookup.answer_to(request, equipment)
    has_meetings = MEMORY_KIND_TURN in found.kinds_held
    return TurnState(
        recalled={match.memory.memory_id: match.memory.text for match in found.matches},
        heard=await lookup.heard_about(query, equipment) if has_meetings else {},
        has_examples=MEMORY_KIND_EXAMPLE in found.kinds_held,
    )


def _acknowledging(stored: memory_pb2.RememberResponse) -> TurnState:
    facts = {memory.memory_id: memory.text for memory in stored.memories}
    replaced = {memory.memory_id: memory.text for memory in stored.superseded}
    return TurnState(
        stated=[text for id_, text in facts.items() if id_ not in replaced],
        replaced=[text for id_, text in replaced.items() if id_ not in facts],
        stated_memory_ids=list(facts),
        grounds={"memory_ids": list(replaced)},
    )


def has_more_to_keep(state: TurnState, context: Context) -> bool:
    """Whether `remember` may have anything to do."""
    may_have_facts = state.get("may_state_facts") and (
        state["memory_down"] or context.equipment.model
    )
    return bool(may_have_facts or state.get("is_confirmed"))


async def remember(state: TurnState, context: Context) -> TurnState:
    """The reply is saved by now, so nothing here fails the run."""
    if state["memory_down"] and state.get("may_state_facts") and "stated_memory_ids" not in state:
        context.begin("remember", context.phrase("remembering"))
        try:
            await _store(context, builtin_only=True)
        except TallytreeError as failure:
            log.warning("memory is down", reason=failure.reason)
            context.attempt.narrate(context.phrase("not_remembered"))
            return {"next": "__end__"}
    await offer_to_model(state | {"memory_down": False}, context)
    try:
        await _keep_example(state, context)
    except TallytreeError as failure:
        log.warning("example not kept", reason=failure.reason)
    return {"next": "__end__"}


async def offer_to_model(state: TurnState, context: Context) -> None:
    """Memory only queues the message, in its store, so this is quick and survives an exit."""
    if context.equipment.model and state.get("may_state_facts") and not state["memory_down"]:
        try:
            await _store(context, builtin_only=False)
        except TallytreeError as failure:
            log.warning("memory is down", reason=failure.reason)


async def _keep_example(state: TurnState, context: Context) -> None:
    """Only a request that stands by itself: a follow-up means another thing after another page."""
    turn, planned = context.turn, planned_in(state)
    has_page = bool(pb.Answer.FromString(state["answer"]).page_id)
    if (
        turn.skip_memory
        or not state.get("is_confirmed")
        or not has_page
        or rounds.is_calling(state)
    ):
        return
    if turn.previous_page_id:
        alone, _ = await plan_request(state["request"], planned.source_id, state, context)
        if examples.reading_of(await context.peers.sqlgen.Plan(alone)) != state["first_reading"]:
            return
    await examples.keep(context, state["request"], planned, state["plan_fact_ids"])


async def plan_request(
    text: str, source_id: str, state: TurnState, context: Context
) -> tuple[sqlgen_pb2.PlanRequest, list[examples.Found]]:
    """A request with what memory holds for it: facts and examples, and never lines of dialog."""
    facts, found = state["recalled"], []
    has_memory = not context.turn.skip_memory and not state["memory_down"]
    if has_memory and state.get("has_examples", True):
        try:
            found = await examples.find(context, text, source_id, facts)
        except TallytreeError as failure:
            log.warning("examples not recalled", reason=failure.reason)
    request = sqlgen_pb2.PlanRequest(
        text=text,
        source=source_id,
        clock=context.turn.clock,
        facts=[sqlgen_pb2.Fact(memory_id=id_, text=fact) for id_, fact in facts.items()],
        examples=[each.example for each in found],
    )
    return request, found


async def _store(context: Context, *, builtin_only: bool) -> memory_pb2.RememberResponse:
    run = context.attempt.run
    request = memory_pb2.RememberRequest(
        text=run.text,
        source_graph_id=run.conversation_id,
        source_node_id=run.message_node_id,
        request_id=run.run_id if builtin_only else derive_id(run.run_id, "by model"),
        builtin_only=builtin_only,
    )
    return await context.peers.memory.Remember(request, timeout=lookup.quickly(context.equipment))
