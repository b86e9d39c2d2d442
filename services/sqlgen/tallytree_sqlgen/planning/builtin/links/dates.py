"""Finds periods in a request: days, months, quarters, years, ranges and relative periods."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Trailing, Unit
from tallytree_sqlgen.plans.periods import LENGTH, resolve, whole

_ISO = re.compile(r"([0-9]{4})-([0-9]{2})(?:-([0-9]{2}))?")
_YEARS = range(1800, 2201)
_DAY = timedelta(days=1)
_MAX_COUNT = 5000
# In tokens, with the word that lists the next: "5 th of March last year and".
_LONGEST_POINT = 7
_IN_A_YEAR: dict[Unit, int] = {"month": 12, "quarter": 4}


@dataclass(frozen=True)
class _Point:
    """A day, month, quarter or year, perhaps with parts that the other end of a range supplies."""

    unit: Unit
    year: int | None = None
    month: int | None = None
    day: int = 1

    def dates(self, year: int) -> Dates:
        return whole(self.unit, date(self.year or year, self.month or 1, self.day))


def _are_alike(point: _Point, other: _Point) -> bool:
    """ "March vs March 2023" names two years."""
    is_same = replace(other, year=None) == point
    return other.unit == point.unit and bool(point.month and other.month) and not is_same


def _crosses_new_year(first: _Point, second: _Point) -> bool:
    """As "December and January" does, but not "June and May"."""
    return (first.month or 1) - (second.month or 1) > 6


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
        # Where date words end, by their meaning and their start.
        self._date_words: dict[tuple[str, int], list[int]] = {}
        for start in range(len(keys)):
            for end, meaning in language.date_words.at(keys, start):
                self._date_words.setdefault((meaning, start), []).append(end)

    def at(self, start: int) -> list[tuple[int, Period]]:
        """Each period that starts at this token, and where it ends."""
        return [*self._single(start), *self._ranges(start), *self._open_ended(start)]

    def _single(self, start: int) -> Iterator[tuple[int, Period]]:
        yield from self._whole(start)
        yield from self._parts(start)

    def _whole(self, start: int) -> Iterator[tuple[int, Period]]:
        yield from self._relative(start)
        for end, point in self._points(start):
            if point.month or point.unit == "year":
                dated = self._in_earlier_year(self._in_listed_year(point, end), start)
                yield from ((end, dates) for dates in self._latest(dated, dated))
        for after in self._after("previous", start):
            # "Last March" is the latest one that is over.
            for end, point in self._within_a_year(after):
                for dates in self._latest(point, point) if point.unit != "day" else ():
                    is_over = dates.last and dates.last < self._today
                    yield end, dates if is_over else point.dates(self._today.year - 1)

    def _parts(self, start: int) -> Iterator[tuple[int, Period]]:
        """ "The first week of March", "the last 3 months of 2025", "the second half of 2025"."""
        language, keys = self._language, self._keys
        for after, half in language.halves.at(keys, start):
            for end, year in self._years_after(after):
                yield end, _part(whole("year", date(year, 1, 1)), "month", 6, at_end=half == 2)
        for word in ("first", "final"):
            for after in self._after(word, start):
                count = self._count(after)
                for joint, unit in language.units.at(keys, after + bool(count)):
                    for end, period in self._whole_after(joint) if unit != "year" else ():
                        days = resolve(period, self._today)
                        outer = Dates(first=days.start, last=days.last)
                        part = _part(outer, unit, count or 1, at_end=word == "final")
                        if part != outer:
                            yield end, part

    def _whole_after(self, start: int) -> Iterator[tuple[int, Period]]:
        for begin in self._after("within", start):
            yield from self._whole(begin)
            for end, unit in self._language.units.at(self._keys, begin):
                if self._key(begin - 1) == "the" and not self._year(end):
                    yield end, Calendar(unit=unit)

    def _in_listed_year(self, point: _Point, end: int) -> _Point:
        """In "March and April 2023" the year is March's too."""
        for after in self._listed_after(end) if not point.year else ():
            for stop, later in sorted(self._points(after), key=lambda found: -found[0])[:1]:
                year = self._in_listed_year(later, stop).year
                if year and _are_alike(point, later):
                    return replace(point, year=year - _crosses_new_year(point, later))
        return point

    def _in_earlier_year(self, point: _Point, start: int) -> _Point:
        """In "March 2023 and April", which is how Chinese says it, the year is April's too."""
        for begin in range(max(0, start - _LONGEST_POINT), start) if not point.year else ():
            for stop, earlier in self._points(begin):
                if start in self._listed_after(stop):
                    year = self._in_earlier_year(earlier, begin).year
                    if year and _are_alike(point, earlier):
                        return replace(point, year=year + _crosses_new_year(earlier, point))
        return point

    def _listed_after(self, end: int) -> list[int]:
        return self._after("listed", end) + [end + 1] * (self._key(end) == ",")

    def _relative(self, start: int) -> Iterator[tuple[int, Period]]:
        language, keys = self._language, self._keys
        for end, days in language.days_ago.at(keys, start):
            yield end, Calendar(unit="day", offset=-days)
        for end, unit in language.to_date.at(keys, start):
            yield end, Calendar(unit=unit, to_date=True)
            for stop, year in self._years_after(end):
                back = _IN_A_YEAR.get(unit, 1) * (year - self._today.year)
                if back < 0:
                    yield stop, Calendar(unit=unit, offset=back, to_date=True)
        for word, offset in (("this", 0), ("previous", -1)):
            for after in self._after(word, start):
                for end, unit in language.units.at(keys, after):
                    yield end, Calendar(unit=unit, offset=offset)
                    for stop, year in self._years_after(end) if unit in _IN_A_YEAR else ():
                        # "This month last year".
                        if word == "this" and year < self._today.year:
                            back = _IN_A_YEAR[unit] * (year - self._today.year)
                            yield stop, Calendar(unit=unit, offset=back)
        for after in self._after("trailing", start):
            if count := self._count(after):
                for end, unit in language.units.at(keys, after + 1):
                    yield end, Trailing(count=count, unit=unit)
            elif after not in self._after("previous", start):
                for end, unit in language.units.at(keys, after):
                    yield end, Trailing(count=1, unit=unit)
        if count := self._count(start):
            for after, unit in language.units.at(keys, start + 1):
                for end in self._after("ago", after):
                    yield end, Calendar(unit=unit, offset=-count)

    def _ranges(self, start: int) -> Iterator[tuple[int, Period]]:
        opened = self._after("range_start", start)
        for begin in (start, *opened):
            for middle, first in self._points(begin):
                joints = self._after("range_end", middle)
                joints += self._after("and", middle) if begin in opened else []
                for end, last in (found for joint in joints for found in self._points(joint)):
                    yield from ((end, dates) for dates in self._latest(first, last))

    def _open_ended(self, start: int) -> Iterator[tuple[int, Period]]:
        for word in ("since", "after", "before", "until"):
            for after in self._after(word, start):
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
        for begin in (start, *self._after("since", start), *self._after("range_start", start)):
            for after, period in self._single(begin):
                for end in self._after("onwards", after) if isinstance(period, Dates) else ():
                    yield end, Dates(first=resolve(period, self._today).start)

    def _latest(self, first: _Point, last: _Point) -> Iterator[Dates]:
        """From one point to another. With no year, the latest such range that has begun."""
        if first.unit == last.unit == "day":
            first = replace(first, month=first.month or last.month)
            last = replace(last, month=last.month or first.month)
        if any(point.unit == "day" and not point.month for point in (first, last)):
            return
        # "November to February" crosses a new year.
        wraps = (first.month or 1) > (last.month or 12)
        stated = first.year or (last.year and last.year - wraps)
        for year in [stated] if stated else range(self._today.year, self._today.year - 9, -1):
            try:
                begin, finish = first.dates(year).first, last.dates(year + wraps).last
            except (ValueError, OverflowError):
                continue  # No such day, such as 29 February of most years.
            if begin and finish and begin <= finish and (stated or begin <= self._today):
                yield Dates(first=begin, last=finish)
                return

    def _points(self, start: int) -> Iterator[tuple[int, _Point]]:
        if iso := _ISO.fullmatch(self._key(start)):
            if int(iso[1]) in _YEARS and int(iso[2]):
                unit: Unit = "day" if iso[3] else "month"
                yield start + 1, _Point(unit, int(iso[1]), int(iso[2]), int(iso[3] or 1))
            return
        for begin in (start, *self._after("year", start)):
            if year := self._year(begin):
                yield begin + 1, _Point("year", year)
                for after in (begin + 1, *self._after("range_end", begin + 1)):
                    for end, quarter in self._language.quarters.at(self._keys, after):
                        yield end, _Point("quarter", year, quarter * 3)
        for after, year in self._years(start):
            # "Last year in March".
            for begin in (after, *self._after("within", after)):
                for end, point in self._within_a_year(begin):
                    if point.month:
                        yield end, replace(point, year=year)
        for end, point in self._within_a_year(start):
            yield end, point
            for after, year in self._years_after(end):
                yield after, replace(point, year=year)

    def _years_after(self, end: int) -> Iterator[tuple[int, int]]:
        comma = [end + 1] * (self._key(end) == ",")
        for after in (end, *self._after("within", end), *comma):
            yield from self._years(after)

    def _years(self, start: int) -> Iterator[tuple[int, int]]:
        """A year by its number, or as "this year" or "last year"."""
        if year := self._year(start):
            yield start + 1, year
        for word, offset in (("this", 0), ("previous", -1)):
            for after in self._after(word, start):
                if self._key(after) == "year":
                    yield after + 1, self._today.year + offset

    def _within_a_year(self, start: int) -> Iterator[tuple[int, _Point]]:
        for end, quarter in self._language.quarters.at(self._keys, start):
            yield end, _Point("quarter", month=quarter * 3 - 2)
        for after, month in self._language.months.at(self._keys, start):
            yield after, _Point("month", month=month)
            for end, day in self._days(after):
                yield end, _Point("day", month=month, day=day)
        for after, day in self._days(start):
            yield after, _Point("day", day=day)
            for begin in (after, *self._after("of", after)):
                for end, month in self._language.months.at(self._keys, begin):
                    yield end, _Point("day", month=month, day=day)

    def _days(self, start: int) -> Iterator[tuple[int, int]]:
        if 1 <= (day := self._digits(start)) <= 31:
            for end in (start + 1, *self._after("ordinal", start + 1)):
                yield end, day

    def _after(self, word: str, start: int) -> list[int]:
        return [*self._date_words.get((word, start), ())]

    def _key(self, position: int) -> str:
        return self._keys[position] if position < len(self._keys) else ""

    def _digits(self, position: int) -> int:
        key = self._key(position)
        return int(key) if key.isascii() and key.isdigit() and len(key) < 5 else 0

    def _year(self, position: int) -> int | None:
        return year if (year := self._digits(position)) in _YEARS else None

    def _count(self, position: int) -> int:
        count = self._digits(position) or self._language.numbers.get(self._key(position), 0)
        return count if count <= _MAX_COUNT else 0
