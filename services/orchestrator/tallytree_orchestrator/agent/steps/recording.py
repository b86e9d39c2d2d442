"""The step that makes the reply part of the conversation."""

import json
from collections.abc import Sequence

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context, Step, TurnState, planned_in
from tallytree_orchestrator.agent.steps.memory import has_more_to_keep
from tallytree_orchestrator.agent.transcript import About
from tallytree_orchestrator.language import intent
from tallytree_orchestrator.language.phrasebook import Phrasebook, lines, paragraphs


async def record(state: TurnState, context: Context) -> TurnState:
    answer = pb.Answer.FromString(state["answer"])
    # A page that the model built belongs to the reply, however its loop ended.
    page = pb.Answer.FromString(state.get("page", b""))
    used = [*state.get("used_memory_ids", ()), *answer.used_memory_ids]
    answer.reply = paragraphs(state.get("said", ""), answer.reply)
    if page.page_id:
        page.reply = paragraphs(answer.reply, page.reply)
        answer.MergeFrom(page)
    answer.used_memory_ids[:] = dict.fromkeys([*used, *page.used_memory_ids])
    add_notes(answer, state, context)
    context.attempt.cancellable = False
    node = json.loads(state.get("reply_node", "null")) or {"type": "assistant", "data": {}}
    listed = answer.reply.splitlines()
    data = {"suggestions": [each for each in state.get("suggestions", ()) if f"- {each}" in listed]}
    answer.node_id = await context.transcript.save_reply(
        answer, about_reply(state, answer.used_memory_ids), node["type"], data | node["data"]
    )
    following: Step = "remember" if has_more_to_keep(state, context) else "__end__"
    return {"next": following, "answer": answer.SerializeToString()}


def about_reply(state: TurnState, used: Sequence[str] = ()) -> About:
    """A reply may quote any memory that was at hand, whether or not it says so."""
    grounds = state.get("grounds", {})
    at_hand = (*state["recalled"], *state["heard"], *state.get("used_memory_ids", ()), *used)
    memories = grounds | {
        "memory_ids": sorted({*grounds.get("memory_ids", ()), *at_hand}),
        "stated_memory_ids": state.get("stated_memory_ids", []),
        "memory_down": state["memory_down"],
    }
    return About(memories, state.get("summary", {}))


def add_notes(answer: pb.Answer, state: TurnState, context: Context) -> None:
    """Add what the user should know about how the reply came about."""
    planned, phrase = planned_in(state), Phrasebook(state["language"])
    # No request outlasts its branch, and no fact filters a page that does not ask for it.
    is_once = answer.page_id and intent.is_meant_to_last(state.get("request", ""))
    is_filter = any(map(intent.sounds_like_filter, state["stated"]))
    notes = lines(
        *planned.notes,
        phrase("this_page_only") if is_once else "",
        phrase("memory_down") if state["memory_down"] else "",
        *(phrase("noted", fact=fact) for fact in state["stated"]),
        *(phrase("replaced", fact=fact) for fact in state.get("replaced", ())),
        phrase("no_standing_filter") if is_filter else "",
    )
    answer.reply = paragraphs(answer.reply, notes)
    if context.turn.explain:
        answer.explanation[:] = planned.explanation
