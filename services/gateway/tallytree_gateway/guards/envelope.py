"""What happens around every request: its id, security headers and a log line."""

import re
import time

import structlog
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tallytree.metadata import TRACE_KEY
from tallytree_gateway.guards.reporting import is_routine
from tallytree_runtime.ids import new_id
from tallytree_runtime.logs import bind_request_id, current_request_id

log = structlog.get_logger()

_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "font-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
}


class Envelope:
    def __init__(self, app: ASGIApp, *, https: bool) -> None:
        self._app = app
        self._headers = _HEADERS | (
            {"Strict-Transport-Security": "max-age=31536000"} if https else {}
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        offered = Headers(scope=scope).get(TRACE_KEY, "")
        structlog.contextvars.clear_contextvars()
        bind_request_id(offered if _REQUEST_ID.fullmatch(offered) else new_id())
        path, started, status = scope["path"], time.perf_counter(), 0
        is_file = path.startswith("/static/")
        added = self._headers | {
            TRACE_KEY: current_request_id(),
            # Files are checked each time, so that an upgrade never mixes old modules with new.
            "Cache-Control": "no-cache" if is_file else "no-store",
        }

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in added.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._app(scope, receive, send_with_headers)
        finally:
            write = log.debug if is_routine(path) else log.info
            elapsed_ms = round((time.perf_counter() - started) * 1000, 1)
            write("request", method=scope["method"], path=path[:200], status=status, ms=elapsed_ms)
