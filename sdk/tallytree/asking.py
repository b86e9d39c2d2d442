"""What may go with a message, and the request that it becomes."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, TypedDict, Unpack
from zoneinfo import ZoneInfo

from tallytree.attachments import Upload, load_uploads
from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1.orchestrator_pb2 import AskRequest, RespondToRunRequest

_LARGEST_INT32 = 2**31 - 1


class AskOptions(TypedDict, total=False):
    """The keyword arguments of `ask` and `stream`. `AskRequest` in the proto describes each."""

    source: str | None
    conversation_id: str | None
    conversation_alias: str | None
    parent_node_id: str | None
    from_start: bool
    now: date | str | None
    time_zone: str | None
    max_rows: int | None
    skip_memory: bool
    review: bool
    explain: bool
    request_id: str | None
    attachments: Sequence[Upload]
    meeting_token: str | None


def ask_request(text: str, **options: Unpack[AskOptions]) -> AskRequest:
    if unknown := options.keys() - AskOptions.__annotations__:
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    try:
        return AskRequest(
            text=text,
            source=options.get("source") or "",
            conversation_id=options.get("conversation_id") or "",
            conversation_alias=options.get("conversation_alias") or "",
            parent_node_id=options.get("parent_node_id") or "",
            from_start=options.get("from_start", False),
            clock=clock_of(options.get("now"), options.get("time_zone")),
            max_rows=min(options.get("max_rows") or 0, _LARGEST_INT32),
            skip_memory=options.get("skip_memory", False),
            review=options.get("review", False),
            explain=options.get("explain", False),
            request_id=options.get("request_id") or "",
            attachments=load_uploads(options.get("attachments") or ()),
            meeting_token=options.get("meeting_token") or "",
        )
    except UnicodeError:
        raise not_text() from None


def response_request(run_id: str, input_id: str, **response: Any) -> RespondToRunRequest:
    """The response is `text`, or the fields of `approve`, `reject` or `edit` as a dict."""
    try:
        return RespondToRunRequest(run_id=run_id, input_id=input_id, **response)
    except UnicodeError:
        raise not_text() from None


def edit_of(arguments: Mapping[str, Any]) -> dict[str, str]:
    return {"arguments_json": json.dumps({"args": dict(arguments)}, ensure_ascii=False)}


def not_text() -> InvalidArgument:
    return InvalidArgument("INVALID_TEXT", "The request holds text that is not UTF-8.")


def clock_of(now: date | str | None, time_zone: str | None) -> Clock:
    # An offset alone would lose the zone's summer time.
    if isinstance(now, datetime) and isinstance(now.tzinfo, ZoneInfo):
        time_zone = time_zone or now.tzinfo.key
    text = now.isoformat() if isinstance(now, date) else now
    return Clock(now=text or "", time_zone=time_zone or "")
