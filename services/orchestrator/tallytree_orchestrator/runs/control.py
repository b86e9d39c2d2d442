"""What callers can do with runs of any kind."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from tallytree.errors import InvalidArgument, Unavailable
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.attachments.files import File
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.runs import erasing, event_log, inputs, leases, rows, store
from tallytree_orchestrator.runs.model import Input, NewRun, Position, Run, State, StopReason
from tallytree_orchestrator.runs.tables import receipts
from tallytree_orchestrator.runs.wakeups import Wakeups
from tallytree_orchestrator.runs.worker import Worker
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import require_id
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey


class Runs:
    def __init__(
        self,
        database: Database,
        wakeups: Wakeups,
        worker: Worker,
        attachments: Attachments,
        max_active: int | None = None,
    ) -> None:
        self._max_active = max_active
        self._database = database
        self._wakeups = wakeups
        self._worker = worker
        self._attachments = attachments

    async def find_repeat(self, principal: Principal, key: RequestKey | None) -> Position | None:
        first = await self._database.read(receipts.find, principal, key) if key else None
        return Position(**first) if first else None

    async def start(
        self, new: NewRun, key: RequestKey | None, files: Sequence[File] = (), supersedes: str = ""
    ) -> Position:
        """The run, its files and the stop of the one that it supersedes are stored together."""

        def create(connection: sa.Connection) -> Run:
            if self._max_active:
                store.require_room(connection, new.principal, self._max_active)
            if supersedes:
                store.request_stop(connection, new.principal, supersedes, StopReason.SUPERSEDED)
            self._attachments.insert(
                connection, new.principal, new.conversation_id, new.run_id, files
            )
            return store.create(connection, new)

        position = await self._set_going(new.principal, key, create)
        if supersedes and position.run_id == new.run_id:
            await self.stop(new.principal, supersedes, StopReason.SUPERSEDED)
        return position

    async def find_pending(
        self, principal: Principal, run_id: str, input_id: str
    ) -> tuple[Run, pb.PendingInput]:
        return await self._database.read(inputs.find_pending, principal, run_id, input_id)

    async def respond(
        self,
        principal: Principal,
        run_id: str,
        input_id: str,
        response: Mapping[str, Any],
        key: RequestKey | None,
    ) -> Position:
        """Responses to several open inputs take turns, so that each has its own place."""
        while True:
            try:
                return await self._set_going(
                    principal,
                    key,
                    lambda c: inputs.respond(c, principal, run_id, input_id, response),
                )
            except inputs.NotWaitingYet:
                await self.wait(principal, run_id, lambda run: run.state.settled)

    async def wait_until_asked(self, run: Run, input_id: str) -> Input | None:
        """An input's node is saved a moment before its run begins to wait."""
        with self._wakeups.following(run.run_id) as changed:
            while True:
                run = await self.get(run.principal, run.run_id)
                asked = (await self._database.read(inputs.of, run)).get(input_id)
                if asked or run.state.settled:
                    return asked
                await self._take_up_unheld(run)
                await changed()

    async def get(self, principal: Principal, run_id: str) -> Run:
        return await self._database.read(store.get, principal, run_id)

    async def get_with_answer(
        self, principal: Principal, run_id: str
    ) -> tuple[Run, pb.Answer | None]:
        return await self._database.read(rows.read_with_answer, principal, run_id)

    async def newest_first(
        self,
        principal: Principal,
        conversation_id: str,
        state: State | None,
        paging: Paging,
        chain: str = "",
    ) -> Paged[Run]:
        return await self._database.read(
            store.newest_first, principal, conversation_id, state, paging, chain
        )

    async def watch(
        self, principal: Principal, position: Position
    ) -> AsyncGenerator[pb.RunEvent, None]:
        """Every event after this position, until the run has settled."""
        run_id, sequence = position.run_id, position.sequence
        if sequence < 0:
            raise InvalidArgument("INVALID_SEQUENCE", "after_sequence can't be negative.")
        with self._wakeups.following(run_id) as changed:
            run = self._worker.just_begun(principal, position)
            while True:
                stored = None
                if run and sequence >= run.last_sequence:
                    stored = await changed(is_here=self._worker.holds(run))
                if stored and stored.events[0].sequence <= sequence + 1:
                    batch = [event for event in stored.events if event.sequence > sequence]
                    is_last = stored.is_last
                else:
                    run, batch = await self._database.read(
                        event_log.read_after, principal, run_id, sequence
                    )
                    is_last = run.state.settled and sequence + len(batch) >= run.last_sequence
                for event in batch:
                    yield event
                if is_last:
                    return
                sequence += len(batch)

    async def wait(self, principal: Principal, run_id: str, until: Callable[[Run], bool]) -> Run:
        with self._wakeups.following(run_id) as changed:
            while not until(run := await self.get(principal, run_id)):
                await self._take_up_unheld(run)
                await changed()
            return run

    async def stop(self, principal: Principal, run_id: str, reason: StopReason) -> None:
        """Return once the run has stopped, in whichever process it was."""
        run = await self._database.write_for(
            principal, store.request_stop, principal, run_id, reason
        )
        if run.stop_reason:
            self._worker.cancel(run)
            await self.wait(principal, run_id, lambda run: run.state.ended)

    async def erase(self, principal: Principal, conversation_id: str) -> int:
        require_id(conversation_id, "conversation_id")
        for run_id in await self._database.read(erasing.unended, principal, conversation_id):
            await self.stop(principal, run_id, StopReason.CANCELLED)
        count = await self._database.write_for(principal, erasing.erase, principal, conversation_id)
        await self._database.erase_deleted()
        return count

    def require_open(self) -> None:
        if self._worker.draining:
            raise Unavailable("SHUTTING_DOWN", "The server is stopping. Try again once it is back.")

    async def _take_up_unheld(self, run: Run) -> None:
        """Whether a lease has lapsed is for the sweeper to tell, by the store's clock."""
        if run.due_at == 0:
            await self._worker.take_up(run)

    async def _set_going(
        self, principal: Principal, key: RequestKey | None, make_due: Callable[[sa.Connection], Run]
    ) -> Position:
        """Make a run due and lease it, in one transaction and once for each request id."""
        self.require_open()

        def take(connection: sa.Connection) -> tuple[Position, Run | None]:
            held: Run | None = None

            def first_time() -> dict[str, Any]:
                nonlocal held
                run = make_due(connection)
                held = leases.take_as_read(connection, run, self._worker.lease_seconds)
                return vars(Position(run.run_id, run.last_sequence))

            return Position(**receipts.once(connection, principal, key, first_time)), held

        async def store_and_launch() -> Position:
            position, held = await self._database.write_for(principal, take)
            if held:
                await self._worker.launch(held)
            return position

        # A caller that hangs up here must not leave a leased run without a worker.
        return await asyncio.shield(store_and_launch())
