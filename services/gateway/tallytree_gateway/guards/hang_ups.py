"""Stops work on a request whose client has gone, and with it the RPC or the query."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class HangUps:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        hang_up: asyncio.Task[Message] | None = None
        is_answering = False
        patience = asyncio.timeout(None)

        async def wait_for_hang_up() -> Message:
            message = await receive()
            # A response that has begun listens for itself.
            if not is_answering:
                patience.reschedule(0)
            return message

        async def receive_and_watch() -> Message:
            nonlocal hang_up
            if hang_up:
                return await asyncio.shield(hang_up)
            message = await receive()
            # After the body, the only thing left to receive is the end of the connection.
            if message["type"] == "http.request" and not message.get("more_body"):
                hang_up = asyncio.create_task(wait_for_hang_up())
            return message

        async def note_and_send(message: Message) -> None:
            nonlocal is_answering
            is_answering = True
            await send(message)

        try:
            async with patience:
                await self._app(scope, receive_and_watch, note_and_send)
        except TimeoutError:
            if not patience.expired():
                raise
        finally:
            if hang_up:
                hang_up.cancel()
