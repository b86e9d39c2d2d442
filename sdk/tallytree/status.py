"""Errors as gRPC statuses, and back."""

import re
from typing import TypeVar

import grpc
from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2

from tallytree.errors import (
    DeadlineExceeded,
    ResourceExhausted,
    TallytreeError,
    Unavailable,
    error_class,
)
from tallytree.replicas import MAX_MESSAGE_BYTES

Request = TypeVar("Request", bound=Message)

DOMAIN = "tallytree"
DETAILS_KEY = "grpc-status-details-bin"

# A status travels in trailers, which clients refuse beyond 8 KB. The message is in them twice, once
# percent-encoded.
_MAX_MESSAGE_BYTES = 1400
_MAX_FACT_BYTES = 200

# gRPC tells these apart only in words.
_NOT_SENT = re.compile(
    r"failed to connect|connections to all backends failing|errors resolving|DNS resolution failed"
)
_BAD_HANDSHAKE = re.compile(r"ssl|tls|handshake|certificate|peer name|hostname verification", re.I)


class NoConnection(Unavailable):
    """The call was never sent."""


class LostConnection(Unavailable):
    """The call was cut off, and may or may not have had its effect."""


def to_status(error: TallytreeError) -> status_pb2.Status:
    status = status_pb2.Status(
        code=grpc.StatusCode[error.code].value[0], message=_clip(error.message, _MAX_MESSAGE_BYTES)
    )
    facts = {name: _clip(fact, _MAX_FACT_BYTES) for name, fact in error.facts.items()}
    info = error_details_pb2.ErrorInfo(domain=DOMAIN, reason=error.reason, metadata=facts)
    status.details.add().Pack(info)
    if seconds := error.facts.get("retry_after_seconds"):
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(round(float(seconds) * 1000))
        status.details.add().Pack(retry)
    return status


def from_rpc_error(failure: grpc.RpcError, peer: str) -> TallytreeError:
    """The error that a server raised, or one that says what happened on the way to `peer`."""
    code = failure.code().name
    trailers: dict[str, str | bytes] = dict(tuple(failure.trailing_metadata() or ()))  # type: ignore[arg-type]
    if isinstance(packed := trailers.get(DETAILS_KEY), bytes):
        status = status_pb2.Status.FromString(packed)
        info = error_details_pb2.ErrorInfo()
        if any(detail.Unpack(info) for detail in status.details):
            return error_class(code)(info.reason, status.message, **info.metadata)
    details = failure.details() or ""
    if code in ("UNAVAILABLE", "CANCELLED"):
        return _unreachable(peer, details)
    if code == "RESOURCE_EXHAUSTED" and "message larger than max" in details:
        return _too_large()
    if code == "DEADLINE_EXCEEDED":
        return DeadlineExceeded(code, f"No answer came in time from {peer}.")
    return error_class(code)(code, f"The call to {peer} failed: {details}")


def within_limit(request: Request) -> Request:
    """Refuse here what the server would refuse only after it was sent."""
    if request.ByteSize() > MAX_MESSAGE_BYTES:
        raise _too_large()
    return request


def _too_large() -> ResourceExhausted:
    return ResourceExhausted(
        "MESSAGE_TOO_LARGE",
        f"A request or a response holds at most {MAX_MESSAGE_BYTES >> 20} MiB. "
        "Send less at a time, or ask for less.",
    )


def _unreachable(peer: str, details: str) -> Unavailable:
    kind = NoConnection if _NOT_SENT.search(details) else LostConnection
    advice = "Check that it is running, then try again."
    cause = details.partition("last error")[2] if kind is NoConnection else ""
    if re.search("timed out|timeout|deadline", cause, re.IGNORECASE):
        advice = "It does not answer: check that it is running, and the network between."
    elif _BAD_HANDSHAKE.search(cause):
        advice = "The TLS handshake failed: check the authority, the name and the certificate."
    elif re.search("Socket closed|reset by peer|Broken pipe", cause):
        advice = "It hung up: check that it is running, and whether it wants TLS or a certificate."
    return kind("SERVICE_UNAVAILABLE", f"Can't reach {peer}. {advice}")


def _clip(text: str, limit: int) -> str:
    encoded = text.encode(errors="replace")
    if len(encoded) <= limit:
        return encoded.decode()
    return encoded[:limit].decode(errors="ignore") + "…"
