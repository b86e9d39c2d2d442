"""Keeps the reading of long texts off the event loop, and short ones out of the threads' queue."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

# This much is read about as quickly as a thread is reached, and far sooner if they are all busy.
_SHORT_CHARACTERS = 200


async def read_through(texts: Sequence[str], work: Callable[[], T]) -> T:
    if sum(map(len, texts)) <= _SHORT_CHARACTERS:
        return work()
    return await asyncio.to_thread(work)
