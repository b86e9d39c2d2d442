"""Paged lists. A token holds the sort key of the last item, so inserts never shift a page."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

from tallytree.errors import InvalidArgument

DEFAULT_PAGE_SIZE = 100
MAX_PAGE_SIZE = 1000
# Well under the 4 MB that a default gRPC client accepts.
MAX_PAGE_BYTES = 2 * 1024 * 1024

T = TypeVar("T")
Key = tuple[int | str, ...]


class PagedRequest(Protocol):
    page_size: int
    page_token: str


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    next_token: str = ""


@dataclass(frozen=True)
class Paging:
    size: int = DEFAULT_PAGE_SIZE
    token: str = ""

    @classmethod
    def of(cls, request: PagedRequest) -> Self:
        if request.page_size < 0:
            raise InvalidArgument("INVALID_PAGE_SIZE", "page_size can't be negative.")
        return cls(min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE), request.page_token)

    def after(self, *types: type[int | str]) -> tuple[Any, ...] | None:
        """The key that this page starts after, which must have these types. None at the start."""
        if not self.token:
            return None
        try:
            key = tuple(json.loads(base64.urlsafe_b64decode(self.token)))
            if tuple(map(type, key)) == types and all(map(_storable, key)):
                return key
        except (ValueError, TypeError, RecursionError):
            pass
        raise InvalidArgument(
            "INVALID_PAGE_TOKEN", "page_token is not one that this list gave. Start without it."
        )

    def cut(
        self, items: Sequence[T], key: Callable[[T], Key], weight: Callable[[T], int] = lambda _: 0
    ) -> Paged[T]:
        """Make a page of `size + 1` fetched items; `weight` is an item's size in bytes."""
        count = total = 0
        for item in items[: self.size]:
            total += weight(item)
            if count and total > MAX_PAGE_BYTES:
                break
            count += 1
        if count == len(items):
            return Paged(items)
        token = base64.urlsafe_b64encode(json.dumps(key(items[count - 1])).encode()).decode()
        return Paged(items[:count], token)


def _storable(part: int | str) -> bool:
    return (
        abs(part) < 2**63
        if isinstance(part, int)
        else part == part.encode(errors="ignore").decode()
    )
