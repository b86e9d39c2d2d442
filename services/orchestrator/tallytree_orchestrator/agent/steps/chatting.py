"""The step that replies in words. With a model, it is one round of a bounded loop."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing

from tallytree.errors import TallytreeError
from tallytree_orchestrator.agent.branch import Branch
from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.agent.chat.prompt import Prompt
from tallytree_orchestrator.agent.chat.toolbox import Toolbox
from tallytree_orchestrator.agent.chat.without_model import reply_without_model
from tallytree_orchestrator.agent.state import Context, TurnState, answered, declined, replying
from tallytree_orchestrator.agent.steps.pausing import approval, asking, describe_arguments
from tallytree_orchestrator.language.phrasebook import lines
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.messages import Message, Retraction, Tool, ToolCall

MAX_ROUNDS = 5
_CALLS_PER_ROUND = 8


async def chat(state: TurnState, context: Context) -> TurnState:
    earlier, model, attempt = rounds.read(state), context.equipment.model, context.attempt
    if not earlier:
        context.begin("chat", context.phrase("chatting"))
    if model is None:
        return replying(reply_without_model(state, context.phrase))

    toolbox = Toolbox.of(state, context)
    branch = await _read_branch(context)
    prompt = await asyncio.to_thread(
        Prompt, context.settings, attempt.run.text, branch, state, toolbox.names(), toolbox.custom
    )
    messages = await asyncio.to_thread(prompt.messages, earlier)
    latest = await _stream(model, messages, prompt.tools, attempt)
    await attempt.flush()
    used = [*state.get("used_memory_ids", ()), *prompt.memory_ids]
    update = TurnState(said=attempt.said, used_memory_ids=used)
    if not latest.calls:
        return update | replying(answered(""))
    if len(earlier) + 1 >= MAX_ROUNDS:
        message = context.phrase("too_many_rounds", rounds=MAX_ROUNDS)
        return update | replying(declined("TOO_MANY_ROUNDS", message))
    update |= await _seek_approvals(latest, toolbox, state, context)
    return update | rounds.written([*earlier, latest])


async def _read_branch(context: Context) -> Branch:
    if not (parent := context.turn.parent_node_id):
        return Branch()
    graph_id = context.attempt.run.conversation_id
    return await Branch.read(context.peers, graph_id=graph_id, leaf_node_id=parent)


async def _stream(
    model: ModelClient, messages: Sequence[Message], tools: Sequence[Tool], attempt: Attempt
) -> rounds.Round:
    """Pass the model's words on as they come, and return all that it said."""
    before, text, calls = attempt.said, "", []
    async with aclosing(model.stream(messages, tools)) as pieces:
        async for piece in pieces:
            if isinstance(piece, ToolCall):
                calls.append(rounds.Call(piece.id, piece.name, piece.arguments))
            elif isinstance(piece, Retraction):
                attempt.take_back_to(before)
                text = ""
            elif piece:
                attempt.say(f"\n\n{piece}" if before and not text else piece)
                text += piece
    return rounds.Round(text, calls[:_CALLS_PER_ROUND])


async def _seek_approvals(
    latest: rounds.Round, toolbox: Toolbox, state: TurnState, context: Context
) -> TurnState:
    """Nobody is asked about a call that could not run: it goes straight back to the model."""
    waiting, inputs = [], []
    for call in latest.calls:
        if not context.pauses(call.name):
            continue
        try:
            call.arguments = await toolbox.check(call.name, call.arguments)
        except TallytreeError as failure:
            call.finish({"error": failure.message})
            continue
        heading = context.phrase("approve_tool", name=call.name)
        description = lines(heading, describe_arguments(call.arguments))
        waiting.append(call)
        inputs.append(approval(call.name, description, call.arguments))
    if not inputs:
        return {"next": "act"}
    update = asking(state, context, inputs, then="act")
    for call, pending in zip(waiting, inputs, strict=True):
        call.input_id = pending.input_id
    return update
