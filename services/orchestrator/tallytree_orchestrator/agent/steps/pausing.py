"""How any step asks for input: it decides what to ask, `pose` saves that, and `wait` waits."""

import json
from collections.abc import Mapping, Sequence
from textwrap import indent
from typing import Any

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context, Step, TurnState
from tallytree_orchestrator.agent.steps.memory import offer_to_model
from tallytree_orchestrator.agent.steps.recording import about_reply, add_notes
from tallytree_orchestrator.approvals.decisions import Decision
from tallytree_orchestrator.language.phrasebook import Phrasebook, lines, paragraphs
from tallytree_runtime.ids import derive_id

SHORT_ID = 8


def asking(
    state: TurnState, context: Context, inputs: Sequence[pb.PendingInput], *, then: Step
) -> TurnState:
    """Gives each input its id, and leads to the pause."""
    made = state.get("inputs_made", 0)
    for number, pending in enumerate(inputs, made):
        pending.input_id = derive_id(context.attempt.run.run_id, "input", number)
    return {
        "next": "pose",
        "after_wait": then,
        "asked": [pending.SerializeToString() for pending in inputs],
        "inputs_made": made + len(inputs),
    }


def approval(action: str, description: str, arguments: Mapping[str, Any]) -> pb.PendingInput:
    spelled = json.dumps(arguments, ensure_ascii=False)
    return pb.PendingInput(
        approval=pb.Approval(action=action, description=description, arguments_json=spelled)
    )


def describe_arguments(arguments: Mapping[str, Any]) -> str:
    """In full, and indented, so that no value can pass for the agent's own words."""
    described = []
    for name, value in arguments.items():
        if isinstance(value, str) and len(value.splitlines()) > 1:
            described.append(f"{name}:\n{indent(value, '  ').rstrip()}")
        else:
            is_plain = isinstance(value, str) and value.isprintable() and value == value.strip()
            shown = value if is_plain and value else json.dumps(value, ensure_ascii=False)
            described.append(f"{name}: {shown}")
    return indent(lines(*described), "  ")


async def pose(state: TurnState, context: Context) -> TurnState:
    context.attempt.cancellable = False
    await context.transcript.save_inputs(asked(state), state.get("said", ""), about_reply(state))
    # The user may never respond.
    await offer_to_model(state, context)
    return {"next": "wait"}


def asked(state: TurnState) -> list[pb.PendingInput]:
    return list(map(pb.PendingInput.FromString, state["asked"]))


def response_to(input_id: str, context: Context) -> Mapping[str, Any]:
    """Empty until there is one."""
    stored = context.attempt.inputs.get(input_id)
    return (stored and stored.response) or {}


def decision_on(input_id: str, context: Context) -> Decision:
    return Decision(**response_to(input_id, context))


def still_open(state: TurnState, context: Context) -> list[pb.PendingInput]:
    return [pending for pending in asked(state) if not response_to(pending.input_id, context)]


def waiting_answer(state: TurnState, context: Context) -> pb.Answer:
    """What the run says as it waits. After one of several responses, it asks for the rest."""
    pending, transcript = still_open(state, context), context.transcript
    answer = pb.Answer(
        status=pb.ANSWER_STATUS_ASKED,
        reply=request_for(pending, Phrasebook(state["language"])),
        node_id=transcript.message_id,
        pending_inputs=pending,
    )
    if len(pending) == len(state["asked"]):
        answer.reply = paragraphs(state.get("said", ""), answer.reply)
        answer.node_id = transcript.node_of(pending[-1])
        add_notes(answer, state, context)
    return answer


def request_for(pending: Sequence[pb.PendingInput], phrase: Phrasebook) -> str:
    first = pending[0]
    if first.HasField("question"):
        options = (f"{n}. {option}" for n, option in enumerate(first.question.options, 1))
        return lines(first.question.text, *options, phrase("choose"))
    name = next(iter(json.loads(first.approval.arguments_json)), None)
    example = json.dumps({"args": {name: "..."}}, ensure_ascii=False)
    how = phrase("decide_plainly") if name is None else phrase("decide", example=example)
    if len(pending) == 1:
        return paragraphs(first.approval.description, how)
    return paragraphs(
        *(f"[{each.input_id[:SHORT_ID]}] {each.approval.description}" for each in pending),
        lines(how, phrase("decide_several", id=pending[1].input_id[:SHORT_ID])),
    )
