"""Feeds a client-streaming call, so that whichever end fails, the caller learns why.

Left to gRPC, a failure of the caller's iterator comes back as UNKNOWN or as a cancellation.
"""

import asyncio
import threading
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import grpc

from tallytree.status import within_limit


def upload(start: Callable[[Iterator[Any]], Any], requests: Iterable[Any]) -> Any:
    """`start` begins the call, as a future."""
    started, raised = threading.Event(), []

    def parts() -> Iterator[Any]:
        try:
            yield from map(within_limit, requests)
        except Exception as failure:
            raised.append(failure)
            started.wait()
            call.cancel()

    call = start(parts())
    started.set()
    try:
        return call.result()
    except grpc.FutureCancelledError:
        raise raised[0] from None
    finally:
        call.cancel()


async def upload_async(call: Any, requests: Iterable[Any] | AsyncIterable[Any]) -> Any:
    """`call` has begun, with no iterator."""
    feeding, answer = asyncio.create_task(_feed(call, requests)), asyncio.ensure_future(call)
    try:
        await asyncio.wait([feeding, answer], return_when=asyncio.FIRST_COMPLETED)
        if feeding.done():
            feeding.result()
        return await answer
    finally:
        feeding.cancel()
        answer.cancel()
        call.cancel()
        await asyncio.gather(feeding, answer, return_exceptions=True)


async def _feed(call: Any, requests: Iterable[Any] | AsyncIterable[Any]) -> None:
    await call.wait_for_connection()
    # When a write meets the server's refusal, `call.write` replaces that status with INTERNAL.
    core = call._cython_call
    async for request in requests if isinstance(requests, AsyncIterable) else _each(requests):
        message = within_limit(request).SerializeToString()
        try:
            await core.send_serialized_message(message)
        except grpc.aio.InternalError:
            return
    with suppress(grpc.aio.InternalError):
        await core.send_receive_close()


async def _each(requests: Iterable[Any]) -> AsyncIterator[Any]:
    for request in requests:
        yield request
