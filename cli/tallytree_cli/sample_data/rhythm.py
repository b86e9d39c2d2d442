"""How busy a day is. Nothing here looks at today's date, so a past day never changes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from random import Random

_EPOCH = date(2020, 1, 1)
_MOST_ROWS_A_DAY = 1000


@dataclass(frozen=True)
class Rhythm:
    typical_rows: float
    weekdays: Sequence[float]  # Factors, from Monday.
    months: Sequence[float]  # Factors, from January.

    def row_ids(self, day: date, chance: Random) -> range:
        """One id for each row of that day. There is always at least one."""
        expected = (
            self.typical_rows
            * _growth(day)
            * self.weekdays[day.weekday()]
            * self.months[day.month - 1]
        )
        count = max(1, round(expected * chance.uniform(0.85, 1.15)))
        first = day.toordinal() * _MOST_ROWS_A_DAY
        return range(first, first + count)


def _growth(day: date) -> float:
    """Rises by about a tenth a year and levels off, so that the file stays small in any year."""
    years = (day - _EPOCH).days / 365.25
    return 1 + 0.7 * math.tanh((years - 6) / 6)
