"""Sets due tries going, hands the journal whichever ends first, and announces what it stored."""

import asyncio
from collections.abc import Collection
from contextlib import nullcontext

from tallytree_orchestrator.chains.format.nodes import CodeNode
from tallytree_orchestrator.chains.interpreters import WORKERS_OF_ONE_USER
from tallytree_orchestrator.chains.ledger import Try
from tallytree_orchestrator.chains.records import Record
from tallytree_orchestrator.chains.steps import StepKey, key_of
from tallytree_orchestrator.chains.work import Work
from tallytree_runtime.clock import MICROS_PER_SECOND, now_micros

# Further async nodes wait. Waiting between iterations, or for a person, takes no place.
_AT_ONCE = 16
# Async code leaves a worker for conditions and for the node whose turn it is.
_CODE_AT_ONCE = WORKERS_OF_ONE_USER - 1


class Dispatcher:
    def __init__(self, work: Work, announced: Collection[StepKey]) -> None:
        """`announced` are the steps whose end is among the events since the run last got input."""
        self._work = work
        self._ledger = work.ledger
        self._leg = work.context.attempt.run.resumed_sequence
        self._announced = announced
        self._in_hand: set[asyncio.Task[Record]] = set()
        self._ended: asyncio.Queue[asyncio.Task[Record]] = asyncio.Queue()
        # Those in hand that are waiting out an interval.
        self._resting: set[asyncio.Task[Record]] = set()
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._code_places = asyncio.Semaphore(_CODE_AT_ONCE)

    @property
    def is_over(self) -> bool:
        return self._ledger.is_over

    async def next_record(self) -> Record | None:
        """Nothing starts before this is first called, so a replay runs nothing."""
        while self._ledger.untaken:
            due = self._ledger.untaken.popleft()
            if self._ledger.due.get(due.node) is due and (
                not due.asked or self._work.response_to(due)
            ):
                task = asyncio.create_task(self._perform(due))
                task.add_done_callback(self._ended.put_nowait)
                self._in_hand.add(task)
                if due.not_before and not due.asked:
                    self._resting.add(task)
        if self._resting and self._turn_is_a_persons():
            self._put_down_resting()
        if undecided := self._ledger.schedule.undecided:
            return await self._work.decide(undecided)
        if not self._in_hand:
            return None
        ended = await self._ended.get()
        self._in_hand.remove(ended)
        return ended.result()

    def apply(self, record: Record) -> None:
        for step in self._ledger.apply(record):
            # A crash may have come between a record and its events.
            if record.leg == self._leg and key_of(step) not in self._announced:
                self._work.announcer.ended(step)

    async def stop(self) -> None:
        """Cancel what is still running, and wait until it has let go."""
        for task in self._in_hand:
            task.cancel()
        try:
            await asyncio.gather(*self._in_hand, return_exceptions=True)
        finally:
            self._work.announcer.release()

    def _turn_is_a_persons(self) -> bool:
        due = self._ledger.due.get(self._ledger.schedule.in_turn)
        return bool(due and due.asked and not self._work.response_to(due))

    def _put_down_resting(self) -> None:
        """A run asks only once it has stopped. They stay due, so the response takes them up."""
        while self._resting:
            task = self._resting.pop()
            self._in_hand.remove(task)
            task.remove_done_callback(self._ended.put_nowait)
            task.cancel()

    async def _perform(self, due: Try) -> Record:
        if (wait := due.not_before - now_micros()) > 0:
            await asyncio.sleep(wait / MICROS_PER_SECOND)
        self._resting.discard(asyncio.current_task())
        node = self._ledger.definition.nodes[due.node]
        if not node.is_async:
            return await self._work.perform(due)
        async with self._code_places if isinstance(node, CodeNode) else nullcontext(), self._places:
            return await self._work.perform(due)
