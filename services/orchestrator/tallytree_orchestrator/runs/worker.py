"""Works on the runs that this process has leased."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import structlog

from tallytree.errors import Cancelled, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import leases
from tallytree_orchestrator.runs.attempt import Attempt, Runner, Unfinished
from tallytree_orchestrator.runs.model import LeaseLost, Position, Run, State, by_owner
from tallytree_orchestrator.runs.reporting import report_end, reporting
from tallytree_orchestrator.runs.wakeups import POLL_SECONDS, Wakeups
from tallytree_runtime.failures import as_tallytree_error
from tallytree_runtime.identity import Principal, acting_as
from tallytree_runtime.logs import bind_request_id
from tallytree_runtime.storage.backends.interface import StoreDown
from tallytree_runtime.storage.database import Database
from tallytree_runtime.telemetry.operations import bare_context

# A run that is in hand each time its process dies may be the cause.
MAX_LAPSES = 3

log = structlog.get_logger()


@dataclass
class _Job:
    attempt: Attempt
    task: asyncio.Task[None] = field(init=False)
    # The part of the task that cancelling the run stops.
    advancing: asyncio.Task[pb.Answer] | None = None
    stopping: bool = False
    renewed: float = field(default_factory=time.monotonic)


class Worker:
    def __init__(
        self,
        database: Database,
        wakeups: Wakeups,
        runners: Mapping[str, Runner],
        lease_seconds: float,
    ) -> None:
        self.runners = runners
        self.lease_seconds = lease_seconds
        self.draining = False
        self._database = database
        self._wakeups = wakeups
        # By run id and fence: a run may resume while the job that paused it is still ending.
        self._jobs: dict[tuple[str, int], _Job] = {}

    async def launch(self, held: Run) -> None:
        if self.draining:
            await self._database.write_for(held.principal, leases.hand_back, held)
            return
        job = _Job(Attempt(held, self._database, self._wakeups))
        # A context of its own, because the run outlives the call that started it.
        job.task = asyncio.create_task(self._work(job), context=bare_context())
        key = (held.run_id, held.fence)
        self._jobs[key] = job
        job.task.add_done_callback(lambda _: self._jobs.pop(key))
        # If another worker has the run by then, its followers must go back to polling.
        job.task.add_done_callback(lambda _: self._wakeups.wake(held.run_id))

    def holds(self, run: Run) -> bool:
        return (run.run_id, run.fence) in self._jobs

    def just_begun(self, principal: Principal, position: Position) -> Run | None:
        """The user's run, if it is in hand here and has stored nothing after this position."""
        for (run_id, _), job in reversed(self._jobs.items()):
            if run_id == position.run_id:
                run = job.attempt.run
                is_untouched = job.attempt.last_stored == run.last_sequence == position.sequence
                return run if is_untouched and run.principal.key == principal.key else None
        return None

    async def take_up(self, run: Run) -> None:
        """Work on the run if it is due. A lease of our own that lapsed is simply renewed."""
        if self.draining or run.due_at is None or self.holds(run):
            return

        async def take() -> None:
            try:
                taking = self._database.write_for(
                    run.principal, leases.take, run, self.lease_seconds
                )
                if held := await taking:
                    await self.launch(held)
            except Exception as failure:
                self._report_unstored(run, failure)

        await asyncio.shield(take())

    def cancel(self, run: Run) -> None:
        """Stop the run, if it is in hand here."""
        job = self._jobs.get((run.run_id, run.fence))
        if job and not job.stopping and job.attempt.cancellable:
            job.stopping = True
            if job.advancing:
                job.advancing.cancel()

    async def keep_leases(self) -> None:
        """For ever: renew our leases, and heed what other processes ask of our runs."""
        while True:
            await asyncio.sleep(min(POLL_SECONDS, self.lease_seconds / 6))
            if not (held := [job.attempt.run for job in self._jobs.values()]):
                continue
            try:
                await self._renew()
                for run, lost in await self._database.glance(leases.find_interrupted, held):
                    if not lost:
                        self.cancel(run)
                    elif (job := self._jobs.get((run.run_id, run.fence))) and job.advancing:
                        job.advancing.cancel()
            except Exception as failure:
                log.warning("leases not renewed", reason=as_tallytree_error(failure).reason)

    async def drain(self, grace_seconds: float) -> None:
        """Let the runs in hand finish in this time, and hand back those that do not."""
        self.draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(grace_seconds):
                while self._jobs:
                    await asyncio.wait([job.task for job in self._jobs.values()])
        while jobs := list(self._jobs.values()):
            for job in jobs:
                job.task.cancel()
            await asyncio.wait([job.task for job in jobs])
            for job in jobs:
                await self._hand_back(job.attempt)

    async def _renew(self) -> None:
        now = time.monotonic()
        aging = [job for job in self._jobs.values() if now - job.renewed > self.lease_seconds / 4]
        runs = [job.attempt.run for job in aging]
        if self._database.is_shared:
            await asyncio.gather(
                *(
                    self._database.write_for(owner, leases.renew, held, self.lease_seconds)
                    for owner, held in by_owner(runs).items()
                )
            )
        elif runs:
            # A file has one writer whoever the owner is, so one commit serves them all.
            await self._database.write(leases.renew, runs, self.lease_seconds)
        for job in aging:
            job.renewed = now

    async def _hand_back(self, attempt: Attempt) -> None:
        # If this fails, the lease lapses instead.
        with suppress(LeaseLost, TallytreeError):
            await attempt.flush()
            await self._database.write_for(attempt.run.principal, leases.hand_back, attempt.run)

    async def _work(self, job: _Job) -> None:
        attempt, run = job.attempt, job.attempt.run
        leases.lease_in_hand.set(run)
        bind_request_id(run.request_id)
        structlog.contextvars.bind_contextvars(user=run.principal.subject, run_id=run.run_id)
        runner = self.runners[run.kind]
        try:
            with acting_as(run.principal), reporting(run) as operation:
                await attempt.catch_up()
                state, answer = await self._outcome(job, runner)
                await attempt.settle(state, answer)
                report_end(operation, run, state, answer.problem.reason)
                log.info("run", kind=run.kind, state=state.value, reason=answer.problem.reason)
                if state.ended:
                    await runner.clean_up(run)
        except LeaseLost:
            log.warning("run taken by another worker")
        except Exception as failure:
            # The store itself is failing. The lease lapses, and the run is tried again.
            self._report_unstored(run, failure)

    def _report_unstored(self, run: Run, failure: Exception) -> None:
        error = as_tallytree_error(failure)
        log.error("run not stored", run_id=run.run_id, reason=error.reason)
        self._wakeups.fail(run.run_id, error)

    async def _outcome(self, job: _Job, runner: Runner) -> tuple[State, pb.Answer]:
        try:
            answer = await self._advance(job, runner)
        except (LeaseLost, StoreDown):
            raise
        except Exception as failure:
            error = as_tallytree_error(failure)
            job.attempt.cancellable = False
            # Graphstore knows no leases. A run that will go on must get no error node there.
            held = job.attempt.run
            await self._database.write_for(held.principal, leases.confirm, held, self.lease_seconds)
            state = State.CANCELLED if isinstance(error, Cancelled) else State.FAILED
            return state, await runner.abandon(job.attempt, error)
        return State.AWAITING_INPUT if answer.pending_inputs else State.SUCCEEDED, answer

    async def _advance(self, job: _Job, runner: Runner) -> pb.Answer:
        cancelled = Cancelled("RUN_CANCELLED", "This was cancelled before it was answered.")
        if job.stopping or job.attempt.run.stop_reason:
            raise cancelled
        if job.attempt.run.lapses > MAX_LAPSES:
            raise Unfinished
        job.advancing = asyncio.create_task(runner.advance(job.attempt))
        try:
            return await job.advancing
        except asyncio.CancelledError:
            if job.task.cancelling():
                raise
            raise (cancelled if job.stopping else LeaseLost) from None
