"""What may go with a message, and the request that it becomes."""

from datetime import date, datetime
from typing import TypedDict, Unpack
from zoneinfo import ZoneInfo

from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1.orchestrator_pb2 import AskRequest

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
    request_id: str | None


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
            clock=_clock(options.get("now"), options.get("time_zone")),
            max_rows=min(options.get("max_rows") or 0, _LARGEST_INT32),
            skip_memory=options.get("skip_memory", False),
            request_id=options.get("request_id") or "",
        )
    except UnicodeError:
        raise InvalidArgument("INVALID_TEXT", "The request holds text that is not UTF-8.") from None


def _clock(now: date | str | None, time_zone: str | None) -> Clock:
    # An offset alone would lose the zone's summer time.
    if isinstance(now, datetime) and isinstance(now.tzinfo, ZoneInfo):
        time_zone = time_zone or now.tzinfo.key
    text = now.isoformat() if isinstance(now, date) else now
    return Clock(now=text or "", time_zone=time_zone or "")
