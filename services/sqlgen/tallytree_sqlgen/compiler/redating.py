"""Gives a compiled query other dates, since a date filter seldom changes anything but parameters.

The compiler notes everything that it does with a period. Done again for the new periods, that
gives the new parameters, or shows that the plan must be compiled afresh.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.dialects.base import Dialect, Value
from tallytree_sqlgen.plans.model import Dates, Period, Plan
from tallytree_sqlgen.plans.periods import DayRange, resolve

Move = Callable[[Period], Period | None]

# No text in a plan can look like this, since its quotation marks would be escaped.
_DATES = re.compile(r'\{"kind":"dates",[^{}]*\}')
# Near the ends of the calendar, dialects write a day in other ways.
_USUAL_YEARS = range(1000, 9000)


@dataclass(frozen=True)
class DateUses:
    # Each period that was derived from another, in order: the other, how, and the result.
    moves: list[tuple[Period, Move, Period | None]] = field(default_factory=list)
    # Each period that a column was held to, and the parameters that its days went into.
    tests: list[tuple[Period, Column, list[str]]] = field(default_factory=list)

    def moved(self, period: Period, move: Move) -> Period | None:
        self.moves.append((period, move, result := move(period)))
        return result

    def redated(
        self, changes: Mapping[Dates, Dates], dialect: Dialect, now: datetime
    ) -> dict[str, Value] | None:
        """The parameters that hold days, after each change. None if the SQL might differ too."""
        periods: dict[Period | None, Period | None] = {None: None}
        periods.update(changes.items())
        for period, move, result in self.moves:
            new = move(periods.setdefault(period, period) or period)
            if periods.setdefault(result, new) != new or (result and not new):
                return None
        values: dict[str, Value] = {}
        for period, column, names in self.tests:
            before, after = (
                resolve(p, now.date()) for p in (period, periods.get(period) or period)
            )
            if not _are_alike(before, after):
                return None
            edges = (dialect.edge(day, column, now) for day in (after.start, after.end) if day)
            for name, value in zip(names, edges, strict=True):
                # Days that were equal share a parameter.
                if values.setdefault(name, value) != value:
                    return None
        return values


def fixed_periods(plan: Plan) -> set[Dates]:
    """Also those of the plans inside it."""
    return set(map(Dates.model_validate_json, _DATES.findall(plan.model_dump_json())))


def _are_alike(before: DayRange, after: DayRange) -> bool:
    ends = (before.start, after.start), (before.end, after.end)
    return (
        all(bool(old) == bool(new) for old, new in ends)
        and all(day.year in _USUAL_YEARS for pair in ends for day in pair if day)
        and not (after.start and after.end and after.start >= after.end)
    )
