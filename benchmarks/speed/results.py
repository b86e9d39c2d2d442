"""What a benchmark found, beside its target."""

from dataclasses import dataclass
from typing import Self

from benchmarks.speed.sampling import Cost


@dataclass(frozen=True)
class Result:
    what: str
    found: str
    target: str
    is_met: bool

    @classmethod
    def at_most(cls, what: str, cost: Cost, times: float, baseline: Cost, name: str) -> Self:
        """Met if both CPU time and wall time are within so many `times` the named baseline's."""
        cpu, wall = cost.cpu / baseline.cpu, cost.wall / baseline.wall
        found = (
            f"CPU {cpu:.2f} ({_ms(cost.cpu)} / {_ms(baseline.cpu)}), "
            f"wall {wall:.2f} ({_ms(cost.wall)} / {_ms(baseline.wall)})"
        )
        return cls(what, found, f"at most {times:g} times {name}", max(cpu, wall) <= times)

    def __str__(self) -> str:
        verdict = "met" if self.is_met else "MISSED"
        return f"{verdict:<7}{self.what}\n       {self.found}\n       target: {self.target}"


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:,.2f} ms"
