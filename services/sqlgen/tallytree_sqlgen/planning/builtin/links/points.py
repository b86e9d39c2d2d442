"""Finds the days, months, quarters and years that a request names, and the year of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.date_words import YEARS, DateWords
from tallytree_sqlgen.plans.model import Dates, Unit
from tallytree_sqlgen.plans.periods import whole

_ISO = re.compile(r"([0-9]{4})-([0-9]{2})(?:-([0-9]{2}))?")
# In tokens, with the word that lists the next: "5 th of March last year and".
_LONGEST_POINT = 7


@dataclass(frozen=True)
class Point:
    """A day, month, quarter or year, perhaps with parts that the other end of a range supplies."""

    unit: Unit
    year: int | None = None
    month: int | None = None
    day: int = 1

    def dates(self, year: int) -> Dates:
        return whole(self.unit, date(self.year or year, self.month or 1, self.day))


def _are_alike(point: Point, other: Point) -> bool:
    """ "March vs March 2023" names two years."""
    is_same = replace(other, year=None) == point
    return other.unit == point.unit and bool(point.month and other.month) and not is_same


def _crosses_new_year(first: Point, second: Point) -> bool:
    """As "December and January" does, but not "June and May"."""
    return (first.month or 1) - (second.month or 1) > 6


class PointFinder:
    def __init__(self, words: DateWords, language: Language, today: date) -> None:
        self._words = words
        self._language = language
        self._today = today

    def at(self, start: int) -> Iterator[tuple[int, Point]]:
        if iso := _ISO.fullmatch(self._words.key(start)):
            if int(iso[1]) in YEARS and int(iso[2]):
                unit: Unit = "day" if iso[3] else "month"
                yield start + 1, Point(unit, int(iso[1]), int(iso[2]), int(iso[3] or 1))
            return
        for begin in (start, *self._words.after("year", start)):
            if year := self._words.year(begin):
                yield begin + 1, Point("year", year)
                for after in (begin + 1, *self._words.after("range_end", begin + 1)):
                    for end, quarter in self._language.quarters.at(self._words.keys, after):
                        yield end, Point("quarter", year, quarter * 3)
        for after, year in self._years(start):
            # "Last year in March".
            for begin in (after, *self._words.after("within", after)):
                for end, point in self.within_a_year(begin):
                    if point.month:
                        yield end, replace(point, year=year)
        for end, point in self.within_a_year(start):
            yield end, point
            for after, year in self.years_after(end):
                yield after, replace(point, year=year)

    def years_after(self, end: int) -> Iterator[tuple[int, int]]:
        comma = [end + 1] * (self._words.key(end) == ",")
        for after in (end, *self._words.after("within", end), *comma):
            yield from self._years(after)

    def _years(self, start: int) -> Iterator[tuple[int, int]]:
        """A year by its number, or as "this year" or "last year"."""
        if year := self._words.year(start):
            yield start + 1, year
        for word, offset in (("this", 0), ("previous", -1)):
            for after in self._words.after(word, start):
                if self._words.key(after) == "year":
                    yield after + 1, self._today.year + offset

    def within_a_year(self, start: int) -> Iterator[tuple[int, Point]]:
        for end, quarter in self._language.quarters.at(self._words.keys, start):
            yield end, Point("quarter", month=quarter * 3 - 2)
        for after, month in self._language.months.at(self._words.keys, start):
            yield after, Point("month", month=month)
            for end, day in self._days(after):
                yield end, Point("day", month=month, day=day)
        for after, day in self._days(start):
            yield after, Point("day", day=day)
            for begin in (after, *self._words.after("of", after)):
                for end, month in self._language.months.at(self._words.keys, begin):
                    yield end, Point("day", month=month, day=day)

    def _days(self, start: int) -> Iterator[tuple[int, int]]:
        if 1 <= (day := self._words.digits(start)) <= 31:
            for end in (start + 1, *self._words.after("ordinal", start + 1)):
                yield end, day

    def with_listed_year(self, point: Point, start: int, end: int) -> Point:
        """A point that names no year takes that of one that it is listed with."""
        return self._in_earlier_year(self._in_listed_year(point, end), start)

    def _in_listed_year(self, point: Point, end: int) -> Point:
        """In "March and April 2023" the year is March's too."""
        for after in self._listed_after(end) if not point.year else ():
            for stop, later in sorted(self.at(after), key=lambda found: -found[0])[:1]:
                year = self._in_listed_year(later, stop).year
                if year and _are_alike(point, later):
                    return replace(point, year=year - _crosses_new_year(point, later))
        return point

    def _in_earlier_year(self, point: Point, start: int) -> Point:
        """In "March 2023 and April", which is how Chinese says it, the year is April's too."""
        for begin in range(max(0, start - _LONGEST_POINT), start) if not point.year else ():
            for stop, earlier in self.at(begin):
                if start in self._listed_after(stop):
                    year = self._in_earlier_year(earlier, begin).year
                    if year and _are_alike(point, earlier):
                        return replace(point, year=year + _crosses_new_year(earlier, point))
        return point

    def _listed_after(self, end: int) -> list[int]:
        return self._words.after("listed", end) + [end + 1] * (self._words.key(end) == ",")

    def latest(self, first: Point, last: Point) -> Iterator[Dates]:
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
