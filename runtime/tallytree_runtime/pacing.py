"""Keeps long computing off the event loop, and brief computing out of the threads' queue."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


async def compute(work: Callable[[], T], *, is_brief: bool) -> T:
    """Brief is a millisecond or two, with no waiting: a thread would hold the GIL for as long."""
    return work() if is_brief else await asyncio.to_thread(work)
