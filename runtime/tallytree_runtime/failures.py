"""What a caller is told of an exception."""

import errno

import structlog

from tallytree.errors import Internal, ResourceExhausted, TallytreeError
from tallytree_runtime.logs import current_request_id

FULL_DISK_CODES = (errno.ENOSPC, errno.EDQUOT)

log = structlog.get_logger()


def as_tallytree_error(failure: Exception) -> TallytreeError:
    """Pass our own errors through. Log any other, and keep its details from the caller."""
    if isinstance(failure, TallytreeError):
        return failure
    if isinstance(failure, OSError) and failure.errno in FULL_DISK_CODES:
        log.error("a disk is full", why=str(failure))
        return ResourceExhausted(
            "DISK_FULL", "The server's disk is full. Ask its operator to free some space."
        )
    log.error("unexpected failure", exc_info=failure)
    return Internal(
        "INTERNAL",
        "Tallytree hit a fault of its own. "
        f"The server's log has the details under request id {current_request_id()}.",
    )
