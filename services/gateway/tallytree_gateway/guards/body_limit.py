"""Refuses a body that is too large: by its stated length at once, or else as it arrives."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tallytree.errors import ResourceExhausted

_MEBIBYTE = 1024 * 1024


def _limit_for(path: str) -> int | None:
    if path == "/api/uploads":
        return None  # It is passed on as it comes, and sqlgen has the limit.
    # Room for a message's 12 MiB of attachments, in base64.
    return (17 if path.startswith("/api/rpc/") else 1) * _MEBIBYTE


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit, received = _limit_for(scope["path"]), 0

        def require_within_limit(size: int) -> None:
            if limit and size > limit:
                raise ResourceExhausted(
                    "BODY_TOO_LARGE",
                    f"This request may hold {limit // _MEBIBYTE} MiB. Send less, and send data "
                    "files to /api/uploads.",
                )

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            require_within_limit(received)
            return message

        stated = Headers(scope=scope).get("content-length", "")
        require_within_limit(int(stated) if stated.isdecimal() else 0)
        await self._app(scope, counted, send)
