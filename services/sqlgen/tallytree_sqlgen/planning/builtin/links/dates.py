"""Finds periods in a request: named and relative ones, their parts, and ranges."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.date_words import DateWords
from tallytree_sqlgen.planning.builtin.links.points import PointFinder
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Trailing, Unit
from tallytree_sqlgen.plans.periods import LENGTH, outside_the_calendar, resolve, whole

_DAY = timedelta(days=1)
_IN_A_YEAR: dict[Unit, int] = {"month": 12, "quarter": 4}


def _part(outer: Dates, unit: Unit, count: int, at_end: bool) -> Dates:
    """So many units from one end of a period, and no further than its other end."""
    assert outer.first
    assert outer.last
    length = LENGTH[unit] * count
    if at_end:
        return Dates(first=max(outer.first, outer.last + _DAY - length), last=outer.last)
    return Dates(first=outer.first, last=min(outer.last, outer.first + length - _DAY))


class PeriodFinder:
    def __init__(self, keys: Sequence[str], language: Language, today: date) -> None:
        self._keys = keys
        self._language = language
        self._today = today
        self._words = DateWords(keys, language)
        self._points = PointFinder(self._words, language, today)

    def at(self, start: int) -> list[tuple[int, Period]]:
        """Each period that starts at this token, and where it ends."""
        try:
            return [*self._single(start), *self._ranges(start), *self._open_ended(start)]
        except (OverflowError, ValueError):
            raise outside_the_calendar() from None

    def _single(self, start: int) -> Iterator[tuple[int, Period]]:
        yield from self._whole(start)
        yield from self._parts(start)

    def _whole(self, start: int) -> Iterator[tuple[int, Period]]:
        yield from self._relative(start)
        for end, point in self._points.at(start):
            if point.month or point.unit == "year":
                dated = self._points.with_listed_year(point, start, end)
                yield from ((end, dates) for dates in self._points.latest(dated, dated))
        for after in self._words.after("previous", start):
            # "Last March" is the latest one that is over.
            for end, point in self._points.within_a_year(after):
                for dates in self._points.latest(point, point) if point.unit != "day" else ():
                    is_over = dates.last and dates.last < self._today
                    yield end, dates if is_over else point.dates(self._today.year - 1)

    def _parts(self, start: int) -> Iterator[tuple[int, Period]]:
        """ "The first week of March", "the last 3 months of 2025", "the second half of 2025"."""
        language, keys = self._language, self._keys
        for after, half in language.halves.at(keys, start):
            for end, year in self._points.years_after(after):
                yield end, _part(whole("year", date(year, 1, 1)), "month", 6, at_end=half == 2)
        for word in ("first", "final"):
            for after in self._words.after(word, start):
                count = self._words.count(after)
                for joint, unit in language.units.at(keys, after + bool(count)):
                    for end, period in self._whole_after(joint) if unit != "year" else ():
                        days = resolve(period, self._today)
                        outer = Dates(first=days.start, last=days.last)
                        part = _part(outer, unit, count or 1, at_end=word == "final")
                        if part != outer:
                            yield end, part

    def _whole_after(self, start: int) -> Iterator[tuple[int, Period]]:
        for begin in self._words.after("within", start):
            yield from self._whole(begin)
            for end, unit in self._language.units.at(self._keys, begin):
                if self._words.key(begin - 1) == "the" and not self._words.year(end):
                    yield end, Calendar(unit=unit)

    def _relative(self, start: int) -> Iterator[tuple[int, Period]]:
        language, keys = self._language, self._keys
        for end, days in language.days_ago.at(keys, start):
            yield end, Calendar(unit="day", offset=-days)
        for end, unit in language.to_date.at(keys, start):
            yield end, Calendar(unit=unit, to_date=True)
            for stop, year in self._points.years_after(end):
                back = _IN_A_YEAR.get(unit, 1) * (year - self._today.year)
                if back < 0:
                    yield stop, Calendar(unit=unit, offset=back, to_date=True)
        for word, offset in (("this", 0), ("previous", -1)):
            for after in self._words.after(word, start):
                for end, unit in language.units.at(keys, after):
                    yield end, Calendar(unit=unit, offset=offset)
                    for stop, year in self._points.years_after(end) if unit in _IN_A_YEAR else ():
                        # "This month last year".
                        if word == "this" and year < self._today.year:
                            back = _IN_A_YEAR[unit] * (year - self._today.year)
                            yield stop, Calendar(unit=unit, offset=back)
        for after in self._words.after("trailing", start):
            if count := self._words.count(after):
                for end, unit in language.units.at(keys, after + 1):
                    yield end, Trailing(count=count, unit=unit)
            elif after not in self._words.after("previous", start):
                for end, unit in language.units.at(keys, after):
                    yield end, Trailing(count=1, unit=unit)
        if count := self._words.count(start):
            for after, unit in language.units.at(keys, start + 1):
                for end in self._words.after("ago", after):
                    yield end, Calendar(unit=unit, offset=-count)

    def _ranges(self, start: int) -> Iterator[tuple[int, Period]]:
        opened = self._words.after("range_start", start)
        for begin in (start, *opened):
            for middle, first in self._points.at(begin):
                joints = self._words.after("range_end", middle)
                joints += self._words.after("and", middle) if begin in opened else []
                for end, last in (found for joint in joints for found in self._points.at(joint)):
                    yield from ((end, dates) for dates in self._points.latest(first, last))

    def _open_ended(self, start: int) -> Iterator[tuple[int, Period]]:
        for word in ("since", "after", "before", "until"):
            for after in self._words.after(word, start):
                for end, period in self._single(after):
                    days = resolve(period, self._today)
                    if days.start and days.end:
                        bounds = {
                            "since": Dates(first=days.start),
                            "after": Dates(first=days.end),
                            "before": Dates(last=days.start - _DAY),
                            "until": Dates(last=days.last),
                        }
                        yield end, bounds[word]
        for begin in (
            start,
            *self._words.after("since", start),
            *self._words.after("range_start", start),
        ):
            for after, period in self._single(begin):
                for end in self._words.after("onwards", after) if isinstance(period, Dates) else ():
                    yield end, Dates(first=resolve(period, self._today).start)
