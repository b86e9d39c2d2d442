"""A run's events as the frames of `stream`.

Each event makes exactly one frame. So a frame's id says where in the run it is, and any gateway
can resume after it.
"""

import json
import re
import time
from dataclasses import dataclass
from typing import Any, Literal, Self

from fastapi.sse import format_sse_event

from tallytree.answers import read_answer
from tallytree.common.v1.common_pb2 import QueryResult
from tallytree.errors import InvalidArgument, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.results import join_parts
from tallytree_gateway.errors import failure_of
from tallytree_gateway.proto_json import to_dict
from tallytree_gateway.shapes.answers import SqlResult, details_of, outcome_of
from tallytree_gateway.shapes.common import Shape

EventType = Literal[
    "progress",
    "reasoning_delta",
    "content_delta",
    "data_content",
    "context_snapshot",
    "input_required",
    "complete",
    "error",
]
ENDINGS = ("input_required", "complete", "error")

_PLACE = re.compile(r"([0-9a-f]{32})(?:-([0-9]{1,15}))?(?::([0-9]{1,15}))?")


class Frame(Shape):
    """One `data:` line of a stream."""

    request_id: str | None
    session_id: str
    stream_id: str
    event_seq: int
    """From 1, without gaps."""
    event_time: int
    """Epoch milliseconds."""
    event_type: EventType
    is_final: bool
    event_content: dict[str, Any]
    """`text` for deltas and progress, `thread_id` for a snapshot and `message` for an error.
    `data_content` has `data_type`, `data`, `data_desc` and `replace`."""


@dataclass(frozen=True)
class Place:
    """A frame of a stream. A run has one stream, and one more for each input that it is given."""

    run_id: str
    # How many of the run's events came before this stream.
    offset: int = 0
    event_seq: int = 0

    @classmethod
    def read(cls, text: str) -> Self:
        """From a frame's id, or a stream's."""
        if not (match := _PLACE.fullmatch(text)):
            raise InvalidArgument(
                "INVALID_STREAM_ID",
                f"{text[:60]!r} names no stream. Send a frame's `id:` line, or its stream_id.",
            )
        return cls(match[1], int(match[2] or 0), int(match[3] or 0))

    @property
    def stream_id(self) -> str:
        return f"{self.run_id}-{self.offset}" if self.offset else self.run_id

    @property
    def sequence(self) -> int:
        return self.offset + self.event_seq


@dataclass
class Framer:
    request_id: str | None
    session_id: str
    thread_id: str
    # Of the last frame that the client has.
    place: Place | None = None

    def frame(self, event: pb.RunEvent) -> bytes:
        offset = self.place.offset if self.place else event.sequence - 1
        self.place = place = Place(event.run_id, offset, event.sequence - offset)
        kind, content = _content_of(event, self.thread_id)
        data = self._json(place.event_seq, event.time.ToMilliseconds(), kind, content)
        return format_sse_event(data_str=data, id=f"{place.stream_id}:{place.event_seq}")

    def broken(self, error: TallytreeError) -> bytes:
        """The stream failed, and perhaps not its run. With no id, a client resumes from before."""
        content = failure_of(error).error.model_dump() | {"resumable": self.place is not None}
        event_seq = self.place.event_seq + 1 if self.place else 1
        return format_sse_event(
            data_str=self._json(event_seq, time.time_ns() // 10**6, "error", content)
        )

    def _json(self, event_seq: int, at: int, kind: EventType, content: dict[str, Any]) -> str:
        return Frame(
            request_id=self.request_id,
            session_id=self.session_id,
            stream_id=self.place.stream_id if self.place else "",
            event_seq=event_seq,
            event_time=at,
            event_type=kind,
            is_final=kind in ENDINGS,
            event_content=content,
        ).model_dump_json()


def _content_of(event: pb.RunEvent, thread_id: str) -> tuple[EventType, dict[str, Any]]:
    kind: Any = event.WhichOneof("kind")
    match kind:
        case "progress" | "reasoning_delta" | "content_delta":
            return kind, to_dict(getattr(event, kind))
        case "context_snapshot":
            place = {"thread_id": thread_id, "run_id": event.run_id}
            return kind, place | to_dict(event.context_snapshot)
        case "data_content" if event.data_content.WhichOneof("data"):
            return kind, _data_of(event.data_content)
        case "input_required" | "complete" | "error":
            answer = read_answer(event.run_id, getattr(event, kind), {})
            content = outcome_of(answer, thread_id).model_dump() | details_of(answer).model_dump()
            why = {"message": answer.reply} | (content["problem"] or {}) if kind == "error" else {}
            return kind, content | why
        case _:
            # Front ends know eight kinds, so a chain's steps and later additions are progress.
            detail = to_dict(getattr(event, kind)) if kind else {}
            text = detail.get("node", "") if kind == "node_started" else ""
            return "progress", {"text": text, "stage": kind or "unknown", "detail": detail}


def _data_of(content: pb.DataContent) -> dict[str, Any]:
    data: object
    match kind := str(content.WhichOneof("data")):
        case "page_schema_json":
            kind, data = "page_schema", json.loads(content.page_schema_json)
        case "sql_result":
            data = SqlResult(**_rows(content.sql_result))
        case "preview_result":
            data = _rows(content.preview_result)
        case _:
            data = to_dict(getattr(content, kind))
    return {
        "data_type": kind,
        "data": data,
        "data_desc": content.description,
        "replace": content.replace,
    }


def _rows(part: QueryResult) -> dict[str, Any]:
    rows = join_parts([part]).to_json()
    # Only a component's first part says more than whose rows these are.
    return rows if part.sql else {key: rows[key] for key in ("component_id", "rows")}
