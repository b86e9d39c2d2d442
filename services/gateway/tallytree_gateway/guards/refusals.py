"""Answers with an error's JSON, whether a guard raised it or a route did not expect it."""

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tallytree_gateway.errors import error_response
from tallytree_runtime.failures import as_tallytree_error


class Refusals:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def watched(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self._app(scope, receive, watched)
        except ClientDisconnect:
            pass
        except Exception as failure:
            error = as_tallytree_error(failure)
            # Once a response has begun, leaving it unfinished is the only way to say so.
            if not has_begun:
                await error_response(error)(scope, receive, send)
