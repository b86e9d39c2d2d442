"""What may go with a run of a chain, and the request that it becomes."""

import json
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any, TypedDict, Unpack

from tallytree.asking import clock_of, not_text
from tallytree.orchestrator.v1.orchestrator_pb2 import RunChainRequest


class RunOptions(TypedDict, total=False):
    """The keyword arguments of `run` and `stream`. `RunChainRequest` in the proto has each."""

    # Values other than text, dates and decimals are sent as JSON.
    inputs: Mapping[str, Any] | None
    revision: int | None
    source: str | None
    conversation_id: str | None
    now: date | str | None
    time_zone: str | None
    request_id: str | None


def run_request(
    name: str | None, text: str | None, **options: Unpack[RunOptions]
) -> RunChainRequest:
    if unknown := options.keys() - RunOptions.__annotations__:
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    if (name is None) == (text is None):
        raise TypeError("Give either a stored chain's name, or text=.")
    chain: dict[str, Any] = {"name": name, "text": text}
    try:
        return RunChainRequest(
            **chain,
            revision=options.get("revision") or 0,
            inputs={key: _as_text(value) for key, value in (options.get("inputs") or {}).items()},
            source=options.get("source") or "",
            clock=clock_of(options.get("now"), options.get("time_zone")),
            conversation_id=options.get("conversation_id") or "",
            request_id=options.get("request_id") or "",
        )
    except UnicodeError:
        raise not_text() from None


def _as_text(value: Any) -> str:
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, str | Decimal) else json.dumps(value, ensure_ascii=False)
