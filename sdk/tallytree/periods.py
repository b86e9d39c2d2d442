"""The days that a period's name stands for."""

import calendar
import re
from datetime import date, timedelta

_NAME = re.compile(r"(FY)?(\d{4})(?:-(0[1-9]|1[0-2])|-[Qq]([1-4]))?", re.ASCII)
_LENGTHS = {"day": 1, "week": 7}


def named_days(name: str, year_start: int = 1) -> tuple[date, date] | None:
    """The first and last day of "2024", "2024-Q1" or "2024-03". "FY2025" needs its first month."""
    if not (period := _NAME.fullmatch(name)):
        return None
    fiscal, year, month, quarter = period.groups()
    if bool(fiscal) != (year_start != 1):
        return None
    # Counted in months. A fiscal year is named by the year in which it ends.
    first, length = int(year) * 12 + (year_start - 13 if fiscal else 0), 12
    if month:
        first, length = first + int(month) - 1, 1
    elif quarter:
        first, length = first + 3 * (int(quarter) - 1), 3
    last_year, last_month = divmod(first + length - 1, 12)
    try:
        last_day = calendar.monthrange(last_year, last_month + 1)[1]
        return date(first // 12, first % 12 + 1, 1), date(last_year, last_month + 1, last_day)
    except ValueError:
        return None


def bucket_days(name: str, grain: str, year_start: int = 1) -> tuple[date, date] | None:
    """The days of a result's time bucket. None for one that is no run of days, such as an hour."""
    if grain in ("year", "quarter", "month"):
        return named_days(name, 1 if grain == "month" else year_start)
    try:
        first = date.fromisoformat(name)
        return first, first + timedelta(days=_LENGTHS[grain] - 1)
    except (ValueError, KeyError, OverflowError):
        return None
