"""Messages from existing front ends: answered whole, or as a stream that can be resumed."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Annotated, Any, cast

from fastapi import APIRouter, Header, Response

from tallytree.answers import read_answer
from tallytree.errors import TallytreeError, Unavailable
from tallytree.graphstore.v1.graphstore_pb2 import GetGraphRequest, Graph
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_gateway.backends import Services
from tallytree_gateway.dependencies import Caller, Configuration
from tallytree_gateway.exact_json import ExactJsonRoute
from tallytree_gateway.idempotency import IdempotencyKey
from tallytree_gateway.shapes.answers import GenerationResponse, data_of, outcome_of
from tallytree_gateway.shapes.asking import GenerationRequest
from tallytree_gateway.shapes.common import Asker, Shape
from tallytree_gateway.shapes.frames import ENDINGS, Frame, Framer, Place
from tallytree_gateway.sse import EventStream
from tallytree_runtime.ids import derive_id, new_id

router = APIRouter(prefix="/api/function-generation", tags=["Asking"], route_class=ExactJsonRoute)

_Events = AsyncGenerator[pb.RunEvent, None]
_EVENT_SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "data": {
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": Frame.model_json_schema(),
        },
    },
}


class CancelRequest(Shape):
    stream_id: str
    """Of any of the run's frames. A `run_id` does as well."""
    extra_params: Asker | None = None


class CancelResponse(Shape):
    run_id: str
    state: str
    """`CANCELLED`, or how the run had already ended: `SUCCEEDED` or `FAILED`."""


@router.post("/invoke", summary="Send a message, and wait for the answer")
async def invoke(
    body: GenerationRequest, caller: Caller, settings: Configuration, key: IdempotencyKey = ""
) -> GenerationResponse:
    """A run that starts and then fails is answered with 200, and says why in `data.errors`."""
    caller, thread_id = caller.named(body.user), body.thread_id or _fresh_thread(key)
    run = (await caller.orchestrator.Invoke(body.to_proto(thread_id, settings.time_zone, key))).run
    answer, message_count = read_answer(run.run_id, run.answer, {}), None
    with suppress(TallytreeError):
        message_count = (await _graph(caller, run.conversation_id)).node_count
    return GenerationResponse(
        request_id=body.request_id,
        session_id=body.session_id or thread_id,
        **dict(outcome_of(answer, thread_id)),
        data=data_of(answer, message_count),
    )


@router.post(
    "/stream",
    summary="Send a message, and follow the answer",
    response_class=Response,
    responses={
        200: {
            "description": "Server-sent events. Each `data:` line is a frame with these keys.",
            "content": {"text/event-stream": {"schema": _EVENT_SCHEMA}},
        }
    },
)
async def stream(
    body: GenerationRequest,
    caller: Caller,
    settings: Configuration,
    last_event_id: Annotated[
        str | None, Header(description="The last `id:` received, to resume after it.")
    ] = None,
    key: IdempotencyKey = "",
) -> Response:
    """The run goes on if the client drops. To resume, send the same body with `Last-Event-ID`.

    Before the first frame there is no id to resume from: send the same `Idempotency-Key` again.
    """
    caller, place = caller.named(body.user), Place.read(last_event_id) if last_event_id else None
    events: Any
    if place:
        thread_id = body.thread_id or await _thread_of(caller, place.run_id)
        # One event early, to see whether the client already has the stream's last.
        after = max(place.sequence - 1, place.offset)
        watch = pb.WatchRunRequest(run_id=place.run_id, after_sequence=after)
        events = caller.orchestrator.WatchRun(watch, timeout=None)
    else:
        thread_id = body.thread_id or _fresh_thread(key)
        message = body.to_proto(thread_id, settings.time_zone, key)
        events = caller.orchestrator.Ask(message, timeout=None)
    framer = Framer(body.request_id, body.session_id or thread_id, thread_id, place)
    frames = _frames(cast(_Events, events), framer)
    return EventStream(frames, settings.http_keep_alive_seconds, framer.broken)


@router.post("/cancel", summary="Stop a run")
async def cancel(body: CancelRequest, caller: Caller) -> CancelResponse:
    """Its stream ends with an `error` frame whose reason is `RUN_CANCELLED`."""
    caller = caller.named(body.extra_params.user_id if body.extra_params else None)
    request = pb.CancelRunRequest(run_id=Place.read(body.stream_id).run_id)
    run = (await caller.orchestrator.CancelRun(request)).run
    state = pb.RunState.Name(run.state).removeprefix("RUN_STATE_")
    return CancelResponse(run_id=run.run_id, state=state)


def _fresh_thread(key: str) -> str:
    """A repeat must name the same thread, or it would be another request."""
    return derive_id("thread", key) if key else new_id()


async def _frames(events: _Events, framer: Framer) -> AsyncGenerator[bytes, None]:
    async with aclosing(events):
        async for event in events:
            if not framer.place or event.sequence > framer.place.sequence:
                yield framer.frame(event)
            # A replay would go on past a pause that has since been answered.
            if event.WhichOneof("kind") in ENDINGS:
                return
    raise Unavailable(
        "RUN_INTERRUPTED", "The run's events stopped before its answer. Resume from the last id."
    )


async def _thread_of(caller: Services, run_id: str) -> str:
    run = (await caller.orchestrator.GetRun(pb.GetRunRequest(run_id=run_id))).run
    return (await _graph(caller, run.conversation_id)).alias


async def _graph(caller: Services, graph_id: str) -> Graph:
    return (await caller.graphstore.GetGraph(GetGraphRequest(graph_id=graph_id, page_size=1))).graph
