"""The `Idempotency-Key` header, which becomes the `request_id` of a write."""

from typing import Annotated, Any

from fastapi import Header

from tallytree.errors import InvalidArgument

IdempotencyKey = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        max_length=128,
        description="Your own id for this write, such as a UUID. For at least a day, the same key "
        "and body change nothing and get the first result. With another body, it fails with 409 "
        "(`REQUEST_ID_REUSED`).",
    ),
]


def name_write(request: Any, key: str) -> None:
    """A request with no `request_id` only reads, or is safe to repeat as it is."""
    if not key:
        return
    if not hasattr(request, "request_id"):
        # ImportSource wraps the request of AddSource.
        for _, part in request.ListFields():
            if hasattr(part, "request_id"):
                name_write(part, key)
    elif request.request_id in ("", key):
        request.request_id = key
    else:
        raise InvalidArgument(
            "INVALID_REQUEST_ID", "Idempotency-Key and request_id differ. Send only one of them."
        )
