"""The step that replies in words."""

from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent.chat.with_model import reply_with_model
from tallytree_orchestrator.agent.chat.without_model import reply_without_model
from tallytree_orchestrator.agent.state import Context, TurnState


async def chat(state: TurnState, context: Context) -> TurnState:
    context.begin("chat")
    planned = sqlgen_pb2.PlanResponse.FromString(state["planned"])
    if context.model:
        answer = await reply_with_model(context.model, state, planned, context)
        await context.attempt.flush()
    else:
        answer = reply_without_model(state, planned)
    return {"answer": answer.SerializeToString()}
