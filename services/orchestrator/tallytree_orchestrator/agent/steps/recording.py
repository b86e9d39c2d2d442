"""The step that makes the reply part of the conversation."""

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context, TurnState, planned_in
from tallytree_orchestrator.language.phrasebook import Phrasebook, lines, paragraphs


async def record(state: TurnState, context: Context) -> TurnState:
    # A page that the model built belongs to the reply, however its loop ended.
    answer, page = (
        pb.Answer.FromString(state["answer"]),
        pb.Answer.FromString(state.get("page", b"")),
    )
    used = [*state.get("used_memory_ids", ()), *answer.used_memory_ids]
    answer.reply = paragraphs(state.get("said", ""), answer.reply)
    if page.page_id:
        page.reply = paragraphs(answer.reply, page.reply)
        answer.MergeFrom(page)
    answer.used_memory_ids[:] = dict.fromkeys([*used, *page.used_memory_ids])
    add_notes(answer, state, context)
    context.attempt.cancellable = False
    answer.node_id = await context.transcript.save_reply(answer)
    return {"next": "remember", "answer": answer.SerializeToString()}


def add_notes(answer: pb.Answer, state: TurnState, context: Context) -> None:
    """Add what the user should know about how the reply came about."""
    planned, phrase = planned_in(state), Phrasebook(state["language"])
    notes = lines(
        *planned.notes,
        phrase("memory_down") if state["memory_down"] else "",
        *(phrase("noted", fact=fact) for fact in state["stated"]),
    )
    answer.reply = paragraphs(answer.reply, notes)
    if context.turn.explain:
        answer.explanation[:] = planned.explanation
