"""Wakes those who follow a run: at once where word of it arrives, and otherwise by polling."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol

from tallytree.errors import TallytreeError, Unavailable
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.storage.backends.interface import StoreDown
from tallytree_runtime.storage.database import Database

# Carries the id of each run that has new events, from replica to replica.
CHANNEL = "tallytree_runs"
POLL_SECONDS = 0.25
_POLL_SECONDS_WHILE_LISTENING = 2
_POLL_SECONDS_WHEN_HERE = 30


@dataclass(frozen=True)
class Stored:
    """Events that this process has just committed, or a run's first as it is committed."""

    events: Sequence[pb.RunEvent]
    # Whether the run settled with them.
    is_last: bool


class _Wait(Protocol):
    async def __call__(self, *, is_here: bool = False) -> Stored | None:
        """Return when the run is worth reading again, with its newest events if they are at hand.

        A run that `is_here` sends word of every change and of its leaving, so is seldom polled.
        """


class Wakeups:
    def __init__(self) -> None:
        self._followers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._failures: dict[asyncio.Event, TallytreeError] = {}
        self._newest: dict[asyncio.Event, Stored] = {}
        self._closed = False
        self._poll_seconds = POLL_SECONDS

    async def listen(self, database: Database) -> None:
        """For as long as it runs, hear of the runs that other replicas work on."""

        def heard(run_id: str | None) -> None:
            # Only word that does arrive shows that it can: a connection pooler may swallow it.
            self._poll_seconds = _POLL_SECONDS_WHILE_LISTENING if run_id else POLL_SECONDS
            for changed in [run_id] if run_id else self._followers:
                self.wake(changed)

        await database.listen(CHANNEL, heard)

    def wake(self, run_id: str) -> None:
        for follower in self._followers.get(run_id, ()):
            follower.set()

    def hand_on(self, run_id: str, stored: Stored) -> None:
        """Spare followers a read. Only the newest batch is kept, so a slow one holds no more."""
        for follower in self._followers.get(run_id, ()):
            self._newest[follower] = stored
            follower.set()

    def fail(self, run_id: str, cause: TallytreeError) -> None:
        """The store takes no more of this run, so its followers would wait in vain."""
        # Clients resume a stream by themselves after an outage, which passes.
        reason = cause.reason if isinstance(cause, StoreDown) else "RUN_NOT_STORED"
        for follower in self._followers.get(run_id, ()):
            self._failures[follower] = Unavailable(
                reason,
                f"Run {run_id} can't go on, because its progress can't be stored. {cause.message} "
                "It is taken up again once the store works: follow it then with WatchRun.",
                run_id=run_id,
            )
        self.wake(run_id)

    def close(self) -> None:
        """Let each follower look once more, and then fail it."""
        self._closed = True
        for run_id in self._followers:
            self.wake(run_id)

    @contextmanager
    def following(self, run_id: str) -> Iterator[_Wait]:
        changed = asyncio.Event()

        async def wait(*, is_here: bool = False) -> Stored | None:
            if failure := self._failures.get(changed):
                raise failure
            if self._closed and not changed.is_set():
                raise Unavailable(
                    "SHUTTING_DOWN",
                    f"The server is stopping. Run {run_id} is stored, and goes on in another "
                    "replica or when a server starts: follow it with WatchRun.",
                    run_id=run_id,
                )
            seconds = _POLL_SECONDS_WHEN_HERE if is_here else self._poll_seconds
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await changed.wait()
            changed.clear()
            return self._newest.pop(changed, None)

        self._followers[run_id].add(changed)
        try:
            yield wait
        finally:
            self._failures.pop(changed, None)
            self._newest.pop(changed, None)
            self._followers[run_id].remove(changed)
            if not self._followers[run_id]:
                del self._followers[run_id]
