"""Counts and traces each request, under its route's pattern and never its path."""

from http import HTTPMethod

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tallytree_runtime.telemetry.observer import Observer, bind_observer
from tallytree_runtime.telemetry.operations import TRACEPARENT_KEY, Call

_PROBES = ("/health", "/ready")
_FILES = ("/static/", "/render/")


def is_routine(path: str) -> bool:
    return path in _PROBES or path.startswith(_FILES)


class Reporting:
    def __init__(self, app: ASGIApp, observer: Observer) -> None:
        self._app = app
        self._observer = observer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if is_routine(scope["path"]):
            await self._app(scope, receive, send)
            return
        bind_observer(self._observer)
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
        status = 0

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        with Call(method, Headers(scope=scope).get(TRACEPARENT_KEY, "")) as call:
            try:
                await self._app(scope, receive, watched)
            finally:
                # A request that a guard refused has reached no route.
                if route := scope.get("route"):
                    call.name = f"{method} {route.path}"
                call.note({"http.response.status_code": status})
                if not call.error and not 0 < status < 400:
                    call.outcome = f"HTTP_{status}" if status else "CANCELLED"
