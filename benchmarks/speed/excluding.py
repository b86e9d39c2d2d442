"""Clocks the database and the embedding model, whose time is not Tallytree's own."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from benchmarks.speed.sampling import Case, Cost
from tallytree_memory.embedding.model import EmbeddingModel
from tallytree_sqlgen.engines.sqlite import running
from tallytree_sqlgen.engines.typed import engine

SQL = ((running.SqliteRun, "fetch"), (engine.TypedRun, "fetch"))
EMBEDDING = ((EmbeddingModel, "_exchange"),)


class Stopwatch:
    """Notes each call of some blocking methods, in whichever thread it is made."""

    def __init__(self) -> None:
        self._calls: list[tuple[float, float, float]] = []

    def less(self, case: Case) -> Case:
        """The case, without the time that it spent in those methods."""

        async def rest() -> Cost:
            self._calls.clear()
            began = time.perf_counter()
            return await case() - self._spent_since(began)

        return rest

    def _spent_since(self, moment: float) -> Cost:
        """Wall time that several calls shared counts once."""
        wall = 0.0
        for began, ended, _ in sorted(self._calls):
            wall += max(0.0, ended - max(began, moment))
            moment = max(moment, ended)
        return Cost(sum(cpu for _, _, cpu in self._calls), wall)

    def clocked(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            began, cpu = time.perf_counter(), time.thread_time()
            try:
                return method(*arguments)
            finally:
                self._calls.append((began, time.perf_counter(), time.thread_time() - cpu))

        return call


@contextmanager
def clocking(*methods: tuple[type, str]) -> Iterator[Stopwatch]:
    stopwatch = Stopwatch()
    with ExitStack() as stack:
        for owner, name in methods:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stopwatch.clocked(getattr(owner, name)))
        yield stopwatch
