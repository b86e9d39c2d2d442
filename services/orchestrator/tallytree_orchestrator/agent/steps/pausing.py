"""How any step asks for input: it decides what to ask, `pose` saves that, and `wait` waits."""

from collections.abc import Mapping, Sequence
from typing import Any

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context, Step, TurnState
from tallytree_orchestrator.agent.steps.memory import offer_to_model
from tallytree_orchestrator.agent.steps.recording import about_reply, add_notes
from tallytree_orchestrator.approvals.decisions import Decision
from tallytree_orchestrator.approvals.wording import request_for
from tallytree_orchestrator.language.phrasebook import Phrasebook, paragraphs
from tallytree_runtime.ids import derive_id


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
