"""Errors as gRPC statuses, and back."""

import grpc
from google.rpc import error_details_pb2, status_pb2

from tallytree.errors import DeadlineExceeded, TallytreeError, Unavailable, error_class

DOMAIN = "tallytree"
DETAILS_KEY = "grpc-status-details-bin"

# A status travels in trailers, which clients refuse beyond 8 KB. The message is in them twice, once
# percent-encoded.
_MAX_MESSAGE_BYTES = 1400
_MAX_FACT_BYTES = 200


def to_status(error: TallytreeError) -> status_pb2.Status:
    status = status_pb2.Status(
        code=grpc.StatusCode[error.code].value[0], message=_clip(error.message, _MAX_MESSAGE_BYTES)
    )
    facts = {name: _clip(fact, _MAX_FACT_BYTES) for name, fact in error.facts.items()}
    info = error_details_pb2.ErrorInfo(domain=DOMAIN, reason=error.reason, metadata=facts)
    status.details.add().Pack(info)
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
    if code in ("UNAVAILABLE", "CANCELLED"):
        return Unavailable(
            "SERVICE_UNAVAILABLE", f"Can't reach {peer}. Check that it is running, then try again."
        )
    if code == "DEADLINE_EXCEEDED":
        return DeadlineExceeded(code, f"No answer came in time from {peer}.")
    return error_class(code)(code, f"The call to {peer} failed: {failure.details()}")


def _clip(text: str, limit: int) -> str:
    encoded = text.encode(errors="replace")
    if len(encoded) <= limit:
        return encoded.decode()
    return encoded[:limit].decode(errors="ignore") + "…"
