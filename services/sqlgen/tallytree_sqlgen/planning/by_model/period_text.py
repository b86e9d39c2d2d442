"""The few phrases in which a model writes a period, so that it never has to work out a date."""

import re
from contextlib import suppress
from datetime import date
from typing import cast

from tallytree_sqlgen.planning.by_model.form import mistake
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Trailing, Unit
from tallytree_sqlgen.plans.periods import whole

_DAYS = {"today": "this day", "yesterday": "last day", "tomorrow": "next day"}
_OFFSETS = {"this": 0, "last": -1, "previous": -1, "next": 1}
_RELATIVE = re.compile(
    r"(?:(this|last|previous|next) )?(?:([0-9]{1,5}) )?(day|week|month|quarter|year)s?"
    r"( ago)?( to date)?"
)
_FIXED = re.compile(r"([0-9]{4})(?:-q([1-4])|-([0-9]{2})(?:-([0-9]{2}))?)?")


def read_period(text: str) -> Period:
    phrase = " ".join(text.lower().replace("_", " ").split())
    with suppress(ValueError, OverflowError):
        return _relative(_DAYS.get(phrase, phrase)) or _fixed(phrase)
    raise mistake(
        f'"{text}" is not a period such as "last 7 days", "last month", "2024-Q1" or '
        '"2024-03-01..2024-03-15".'
    )


def _relative(phrase: str) -> Period | None:
    if not (parts := _RELATIVE.fullmatch(phrase)):
        return None
    which, count, unit, to_date = parts[1], parts[2], cast(Unit, parts[3]), bool(parts[5])
    match which, count, bool(parts[4]), to_date:
        case (None, None, False, True) | (str(), None, False, _):
            return Calendar(unit=unit, offset=_OFFSETS.get(which, 0), to_date=to_date)
        case None, str(), True, _:
            return Calendar(unit=unit, offset=-int(count), to_date=to_date)
        case "last", str(), False, False:
            return Trailing(unit=unit, count=int(count))
        case "previous", str(), False, False:
            return Calendar(unit=unit, offset=-1, count=int(count))
        case "next", str(), False, False:
            return Calendar(unit=unit, offset=int(count), count=int(count))
    return None


def _fixed(phrase: str) -> Dates:
    if ".." not in phrase:
        return _whole(phrase)
    start, end = (side.strip() for side in phrase.split(".."))
    first = _whole(start).first if start else None
    last = _whole(end).last if end else None
    if not (first or last) or (first and last and first > last):
        raise ValueError(phrase)
    return Dates(first=first, last=last)


def _whole(phrase: str) -> Dates:
    if not (parts := _FIXED.fullmatch(phrase)):
        raise ValueError(phrase)
    year, quarter, month, day = parts.groups()
    unit: Unit = "day" if day else "month" if month else "quarter" if quarter else "year"
    first_month = int(quarter) * 3 - 2 if quarter else int(month or 1)
    return whole(unit, date(int(year), first_month, int(day or 1)))


def write_period(period: Period) -> str | None:
    """The phrase that reads back as `period`, if there is one."""
    match period:
        case Dates(first=first, last=last) if first or last:
            return f"{first or ''}..{last or ''}"
        case Trailing(count=count, unit=unit):
            return f"last {count} {unit}s"
        case Calendar(unit=unit, offset=offset, count=1) if offset <= 1:
            named = {0: f"this {unit}", -1: f"last {unit}", 1: f"next {unit}"}
            return named.get(offset, f"{-offset} {unit}s ago") + " to date" * period.to_date
        case Calendar(unit=unit, offset=-1, count=count, to_date=False):
            return f"previous {count} {unit}s"
        case Calendar(unit=unit, offset=offset, count=count, to_date=False) if offset == count:
            return f"next {count} {unit}s"
    return None
