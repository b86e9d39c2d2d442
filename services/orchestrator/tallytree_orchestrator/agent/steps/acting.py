"""The step that makes the model's next tool call, once."""

import json

from tallytree.errors import TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.agent.chat.toolbox import Toolbox
from tallytree_orchestrator.agent.state import Context, TurnState, declined, replying
from tallytree_orchestrator.agent.steps.pausing import decision_on
from tallytree_orchestrator.tools.arguments import BUILD_PAGE
from tallytree_runtime.failures import as_tallytree_error
from tallytree_runtime.ids import derive_id

_CUT_OFF = (
    "The server stopped during this call, so it may or may not have taken effect. It was not "
    "repeated. Tell the user."
)


async def act(state: TurnState, context: Context) -> TurnState:
    history = rounds.read(state)
    calls, call = history[-1].calls, history[-1].due
    if call is None:
        return _after_round(history[-1], context)
    if call.input_id:
        decision = decision_on(call.input_id, context)
        if decision.verdict == "rejected":
            call.finish({"ran": False, "user_rejected_because": decision.reason})
            return rounds.written(history) | {"next": "act"}
        call.arguments |= decision.arguments
        call.is_edited = decision.verdict == "edited"

    toolbox = Toolbox.of(state, context)
    try:
        arguments = await toolbox.check(call.name, call.arguments)
        if call.name == BUILD_PAGE and pb.Answer.FromString(state.get("page", b"")).page_id:
            call.finish({"error": "This reply already has its page."})
    except TallytreeError as failure:
        call.finish({"error": failure.message})
    if call.result is None:
        context.begin("tool", context.phrase("using_tool", name=call.name))
        if call.name == BUILD_PAGE:
            return rounds.written(history) | TurnState(next="plan", wishes=[arguments["request"]])
        position = next(index for index, each in enumerate(calls) if each is call)
        action_id = derive_id(context.attempt.run.run_id, "call", len(history), position)
        await _call_once(call, action_id, toolbox, context)
    used = [*state.get("used_memory_ids", ()), *toolbox.memory_ids]
    return rounds.written(history) | TurnState(next="act", used_memory_ids=used)


async def _call_once(call: rounds.Call, action_id: str, toolbox: Toolbox, context: Context) -> None:
    async def use() -> str:
        try:
            call.finish(await toolbox.use(call.name, call.arguments, action_id))
        except Exception as failure:
            # A failure is a result too, so that the model can mend its call.
            call.finish({"error": as_tallytree_error(failure).message})
        return call.result or ""

    result = await context.attempt.once(action_id, use, repeatable=toolbox.is_repeatable(call.name))
    call.result = result or json.dumps({"error": _CUT_OFF})


def _after_round(latest: rounds.Round, context: Context) -> TurnState:
    """A rejection without a reason leaves the model nothing to act on, and means stop."""
    decisions = [(c.name, decision_on(c.input_id, context)) for c in latest.calls if c.input_id]
    stopped = [name for name, d in decisions if d.verdict == "rejected" and not d.reason]
    if not stopped:
        return {"next": "chat"}
    message = context.phrase("rejected", action=", ".join(dict.fromkeys(stopped)))
    outcomes = [
        f"{call.name}: {(call.result or '')[:200]}"
        for call in latest.calls
        if call.input_id and decision_on(call.input_id, context).verdict != "rejected"
    ]
    return replying(declined("REJECTED", message, context.phrase.listing("approved", outcomes)))
