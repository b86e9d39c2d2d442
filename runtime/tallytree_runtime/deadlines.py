"""Time limits that fail with an error of the caller's choosing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tallytree.errors import TallytreeError

T = TypeVar("T")


async def within(
    seconds: float | None, work: Awaitable[T], overdue: Callable[[], TallytreeError]
) -> T:
    """A `TimeoutError` that the work itself raises is not taken for this limit."""
    limit = asyncio.timeout(seconds)
    try:
        async with limit:
            return await work
    except TimeoutError:
        if not limit.expired():
            raise
        raise overdue() from None
