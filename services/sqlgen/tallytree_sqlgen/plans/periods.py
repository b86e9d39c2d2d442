"""Resolves a period to days."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Trailing, Unit

_DAY = timedelta(days=1)
LENGTH: dict[Unit, relativedelta] = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


@dataclass(frozen=True)
class DayRange:
    """Half-open: `start` is in it and `end` is not. None is an open end."""

    start: date | None
    end: date | None

    @property
    def last(self) -> date | None:
        return self.end and self.end - _DAY


def as_unit(grain: str | None) -> Unit | None:
    """None for hours, and for grains that come round again, such as weekdays."""
    return next((unit for unit in LENGTH if unit == grain), None)


def start_of(unit: Unit, day: date, year_start: int = 1) -> date:
    """The first day of the unit that holds `day`. Weeks start on Monday."""
    match unit:
        case "day":
            return day
        case "week":
            return day - timedelta(days=day.weekday())
        case "month":
            return day.replace(day=1)
        case "quarter" | "year":
            months = (day.month - year_start) % (3 if unit == "quarter" else 12)
            return day.replace(day=1) - relativedelta(months=months)


def whole(unit: Unit, day: date, year_start: int = 1) -> Dates:
    """The unit that holds `day`, as fixed dates."""
    first = start_of(unit, day, year_start)
    return Dates(first=first, last=first + LENGTH[unit] - _DAY)


@lru_cache(maxsize=256)
def resolve(period: Period, today: date) -> DayRange:
    try:
        match period:
            case Dates(first=first, last=last):
                return DayRange(first, last + _DAY if last and last < date.max else None)
            case Trailing(count=count, unit=unit):
                return DayRange(today + _DAY - LENGTH[unit] * count, today + _DAY)
            case Calendar(unit=unit, offset=offset, count=count):
                end = start_of(unit, today, period.year_start) + LENGTH[unit] * (offset + 1)
                start = end - LENGTH[unit] * count
                if period.to_date:
                    end = min(end, today + LENGTH[unit] * offset + _DAY)
                return DayRange(start, end)
    except (OverflowError, ValueError):
        raise outside_the_calendar() from None


@lru_cache(maxsize=256)
def earlier(period: Period, today: date, unit: Unit | None, count: int) -> Dates:
    """`period` moved back by `count` units or, with no unit, by `count` times its own length."""
    if unit is None and isinstance(period, Calendar):
        offset = period.offset - period.count * count
        days = resolve(period.model_copy(update={"offset": offset}), today)
        return Dates(first=days.start, last=days.last)
    days = resolve(period, today)
    step = (LENGTH[unit] if unit else _length(period, days)) * count
    try:
        if isinstance(period, Trailing):
            first = today + _DAY - (LENGTH[period.unit] * period.count + step)
            return Dates(first=first, last=today + _DAY - step - _DAY)
        to_date = isinstance(period, Calendar) and period.to_date
        if days.end and days.end.day == 1 and not to_date:
            # The end of a month stays the end of a month.
            return Dates(first=days.start and days.start - step, last=days.end - step - _DAY)
        return Dates(first=days.start and days.start - step, last=days.last and days.last - step)
    except (OverflowError, ValueError):
        raise outside_the_calendar() from None


def _length(period: Period, days: DayRange) -> relativedelta:
    if isinstance(period, Trailing):
        return LENGTH[period.unit] * period.count
    if not (days.start and days.end):
        raise InvalidArgument(
            "INVALID_PLAN",
            "A period with an open end has no period before it. Give both of its dates.",
        )
    if days.start.day == days.end.day == 1:
        return relativedelta(days.end, days.start)
    return relativedelta(days=(days.end - days.start).days)


def outside_the_calendar() -> InvalidArgument:
    return InvalidArgument(
        "INVALID_PLAN", "That period reaches outside the calendar. Ask for a shorter one."
    )
