"""What differs between the databases that can hold a store."""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition, ResourceExhausted, TallytreeError, Unavailable
from tallytree_runtime.identity import Principal

BUSY_TIMEOUT_SECONDS = 15
CONNECT_TIMEOUT_SECONDS = 5


class StoreDown(Unavailable):
    """This process's own store. The same failure in a peer arrives as a plain `Unavailable`."""

    def __init__(self, message: str) -> None:
        super().__init__("STORE_UNAVAILABLE", message)


class Backend(Protocol):
    engine: sa.Engine
    # Where the store is, for messages. It holds no password.
    place: str
    readers: int
    writers: int

    def connected(self) -> AbstractContextManager[sa.Connection]:
        """For one transaction, which is rolled back if the block raises."""

    def close(self) -> None: ...

    def begin_read(self, connection: sa.Connection) -> None: ...

    def begin_write(self, connection: sa.Connection, owner: Principal | None) -> None:
        """Wait for this owner's other writes or, with no owner, for all others."""

    def migrating(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that no other process which is migrating this store shares."""

    def erase_deleted(self) -> None: ...

    def is_passing(self, failure: sa.exc.DBAPIError) -> bool:
        """Whether the same transaction may well succeed in a moment."""

    def explain(self, failure: sa.exc.DBAPIError) -> TallytreeError | None:
        """A clear error for the failures that are the machine's, not ours."""

    async def listen(self, channel: str, heard: Callable[[str | None], None]) -> None:
        """See `Database.listen`."""


def lock_number(*key: str) -> int:
    """Two keys that share a number only wait for each other needlessly."""
    digest = hashlib.blake2b(repr(key).encode(), digest_size=8, person=b"tallytree").digest()
    return int.from_bytes(digest) >> 1


def busy(place: str) -> Unavailable:
    return Unavailable(
        "STORE_BUSY",
        f"Another program has kept {place} locked for {BUSY_TIMEOUT_SECONDS} s, "
        "so nothing was saved. Try again.",
    )


def disk_full(place: str) -> ResourceExhausted:
    return ResourceExhausted(
        "DISK_FULL", f"The disk that holds {place} is full, so nothing was saved."
    )


def unreachable(place: str, detail: str) -> StoreDown:
    return StoreDown(f"Can't reach {place}: {detail}. Try again once it is running.")


def unusable(place: str, detail: str) -> FailedPrecondition:
    return FailedPrecondition("STORE_UNUSABLE", f"Can't use {place}: {detail}.")
