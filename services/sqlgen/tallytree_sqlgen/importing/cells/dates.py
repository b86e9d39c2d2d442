"""Reads dates and times in numbers, or with English, Russian or Chinese words."""

import re
import unicodedata
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

_CLOCK = re.compile(
    r"(?:t|,? (?:at |в )?|(?<=日))(?P<half>上午|下午)? ?"
    r"(?P<hour>\d{1,2})[:时点](?P<minute>\d\d)分?(?::?(?P<second>\d\d(?:[.,]\d{1,9})?)秒?)?"
    r" ?(?P<meridiem>[ap]\.?m\.?)? ?"
    r"(?P<zone>z|utc|gmt|(?:utc|gmt)?(?P<hours>[-+](?:0\d|1[0-4]))(?::?(?P<minutes>[0-5]\d))?)?$",
    re.ASCII,
)
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?: ?г\.?)?", re.ASCII)
_CHINESE = re.compile(r"(\d{4}) ?年 ?(\d{1,2}) ?月(?:份| ?(\d{1,2}) ?[日号]?)?", re.ASCII)
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)[-/](\d\d)|(\d\d)/((?:19|20)\d\d)", re.ASCII)
_WORDS = re.compile(r"[0-9]+|[^\W\d_]+")
_FILLERS = frozenset(("st", "nd", "rd", "th", "of", "г", "год", "года"))


class Moment(NamedTuple):
    # The ISO day, by date order. The key is "" where the spelling leaves no choice.
    readings: dict[str, str]
    # " 09:30:00", with any offset. Empty for a day alone.
    clock: str = ""
    zoned: bool = False
    whole_month: bool = False


def read_moment(cell: str) -> Moment | None:
    if not 6 <= len(cell) <= 60:
        return None
    text = (cell if cell.isascii() else unicodedata.normalize("NFKC", cell)).lower()
    match = _CLOCK.search(text)
    if not match:
        return _read_day(text)
    day, clock = _read_day(text[: match.start()].strip()), _clock(match)
    if not day or not clock or day.whole_month:
        return None
    return Moment(day.readings, clock, zoned=bool(match["zone"]))


def _clock(match: re.Match[str]) -> str | None:
    hour, second = int(match["hour"]), (match["second"] or "00").replace(",", ".")
    if half := match["meridiem"] or match["half"]:
        hour = hour % 12 + (12 if half[0] in "p下" else 0) if hour <= 12 else hour
    if hour > 23 or match["minute"] > "59" or second[:2] > "59":
        return None
    offset = f"{match['hours'] or '+00'}:{match['minutes'] or '00'}" if match["zone"] else ""
    return f" {hour:02}:{match['minute']}:{second}{offset}"


@lru_cache(maxsize=20_000)
def _read_day(text: str) -> Moment | None:
    if match := _NUMERIC.fullmatch(text):
        return _in_numbers(*match.groups())
    if match := _CHINESE.fullmatch(text):
        return _certain(*match.groups())
    if match := _YEAR_MONTH.fullmatch(text):
        return _certain(match[1] or match[4], match[2] or match[3], None)
    return _in_words(text)


def _in_numbers(first: str, separator: str, second: str, third: str) -> Moment | None:
    if len(first) == 4:
        return _certain(first, second, third)
    if separator == "." and len(third) == 2 and len(first + second) < 4:
        return None  # A version, such as 1.2.10.
    days = {
        "dmy": _iso(third, second, first),
        "mdy": _iso(third, first, second),
        "ymd": _iso(first, second, third),
    }
    readings = {order: day for order, day in days.items() if day}
    return Moment(readings) if readings else None


def _in_words(text: str) -> Moment | None:
    months, weekdays = _names()
    words = [word for word in _WORDS.findall(text) if word not in _FILLERS]
    if len(words) == 4 and words[0] in weekdays:
        del words[0]
    numbers = [word for word in words if word.isascii() and word.isdigit()]
    named = [months[word] for word in words if word in months]
    if len(named) != 1 or len(words) != len(numbers) + 1:
        return None
    if len(numbers) == 1 and len(numbers[0]) == 4:
        return _certain(numbers[0], named[0], None)
    if len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _certain(year, named[0], day)


@cache
def _names() -> tuple[dict[str, str], set[str]]:
    from babel.dates import get_day_names, get_month_names

    months, weekdays = {"sept": "9", "сен": "9", "фев": "2", "ноя": "11"}, set[str]()
    for language in ("en", "ru"):
        for width in ("wide", "abbreviated"):
            weekdays.update(name.lower() for name in get_day_names(width, locale=language).values())
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months[name.lower().rstrip(".")] = months[name.lower()[:3]] = str(number)
    return months, weekdays


def _certain(year: str, month: str, day: str | None) -> Moment | None:
    iso = _iso(year, month, day or "1")
    return Moment({"": iso}, whole_month=day is None) if iso else None


def _iso(year: str, month: str, day: str) -> str | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    century = 0 if len(year) == 4 else 2000 if year < "69" else 1900
    try:
        return date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
