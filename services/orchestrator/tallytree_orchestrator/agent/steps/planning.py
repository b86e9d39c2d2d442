"""The first two stages: pick out what is asked for, and settle on a theme."""

from tallytree.errors import FailedPrecondition, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.agent.state import Context, TurnState, declined, planned_in, replying
from tallytree_orchestrator.agent.steps.confirming import choose, confirm
from tallytree_orchestrator.agent.steps.memory import plan_request
from tallytree_orchestrator.agent.steps.pausing import asking
from tallytree_orchestrator.language import intent
from tallytree_orchestrator.language.phrasebook import Phrasebook
from tallytree_orchestrator.memory.examples import reading_of
from tallytree_orchestrator.memory.lookup import facts_about


async def plan(state: TurnState, context: Context) -> TurnState:
    context.begin("extract")
    wishes = state["wishes"]
    is_first = len(wishes) == 1 and not rounds.is_calling(state)
    update = TurnState() if is_first else await _recall_for(wishes[-1], state, context)
    try:
        with context.saying_if_slow("extract", "slow_planning"):
            planned, update["plan_fact_ids"] = await _ask_planner(state | update, context)
    except FailedPrecondition as failure:
        if failure.reason != "NO_SOURCE" or not is_first:
            raise
        context.attempt.narrate(context.phrase("no_page"))
        return {"next": "chat", "source_id": "", "suggestions": []}

    context.transcript.source_id = planned.source_id
    if is_first:
        update["first_reading"] = reading_of(planned)
    labels = [choice.label for choice in planned.clarification.choices]
    if is_first and context.turn.chosen_option in labels:
        choose(planned, labels.index(context.turn.chosen_option))
    update |= TurnState(planned=planned.SerializeToString(), source_id=planned.source_id)
    if is_first:
        # Later words are a reason or the model's, and need not be in the user's language.
        context.phrase = Phrasebook(planned.language or state["language"])
        update |= {"language": context.phrase.language, "suggestions": list(planned.suggestions)}
    state = state | update

    match planned.WhichOneof("outcome"):
        case "proposal":
            _narrate_reading(planned, context)
            return update | await confirm(state, context)
        case "clarification":
            return update | _ask_which(planned.clarification, state, context)
    context.attempt.narrate(context.phrase("no_page"))
    return update | _without_page(planned, state, context.phrase)


async def _recall_for(text: str, state: TurnState, context: Context) -> TurnState:
    """A reason for a rejection, or the model's request, may use a term that the message did not."""
    if not context.turn.skip_memory and not state["memory_down"]:
        try:
            return {"recalled": state["recalled"] | await facts_about(text, context.equipment)}
        except TallytreeError:
            return {"memory_down": True}
    return {}


async def _ask_planner(
    state: TurnState, context: Context
) -> tuple[sqlgen_pb2.PlanResponse, list[str]]:
    """Also returns the facts that the plan came of, itself or through an example."""
    source_id = state.get("source_id") or context.turn.source_id
    request, found = await plan_request(state["wishes"][-1], source_id, state, context)
    request.previous_page_id = context.turn.previous_page_id
    if len(state["wishes"]) > 1:
        request.rejected.CopyFrom(planned_in(state).proposal)
        # An example answers a whole request, and a reason is not one.
        request.ClearField("examples")
    planned = await context.peers.sqlgen.Plan(request)
    used = planned.used_memory_ids
    fact_ids = {id_ for id_ in used if id_ in state["recalled"]}
    fact_ids.update(*(each.fact_ids for each in found if each.example.memory_id in used))
    return planned, sorted(fact_ids.union(state.get("plan_fact_ids", ())))


def _narrate_reading(planned: sqlgen_pb2.PlanResponse, context: Context) -> None:
    found, phrase = planned.extraction, context.phrase
    titles = found.components or [component.title for component in planned.proposal.components]
    sentences = (
        phrase.naming("times", found.times),
        phrase.naming("places", found.places),
        phrase.naming("measures", found.measures),
        phrase.naming("components", titles),
    )
    context.attempt.narrate(" ".join(filter(None, sentences)))
    theme = phrase("template_theme", theme=found.theme) if found.theme else phrase("free_theme")
    context.begin("theme", theme)


def _ask_which(
    clarification: sqlgen_pb2.Clarification, state: TurnState, context: Context
) -> TurnState:
    options = [choice.label for choice in clarification.choices]
    context.attempt.narrate(context.phrase("several_readings", count=len(options)))
    context.begin("theme", context.phrase("open_theme"))
    context.begin("confirm", context.phrase("will_ask"))
    question = pb.PendingInput(question=pb.Question(text=clarification.question, options=options))
    return asking(state, context, [question], then="heed_choice")


def _without_page(
    planned: sqlgen_pb2.PlanResponse, state: TurnState, phrase: Phrasebook
) -> TurnState:
    refusal, is_revision = planned.refusal, len(state["wishes"]) > 1
    if rounds.is_calling(state):
        why = {"error": refusal.message or phrase("no_page"), "try": list(planned.suggestions)}
        rejection = {"user_rejected_because": state["wishes"][-1]} if is_revision else {}
        return rounds.returning(state, rejection | why)
    advice = phrase.listing("suggestions", planned.suggestions)
    if is_revision:
        message = phrase("reason_not_understood")
        return replying(declined(refusal.reason or "NOT_UNDERSTOOD", message, refusal.message))
    if refusal.reason == "READ_ONLY" or (refusal.reason and not _is_conversation(state)):
        return replying(declined(refusal.reason, refusal.message, advice))
    return {"next": "chat"}


def _is_conversation(state: TurnState) -> bool:
    """A refused message that was never meant for the data, though it shares a word with it."""
    text = state["request"]
    return (
        intent.is_small_talk(text)
        or intent.asks_to_remember(text)
        or intent.asks_for_all_facts(text)
        or intent.asks_what_was_said(text)
        or bool(state["heard"] and intent.asks_about_meeting(text))
        or any(intent.is_answered_by(text, line) for _, line in state["heard"].values())
        or any(intent.is_answered_by(text, fact) for fact in state["recalled"].values())
    )
