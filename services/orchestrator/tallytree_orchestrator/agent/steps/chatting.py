"""The step that replies in words. With a model, it is one round of a bounded loop."""

import asyncio

from tallytree.errors import TallytreeError
from tallytree_orchestrator.agent.branch import Node
from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.agent.chat.prompt import Prompt
from tallytree_orchestrator.agent.chat.speaking import speak
from tallytree_orchestrator.agent.chat.toolbox import Toolbox
from tallytree_orchestrator.agent.chat.without_model import reply_without_model
from tallytree_orchestrator.agent.state import Context, TurnState, answered, declined, replying
from tallytree_orchestrator.agent.steps.memory import nothing_remembered
from tallytree_orchestrator.agent.steps.pausing import asking
from tallytree_orchestrator.approvals.wording import approval, describe_arguments
from tallytree_orchestrator.history.fitting import entries_for, summary_to_fit
from tallytree_orchestrator.history.grounds import Grounds
from tallytree_orchestrator.history.reading import History
from tallytree_orchestrator.language import intent
from tallytree_orchestrator.language.phrasebook import lines

MAX_ROUNDS = 5


async def chat(state: TurnState, context: Context) -> TurnState:
    earlier, model, attempt = rounds.read(state), context.equipment.model, context.attempt
    if not earlier:
        context.begin("chat", context.phrase("chatting"))
    if model is None:
        is_unkept = state["memory_down"] and "stated_memory_ids" not in state
        if is_unkept and intent.tells_about_user(state["request"]):
            return nothing_remembered(context)
        return replying(reply_without_model(state, context.phrase))

    toolbox = Toolbox.of(state, context)
    prompt = await asyncio.to_thread(
        Prompt, context.settings, attempt.run.text, state, toolbox.names(), toolbox.custom
    )
    history, summary = await History.read(context), state.get("summary", {})
    if not earlier:
        summary = await summary_to_fit(history, prompt.room, context)
    if summary:
        history = history.followed_by(Node("", "summary", summary))
    entries = entries_for(history, prompt.room)
    messages = await asyncio.to_thread(prompt.messages, entries, earlier)
    latest = await speak(model, messages, prompt.tools, attempt)
    used = [*state.get("used_memory_ids", ()), *prompt.memory_ids]
    # The model may repeat anything that it was shown.
    grounds = history.grounds_of(entries) | Grounds.of([Node("", "", state.get("grounds", {}))])
    update = TurnState(
        said=attempt.said,
        used_memory_ids=used,
        summary=summary,
        grounds=history.fields_for(grounds),
    )
    if not latest.calls:
        return update | replying(answered(""))
    if len(earlier) + 1 >= MAX_ROUNDS:
        message = context.phrase("too_many_rounds", rounds=MAX_ROUNDS)
        return update | replying(declined("TOO_MANY_ROUNDS", message))
    update |= await _seek_approvals(latest, toolbox, state, context)
    return update | rounds.written([*earlier, latest])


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
