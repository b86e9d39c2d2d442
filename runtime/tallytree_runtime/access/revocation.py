"""Ends a stream whose API key was revoked, or has expired, since it began."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from tallytree.errors import TallytreeError

_CHECK_SECONDS = 2


@asynccontextmanager
async def while_valid(check: Callable[[], object]) -> AsyncIterator[None]:
    """Calls `check` now and then. What that raises ends the block, and is raised from it."""
    loop = asyncio.get_running_loop()
    limit = asyncio.timeout(None)
    refusal: TallytreeError | None = None
    timer: asyncio.TimerHandle

    def look() -> None:
        nonlocal refusal, timer
        try:
            check()
        except TallytreeError as error:
            refusal = error
            limit.reschedule(0)
        else:
            timer = loop.call_later(_CHECK_SECONDS, look)

    timer = loop.call_later(_CHECK_SECONDS, look)
    try:
        async with limit:
            yield
    except TimeoutError:
        if refusal is None:
            raise
        raise refusal from None
    finally:
        timer.cancel()
