"""Times cases side by side, so that a busy machine slows them alike."""

import statistics
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Cost:
    """Seconds. CPU time is that of this whole process, which holds both ends of a call."""

    cpu: float
    wall: float

    @classmethod
    def so_far(cls) -> Self:
        return cls(time.process_time(), time.perf_counter())

    @classmethod
    def median(cls, costs: Iterable["Cost"]) -> Self:
        cpu, wall = zip(*((cost.cpu, cost.wall) for cost in costs), strict=True)
        return cls(statistics.median(cpu), statistics.median(wall))

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu - other.cpu, self.wall - other.wall)


Case = Callable[[], Awaitable[Cost]]


def timed(work: Callable[[], Awaitable[object]], times: int = 1) -> Case:
    """The cost of one call. Very short work is better called several `times` in a row."""

    async def case() -> Cost:
        began = Cost.so_far()
        for _ in range(times):
            await work()
        spent = Cost.so_far() - began
        return Cost(spent.cpu / times, spent.wall / times)

    return case


async def side_by_side(*cases: Case, rounds: int, warm_up: int = 3) -> list[Cost]:
    """Each case's median. Every round runs each of them once."""
    samples = [[await case() for case in cases] for _ in range(warm_up + rounds)]
    return [Cost.median(column) for column in zip(*samples[warm_up:], strict=True)]
