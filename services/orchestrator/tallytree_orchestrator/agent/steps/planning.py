"""The steps that read a request, and ask which reading is meant."""

from langgraph.types import interrupt

from tallytree.errors import FailedPrecondition
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent import replies
from tallytree_orchestrator.agent.state import Context, Step, TurnState, declined
from tallytree_orchestrator.agent.steps.recording import with_notes
from tallytree_orchestrator.language import intent


async def plan(state: TurnState, context: Context) -> TurnState:
    context.begin("plan")
    turn = context.turn
    request = sqlgen_pb2.PlanRequest(
        text=state["request"],
        source=turn.source_id,
        clock=turn.clock,
        previous_page_id=turn.previous_page_id,
        facts=[
            sqlgen_pb2.Fact(memory_id=id_, text=text) for id_, text in state["recalled"].items()
        ],
    )
    try:
        planned = await context.peers.sqlgen.Plan(request)
    except FailedPrecondition as failure:
        if failure.reason != "NO_SOURCE":
            raise
        return {"next": "chat", "planned": b"", "source_id": ""}
    context.transcript.source_id = planned.source_id
    labels = [choice.label for choice in planned.clarification.choices]
    if turn.chosen_option in labels:
        _choose(planned, labels.index(turn.chosen_option))

    step = _step_after(planned, state)
    update = TurnState(next=step, planned=planned.SerializeToString(), source_id=planned.source_id)
    if step == "record":
        advice = replies.listing(replies.SUGGESTIONS, planned.suggestions)
        refusal = declined(planned.refusal.reason, planned.refusal.message, advice)
        update["answer"] = refusal.SerializeToString()
    return update


async def pose(state: TurnState, context: Context) -> TurnState:
    """Save the question. Waiting is a step of its own, because that one runs again on resume."""
    clarification = sqlgen_pb2.PlanResponse.FromString(state["planned"]).clarification
    options = [choice.label for choice in clarification.choices]
    question = pb.Question(text=clarification.question, options=options)
    context.attempt.cancellable = False
    answer = pb.Answer(
        status=pb.ANSWER_STATUS_ASKED,
        reply=with_notes(replies.question(question.text, options), state),
        node_id=await context.transcript.save_question(question),
        pending_inputs=[pb.PendingInput(input_id=context.transcript.input_id, question=question)],
    )
    return {"answer": answer.SerializeToString()}


async def wait(state: TurnState, context: Context) -> TurnState:
    response = interrupt(context.transcript.input_id)
    context.attempt.cancellable = True
    planned = sqlgen_pb2.PlanResponse.FromString(state["planned"])
    _choose(planned, response["option"])
    return {"planned": planned.SerializeToString(), "answer": b"", "stated": []}


def _choose(planned: sqlgen_pb2.PlanResponse, option: int) -> None:
    chosen = planned.clarification.choices[option].proposal.SerializeToString()
    planned.proposal.ParseFromString(chosen)


def _step_after(planned: sqlgen_pb2.PlanResponse, state: TurnState) -> Step:
    match planned.WhichOneof("outcome"):
        case "proposal":
            return "preview"
        case "clarification":
            return "pose"
        case "refusal" if planned.refusal.reason == "READ_ONLY" or not _is_conversation(state):
            return "record"
        case _:
            return "chat"


def _is_conversation(state: TurnState) -> bool:
    """A refused message that was never meant for the data, though it shares a word with it."""
    text = state["request"]
    return (
        intent.is_small_talk(text)
        or intent.asks_for_all_facts(text)
        or any(intent.is_answered_by(text, fact) for fact in state["recalled"].values())
    )
