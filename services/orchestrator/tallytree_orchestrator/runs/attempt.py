"""One worker's go at a run, and what a kind of run has to provide."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

import sqlalchemy as sa

from tallytree.errors import TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import actions, checkpoints, event_log, inputs, leases
from tallytree_orchestrator.runs.model import Input, Run, State
from tallytree_orchestrator.runs.wakeups import Stored, Wakeups
from tallytree_runtime.clock import now_micros, to_timestamp
from tallytree_runtime.storage.database import Database

# How long a model's words wait for more, and how long other events do.
_WORDS_SECONDS = 0.05
_BATCH_SECONDS = 0.15

_AddEvents = Callable[[sa.Connection, Run, list[pb.RunEvent]], None]


class Attempt:
    """Collects a run's events and stores them in batches. Watchers get only what will last."""

    def __init__(self, run: Run, database: Database, wakeups: Wakeups) -> None:
        self.run = run
        self.inputs: dict[str, Input] = {}
        # The reply's text so far, with what earlier attempts sent.
        self.said = ""
        # Whether there has been any event since the run started or last got an input.
        self.begun = run.last_sequence > run.resumed_sequence
        self.last_stored = run.last_sequence
        # A runner clears this as it publishes its result, when it is too late to cancel.
        self.cancellable = True
        self._database = database
        self._wakeups = wakeups
        self._batch: list[pb.RunEvent] = []
        self._checkpoint: checkpoints.Row | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._storing: asyncio.Task[None] | None = None

    @property
    def is_first(self) -> bool:
        return self.run.fence == 1

    async def catch_up(self) -> None:
        """Read what happened before this attempt."""
        if not self.is_first:
            self.inputs = await self._database.read(inputs.of, self.run)
            self.said = await self._database.read(event_log.reply_so_far, self.run)

    def emit(self, event: pb.RunEvent) -> None:
        event.time.CopyFrom(to_timestamp(now_micros()))
        self._batch.append(event)
        self.begun = True
        loop = asyncio.get_running_loop()
        are_words = event.WhichOneof("kind") in ("content_delta", "node_delta")
        due = loop.time() + (_WORDS_SECONDS if are_words else _BATCH_SECONDS)
        if self._timer is None or due < self._timer.when():
            self._stop_timer()
            self._timer = loop.call_at(due, self.send)

    async def open_with(self, event: pb.RunEvent) -> None:
        """Store the event that says where the attempt begins, which follows from the run alone.

        Any attempt begins a new run by saying that, so watchers need not wait for the disk.
        """
        self.emit(event)
        if self.last_stored == 0:
            event.time.CopyFrom(to_timestamp(self.run.created_at))
            event.run_id, event.sequence = self.run.run_id, 1
            self._wakeups.hand_on(self.run.run_id, Stored([event], is_last=False))
        try:
            await self.flush()
        except Exception:
            # The run may still end with an error, which must not take this one's number.
            self._batch.insert(0, event)
            raise

    def reach(self, checkpoint: checkpoints.Row) -> None:
        """Store this with the next batch: never before the events that led to it, nor after any
        that follow it. `flush` before doing what must not be done from an earlier one.
        """
        self._checkpoint = checkpoint

    def stage(self, name: str, text: str) -> None:
        self.emit(pb.RunEvent(progress=pb.Progress(stage=name, text=text)))

    def narrate(self, text: str) -> None:
        self.emit(pb.RunEvent(reasoning_delta=pb.TextDelta(text=f"{text}\n")))

    def say(self, text: str) -> None:
        """Add to the reply."""
        self.said += text
        if self._batch and self._batch[-1].HasField("content_delta"):
            self._batch[-1].content_delta.text += text
        elif text:
            self.emit(pb.RunEvent(content_delta=pb.TextDelta(text=text)))

    def take_back_to(self, text: str) -> None:
        """Make this the whole reply so far."""
        self.said = text
        self._batch = [event for event in self._batch if not event.HasField("content_delta")]
        self.emit(pb.RunEvent(content_delta=pb.TextDelta(text=text, replace=True)))

    async def once(
        self, action_id: str, action: Callable[[], Awaitable[str]], *, repeatable: bool
    ) -> str | None:
        """The action's result, from an earlier attempt if that got so far.

        None if an earlier attempt was cut off in the middle of an action that can't be repeated.
        """
        had_begun, result = await self._database.write_for(
            self.run.principal, actions.begin, self.run, action_id
        )
        if result is None and (repeatable or not had_begun):
            result = await action()
            await asyncio.shield(
                self._database.write_for(
                    self.run.principal, actions.finish, self.run, action_id, result
                )
            )
        return result

    def send(self) -> None:
        """Begin to store the events so far, without waiting for more."""
        self._stop_timer()
        self._storing = asyncio.create_task(self._store_after(self._storing))
        # A failure is for the next flush to raise, not for asyncio to log if none follows.
        self._storing.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def flush(self) -> None:
        """Return once everything so far is stored. Raises what storing any of it raised."""
        self.send()
        await self._finish_storing()

    async def require_lease(self) -> None:
        """The check that `flush` makes, with nothing stored."""
        await self._database.glance(leases.require_held, self.run)

    async def settle(self, state: State, answer: pb.Answer) -> None:
        self._stop_timer()
        await self._finish_storing()
        self.emit(event_log.closing_event(state, answer))
        self._stop_timer()
        if state.ended:
            self._checkpoint = None
        await self._store(partial(event_log.settle, state=state, answer=answer), is_last=True)

    async def _finish_storing(self) -> None:
        if storing := self._storing:
            try:
                # Shielded, so that cancelling a step never leaves a hole in the events.
                await asyncio.shield(storing)
            finally:
                if storing.done() and storing is self._storing:
                    self._storing = None

    async def _store_after(self, earlier: asyncio.Task[None] | None) -> None:
        if earlier:
            await earlier
        if self._batch or self._checkpoint:
            await self._store(event_log.append)

    async def _store(self, add: _AddEvents, *, is_last: bool = False) -> None:
        batch, checkpoint = self._batch, self._checkpoint
        self._batch, self._checkpoint = [], None

        def work(connection: sa.Connection) -> None:
            if checkpoint:
                checkpoints.replace(connection, self.run, checkpoint)
            if batch:
                add(connection, self.run, batch)

        await self._database.write_for(self.run.principal, work)
        if batch:
            self.last_stored = batch[-1].sequence
            self._wakeups.hand_on(self.run.run_id, Stored(batch, is_last))

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


class Runner(Protocol):
    """Carries out one kind of run. Any of these may be repeated after a crash."""

    async def advance(self, attempt: Attempt) -> pb.Answer:
        """Work until the run has its answer, or one with pending inputs."""

    async def abandon(self, attempt: Attempt, error: TallytreeError) -> pb.Answer:
        """Record that the run failed or was cancelled."""

    async def clean_up(self, run: Run) -> None:
        """Drop what this process kept for a run that has now ended."""


class Unfinished(TallytreeError):
    """The run was cut off, and cannot go on from where it was."""

    code = "ABORTED"

    def __init__(self) -> None:
        super().__init__(
            "RUN_UNFINISHED",
            "The server stopped before this reply was finished. Send the message again.",
        )
