"""Gives a compiled query other dates, since a date filter seldom changes anything but parameters.

The compiler notes everything that it does with a period. Done again for the new periods, that
gives the new parameters, or shows that the plan must be compiled afresh.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.dialects.base import Dialect, Value
from tallytree_sqlgen.plans.model import Dates, Period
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
        self,
        parameters: Mapping[str, object],
        changes: Mapping[Dates, Dates],
        dialect: Dialect,
        now: datetime,
    ) -> dict[str, object] | None:
        """The parameters after each change of period. None if the SQL might differ too."""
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
            for name, value in zip(names, _edges(column, after, dialect, now), strict=True):
                # Days that were equal share a parameter.
                if values.setdefault(name, value) != value:
                    return None
        return {name: values.get(name, value) for name, value in parameters.items()}


def without_dates(plan_json: str) -> tuple[str, list[Dates]]:
    """A plan's text with a number in place of each fixed period, and those periods."""
    numbers: dict[str, int] = {}
    undated = _DATES.sub(lambda found: f"#{numbers.setdefault(found[0], len(numbers))}", plan_json)
    return undated, [Dates.model_validate_json(written) for written in numbers]


def _are_alike(before: DayRange, after: DayRange) -> bool:
    ends = (before.start, after.start), (before.end, after.end)
    return (
        all(bool(old) == bool(new) for old, new in ends)
        and all(day.year in _USUAL_YEARS for pair in ends for day in pair if day)
        and not (after.start and after.end and after.start >= after.end)
    )


def _edges(column: Column, days: DayRange, dialect: Dialect, now: datetime) -> list[Value]:
    values: list[Value] = []

    def bind(value: Value) -> exp.Expr:
        values.append(value)
        return exp.Placeholder()

    dialect.during(exp.Null(), column, days, now, bind)
    return values
