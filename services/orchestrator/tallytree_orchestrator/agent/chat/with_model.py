"""A model's reply, streamed, with a bounded loop of tool calls."""

from collections.abc import Sequence
from contextlib import aclosing

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent import replies
from tallytree_orchestrator.agent.branch import Branch
from tallytree_orchestrator.agent.chat.prompt import Prompt
from tallytree_orchestrator.agent.chat.tools import Toolbox
from tallytree_orchestrator.agent.state import Context, TurnState, answered, declined
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.messages import Message, Retraction, Tool, ToolCall

MAX_ROUNDS = 5
_CALLS_PER_ROUND = 8


async def reply_with_model(
    model: ModelClient, state: TurnState, planned: sqlgen_pb2.PlanResponse, context: Context
) -> pb.Answer:
    attempt, run = context.attempt, context.attempt.run
    branch = Branch()
    if parent := context.turn.parent_node_id:
        branch = await Branch.read(context.peers, graph_id=run.conversation_id, leaf_node_id=parent)
    toolbox = Toolbox(context, planned.source_id)
    prompt = Prompt(
        run.text,
        branch,
        state["recalled"],
        planned,
        toolbox.tools,
        context.settings.model_input_tokens,
    )
    for round_number in range(1, MAX_ROUNDS + 1):
        said = await _stream(model, prompt.messages(), toolbox.tools, attempt)
        if not said.tool_calls:
            used = dict.fromkeys([*prompt.memory_ids, *toolbox.memory_ids])
            return answered(attempt.said, list(used))
        if round_number < MAX_ROUNDS:
            prompt.add_round(said, [await toolbox.use(call) for call in said.tool_calls])
    stopped = declined("TOO_MANY_ROUNDS", replies.TOO_MANY_ROUNDS.format(rounds=MAX_ROUNDS))
    stopped.reply = replies.paragraphs(attempt.said, stopped.reply)
    return stopped


async def _stream(
    model: ModelClient, messages: Sequence[Message], tools: Sequence[Tool], attempt: Attempt
) -> Message:
    """One round: pass the model's words on as they come, and return all that it said."""
    before, text, calls = attempt.said, "", []
    async with aclosing(model.stream(messages, tools)) as pieces:
        async for piece in pieces:
            if isinstance(piece, ToolCall):
                calls.append(piece)
            elif isinstance(piece, Retraction):
                attempt.take_back_to(before)
                text = ""
            elif piece:
                attempt.say(f"\n\n{piece}" if before and not text else piece)
                text += piece
    return Message("assistant", text, tuple(calls[:_CALLS_PER_ROUND]))
