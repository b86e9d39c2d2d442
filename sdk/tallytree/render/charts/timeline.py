"""Periods as whole numbers on a line.

Vega gets only these numbers and ready labels, never a date, so no browser's time zone can move one.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import count

from tallytree.render.frame import Column

_MOST_TICKS = 12
_DAY = 86_400
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d.*)?")


@dataclass(frozen=True)
class Timeline:
    # One for each row. A null has no place in time.
    positions: Sequence[int | None]
    label: Callable[[int], str]
    # Worthy distances between ticks, and the position that ticks are counted from.
    strides: Sequence[int]
    origin: int = 0
    # From one period to the next.
    step: int = 1

    @property
    def periods(self) -> range:
        """From the first period to the last, those without a row included."""
        placed = [position for position in self.positions if position is not None]
        return range(min(placed), max(placed) + 1, self.step)

    def ticks(self) -> dict[int, str]:
        first, last = self.periods.start, self.periods.stop - 1
        if self.label is _day_label and last - first > 120:
            return _month_starts(date.fromordinal(first), date.fromordinal(last))
        strides = (stride * 10**power for power in count() for stride in self.strides)
        stride = next(stride for stride in strides if (last - first) // stride < _MOST_TICKS)
        start = first + (self.origin - first) % stride
        return {tick: self.label(tick) for tick in range(start, last + 1, stride) or [first]}


def read_timeline(column: Column) -> Timeline | None:
    """None unless all the cells but nulls are periods of one kind."""
    texts = [None if cell is None else str(cell) for cell in column.cells]
    present = [text for text in texts if text is not None]
    if not present or (column.is_numeric and not column.is_year):
        return None

    def all_match(pattern: str | re.Pattern[str]) -> bool:
        return all(re.fullmatch(pattern, text) for text in present)

    def place(position: Callable[[str], int]) -> list[int | None]:
        return [None if text is None else position(text) for text in texts]

    if all_match(r"[12]\d{3}"):
        return Timeline(place(int), str, (1, 2, 5))
    if all_match(r"\d{4}-Q[1-4]"):
        quarters = place(lambda text: int(text[:4]) * 4 + int(text[6]) - 1)
        return Timeline(quarters, lambda at: f"{at // 4:04}-Q{at % 4 + 1}", (1, 2, 4, 8))
    if all_match(r"\d{4}-(0[1-9]|1[0-2])"):
        return _months(place(lambda text: int(text[:4]) * 12 + int(text[5:]) - 1))
    if all_match("|".join(_WEEKDAYS)):
        return Timeline(place(_WEEKDAYS.index), lambda at: _WEEKDAYS[at][:3], (1,))
    if all_match(_MOMENT):
        try:
            return _moments(texts, column.grain)
        except (ValueError, OverflowError):
            return None
    return None


def _months(positions: Sequence[int | None]) -> Timeline:
    return Timeline(positions, lambda at: f"{at // 12:04}-{at % 12 + 1:02}", (1, 2, 3, 6, 12, 24))


def _moments(texts: Sequence[str | None], grain: str | None) -> Timeline:
    moments = {text: datetime.fromisoformat(text) for text in texts if text is not None}
    zone = next((moment.tzinfo for moment in moments.values() if moment.tzinfo), None)
    seconds = {}
    for text, moment in moments.items():
        local = moment.astimezone(zone) if moment.tzinfo else moment
        seconds[text] = (local.replace(tzinfo=None) - datetime.min) // timedelta(seconds=1)

    if grain == "hour" or any(second % _DAY for second in seconds.values()):
        step = next(unit for unit in (3600, 60, 1) if not any(s % unit for s in seconds.values()))
        strides = [s for s in (60, 600, 3600, 10_800, 21_600, _DAY, 7 * _DAY) if s >= step]
        return Timeline([seconds.get(text or "") for text in texts], _time_label, strides, 0, step)

    days = {text: second // _DAY + 1 for text, second in seconds.items()}
    positions = [days.get(text or "") for text in texts]
    first = min(days.values())
    if grain == "week" and not any((day - first) % 7 for day in days.values()):
        return Timeline(positions, _day_label, (7, 14, 28), first, step=7)
    return Timeline(positions, _day_label, (1, 2, 7, 14), first)


def _day_label(position: int) -> str:
    return date.fromordinal(position).isoformat()


def _time_label(position: int) -> str:
    return (datetime.min + timedelta(seconds=position)).isoformat(" ", "minutes")


def _month_starts(first: date, last: date) -> dict[int, str]:
    after_first = first.year * 12 + first.month - (first.day == 1)
    months = _months([after_first, last.year * 12 + last.month - 1]).ticks()
    return {date(at // 12, at % 12 + 1, 1).toordinal(): label for at, label in months.items()}
