"""Server-sent events: each leaves as it happens, and a quiet stream is kept alive."""

import asyncio
from collections.abc import AsyncGenerator, Callable

from fastapi.responses import Response, StreamingResponse
from fastapi.sse import format_sse_event
from starlette.types import Receive, Scope, Send

from tallytree.errors import TallytreeError, Unavailable
from tallytree_gateway.errors import failure_of
from tallytree_runtime.failures import as_tallytree_error
from tallytree_runtime.telemetry.operations import note_failure

_KEEP_ALIVE = format_sse_event(comment="keep-alive")


def error_event(error: TallytreeError) -> bytes:
    return format_sse_event(event="error", data_str=failure_of(error).model_dump_json())


class EventStream(Response):
    """Sends formatted events, and closes their source when the client goes.

    The status waits for the first event or keep-alive, so that a refused call gets a real one.
    """

    media_type = "text/event-stream"

    def __init__(
        self,
        events: AsyncGenerator[bytes, None],
        keep_alive_seconds: float,
        on_error: Callable[[TallytreeError], bytes] = error_event,
    ) -> None:
        super().__init__()
        self._events = events
        self._keep_alive_seconds = keep_alive_seconds
        self._on_error = on_error
        self._next: asyncio.Future[bytes | None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = self._starting_with(await self._next_chunk())
            # The header tells nginx not to hold events back.
            response = StreamingResponse(body, 200, {"X-Accel-Buffering": "no"}, self.media_type)
            await response(scope, receive, send)
        finally:
            if self._next:
                self._next.cancel()
                await asyncio.gather(self._next, return_exceptions=True)
            await self._events.aclose()

    async def _starting_with(self, chunk: bytes | None) -> AsyncGenerator[bytes, None]:
        try:
            while chunk is not None:
                yield chunk
                chunk = await self._next_chunk()
        except Exception as failure:
            note_failure(error := as_tallytree_error(failure))
            yield self._on_error(error)

    async def _next_chunk(self) -> bytes | None:
        # A timeout around the read itself would cancel the call.
        self._next = self._next or asyncio.ensure_future(anext(self._events, None))
        await asyncio.wait([self._next], timeout=self._keep_alive_seconds)
        if not self._next.done():
            return _KEEP_ALIVE
        finished, self._next = self._next, None
        if finished.cancelled():
            raise Unavailable("SHUTTING_DOWN", "The gateway is stopping. Try again.")
        return finished.result()
