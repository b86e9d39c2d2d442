"""The step that makes the reply part of the conversation."""

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent import replies
from tallytree_orchestrator.agent.state import Context, TurnState


async def record(state: TurnState, context: Context) -> TurnState:
    answer = pb.Answer.FromString(state["answer"])
    answer.reply = with_notes(answer.reply, state)
    context.attempt.cancellable = False
    answer.node_id = await context.transcript.save_reply(answer)
    return {"answer": answer.SerializeToString()}


def with_notes(reply: str, state: TurnState) -> str:
    """Add what the user should know about how the reply came about."""
    notes = replies.lines(
        *sqlgen_pb2.PlanResponse.FromString(state.get("planned", b"")).notes,
        replies.MEMORY_DOWN if state["memory_down"] else "",
        replies.noted(state["stated"]),
    )
    return replies.paragraphs(reply, notes)
