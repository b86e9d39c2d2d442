"""Follows a list call through all its pages."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from copy import copy
from typing import Protocol, TypeVar


class _Request(Protocol):
    page_token: str


class _Response(Protocol):
    next_page_token: str


Request = TypeVar("Request", bound=_Request)
Response = TypeVar("Response", bound=_Response)


def paginate(call: Callable[[Request], Response], request: Request) -> Iterator[Response]:
    """Yield each response of a list call, such as `client.memory.ListMemories`."""
    request = copy(request)
    while True:
        response = call(request)
        yield response
        if not response.next_page_token:
            return
        request.page_token = response.next_page_token


async def paginate_async(
    call: Callable[[Request], Awaitable[Response]], request: Request
) -> AsyncIterator[Response]:
    """Like `paginate`, for the stubs of an `AsyncClient`."""
    request = copy(request)
    while True:
        response = await call(request)
        yield response
        if not response.next_page_token:
            return
        request.page_token = response.next_page_token
