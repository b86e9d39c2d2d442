"""One caller's queries, which a few threads work through without going back to the event loop."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from contextvars import copy_context
from dataclasses import dataclass

from tallytree.errors import InvalidArgument
from tallytree_runtime.telemetry.operations import SqlQuery
from tallytree_sqlgen.engines.engine import Engine, Lane, Run
from tallytree_sqlgen.engines.failures import failed, no_turn, timed_out
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.queries import Query
from tallytree_sqlgen.sources.model import Source

Outcome = Rows | BaseException
# Called once for each query, on the event loop, with the seconds for which it ran.
Ended = Callable[[Query, Outcome, float], None]

# Leaves threads free for other people while a page of slow queries runs.
_MOST_LANES = 6
# In time limits. A database that has gone silent can hold every thread.
_PATIENCE = 4


@dataclass(eq=False)
class _Job:
    query: Query
    reported: SqlQuery
    ended: asyncio.Event
    run: Run | None = None
    began: float = 0.0
    outcome: Outcome | None = None


class Batch:
    """A query's time limit starts once it has its turn, and it waits only so long for that."""

    def __init__(
        self, source: Source, queries: Sequence[Query], max_rows: int, seconds: float, ended: Ended
    ) -> None:
        assert source.engine, "only an opened source can be queried"
        self._lanes = source.engine.lanes(min(len(queries), _MOST_LANES))
        self._jobs = [_Job(query, SqlQuery(source.kind), asyncio.Event()) for query in queries]
        self._max_rows = max_rows
        self._seconds = seconds
        self._ended = ended
        self._waiting = deque(self._jobs)
        self._taking = threading.Lock()
        self._last_turn = time.monotonic()
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(seconds, self._end_overdue)

    def start(self, threads: Executor) -> None:
        for lane in self._lanes:
            threads.submit(copy_context().run, self._work, lane)

    async def rows(self, position: int) -> Rows:
        job = self._jobs[position]
        await job.ended.wait()
        if isinstance(job.outcome, BaseException):
            raise job.outcome
        assert job.outcome
        return job.outcome

    def stop(self) -> None:
        self._end_all(asyncio.CancelledError())

    def _end_all(self, why: BaseException) -> None:
        self._timer.cancel()
        with self._taking:
            self._waiting.clear()
        for job in self._jobs:
            if not job.outcome:
                self._abandon(job, why)

    def _work(self, lane: Lane) -> None:
        with ExitStack() as held:
            engine = held.enter_context(lane)
            while job := self._take(engine):
                outcome = _fetch(job)
                if not self._waiting:
                    # A caller who has the last answer finds the database let go of.
                    held.close()
                self._loop.call_soon_threadsafe(self._end, job, outcome)

    def _take(self, engine: Engine) -> _Job | None:
        with self._taking:
            if not self._waiting:
                return None
            job = self._waiting.popleft()
            job.reported.begin()
            job.began = self._last_turn = time.monotonic()
            job.run = engine.run(job.query, self._max_rows, self._seconds)
            return job

    def _end_overdue(self) -> None:
        now, soonest = time.monotonic(), self._seconds
        for job in self._jobs:
            if job.run and not job.outcome:
                if (left := job.began + self._seconds - now) > 0:
                    soonest = min(soonest, left)
                else:
                    self._abandon(job, timed_out(self._seconds))
        if now - self._last_turn >= _PATIENCE * self._seconds:
            self._end_all(no_turn(now - self._last_turn))
        elif not all(job.outcome for job in self._jobs):
            self._timer = self._loop.call_later(soonest, self._end_overdue)

    def _abandon(self, job: _Job, why: BaseException) -> None:
        """Without waiting for its thread, which a server that has gone silent may hold."""
        if job.run:
            job.run.stop()
        self._end(job, why)

    def _end(self, job: _Job, outcome: Outcome) -> None:
        if job.outcome:
            return
        job.outcome = outcome
        job.ended.set()
        if job.run:
            if isinstance(outcome, Rows):
                job.reported.note({"db.response.returned_rows": len(outcome.rows)})
            job.reported.end(None if isinstance(outcome, Rows) else outcome)
        self._ended(job.query, outcome, job.reported.seconds)


def _fetch(job: _Job) -> Outcome:
    assert job.run
    try:
        return job.run.fetch()
    except InvalidArgument as error:
        if job.query.restriction and error.reason == "QUERY_FAILED":
            return failed("its message is withheld, as it might quote a restricted row")
        return error
    except Exception as error:
        return error
