"""Periods in words."""

from datetime import date
from functools import lru_cache

from tallytree_sqlgen.planning.wording import Wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.periods import resolve, whole


# Each part of a page names the same period.
@lru_cache(maxsize=256)
def period_name(period: m.Period, say: Wording) -> str:
    """A relative period keeps its relative name, because a saved page rolls forward."""
    if isinstance(period, m.Calendar) and period.year_start != 1:
        return say(
            "periods.fiscal", name=period_name(period.model_copy(update={"year_start": 1}), say)
        )
    match period:
        case m.Trailing(count=1, unit=unit):
            return say("periods.trailing_one", unit=say(f"grains.{unit}"))
        case m.Trailing(count=count, unit=unit):
            return say("periods.trailing", span=say.counted(count, unit))
        case m.Calendar(unit=unit, offset=0, count=1, to_date=True):
            return say("periods.to_date", unit=say(f"grains.{unit}"))
        case m.Calendar(count=1, to_date=True):
            name = period_name(period.model_copy(update={"to_date": False}), say)
            return say("periods.to_same_day", name=name)
        case m.Calendar(unit=unit, offset=0 | -1 as offset, count=1):
            return say(f"periods.{'last' if offset else 'this'}_{unit}")
        case m.Calendar(unit=unit, offset=offset, count=1):
            key = "periods.ago" if offset < 0 else "periods.ahead"
            return say(key, span=say.counted(abs(offset), unit))
        case m.Calendar(unit=unit, offset=offset, count=count):
            key = "periods.last_whole" if offset == -1 else "periods.whole"
            return say(key, span=say.counted(count, unit), count=count, unit=unit)
        case m.Dates(first=first, last=last):
            units: tuple[m.Unit, ...] = ("month", "quarter", "year")
            for unit in units if first and first.day == 1 else ():
                if first and last and first.year < date.max.year and whole(unit, first) == period:
                    quarter = (first.month + 2) // 3
                    month = say("periods.months").split()[first.month - 1]
                    return say(f"periods.{unit}", year=first.year, quarter=quarter, month=month)
            return _days(first, last, say)


def dated_name(period: m.Period, today: date, say: Wording) -> str:
    """Such as "last month (2024-02-01 to 2024-02-29)"."""
    name, days = period_name(period, say), resolved_days(period, today, say)
    return name if name == days else say("periods.resolved", name=name, days=days)


@lru_cache(maxsize=256)
def resolved_days(period: m.Period, today: date, say: Wording) -> str:
    days = resolve(period, today)
    return _days(days.start, days.last, say)


def _days(first: date | None, last: date | None, say: Wording) -> str:
    if first and last:
        return str(first) if first == last else say("periods.between", first=first, last=last)
    if last:
        return say("periods.until", last=last)
    return say("periods.from", first=first) if first else say("periods.all")
