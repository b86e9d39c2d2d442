"""Resolves a period to days."""

from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Trailing, Unit

_DAY = timedelta(days=1)
_LENGTH: dict[Unit, relativedelta] = {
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


def start_of(unit: Unit, day: date) -> date:
    """The first day of the unit that holds `day`. Weeks start on Monday."""
    match unit:
        case "day":
            return day
        case "week":
            return day - timedelta(days=day.weekday())
        case "month":
            return day.replace(day=1)
        case "quarter":
            return day.replace(month=day.month - (day.month - 1) % 3, day=1)
        case "year":
            return day.replace(month=1, day=1)


def whole(unit: Unit, day: date) -> Dates:
    """The unit that holds `day`, as fixed dates."""
    first = start_of(unit, day)
    return Dates(first=first, last=first + _LENGTH[unit] - _DAY)


def resolve(period: Period, today: date) -> DayRange:
    try:
        match period:
            case Dates(first=first, last=last):
                return DayRange(first, last + _DAY if last and last < date.max else None)
            case Trailing(count=count, unit=unit):
                return DayRange(today + _DAY - _LENGTH[unit] * count, today + _DAY)
            case Calendar(unit=unit, offset=offset, count=count):
                end = start_of(unit, today) + _LENGTH[unit] * (offset + 1)
                start = end - _LENGTH[unit] * count
                if period.to_date:
                    end = min(end, today + _LENGTH[unit] * offset + _DAY)
                return DayRange(start, end)
    except (OverflowError, ValueError):
        raise InvalidArgument(
            "INVALID_PLAN", "That period reaches outside the calendar. Ask for a shorter one."
        ) from None
