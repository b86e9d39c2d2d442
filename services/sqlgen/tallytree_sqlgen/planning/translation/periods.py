"""Turns Chinese and Russian dates and periods into single words of English."""

import re
from dataclasses import replace

from tallytree_sqlgen.planning.translation.cldr import month_name
from tallytree_sqlgen.planning.translation.words import Word, Words, english_of, has, phrase, rule

_YEARS = range(1000, 2201)
_YEARS_AWAY = {"next year": 1, "this year": 0, "last year": -1, "2 years ago": -2}
_MONTH_OF_YEAR = re.compile(rf"([A-Z]\w+) ({'|'.join(_YEARS_AWAY)})")


def _whole(word: Word) -> int:
    return int(word.english) if word.english.isdecimal() else 0


def _counted(number: Words, unit: Words) -> str:
    return english_of(number, unit[0].english + "s" * bool(number and _whole(number[0]) != 1))


@rule("(relative) of? (number)? measure? (unit) within?")
def relative_period(relative: Words, number: Words, unit: Words) -> Words:
    """ "Past" counts back from today, and "last" alone is the whole period before this one."""
    opening = "last" if number and relative[0].english == "past" else relative
    return phrase("date", opening, _counted(number, unit))


@rule("(relative) (and | versus) (date) | (date) (and | versus) prep? (relative)")
def shared_relative_unit(*groups: Words) -> Words:
    """Этот год и прошлый names its unit once."""
    words = [word for group in groups for word in group]
    unit = next(word.english.split()[-1] for word in words if word.kind == "date")
    return [Word("date", f"{w.english} {unit}") if w.kind == "relative" else w for w in words]


@rule("(?<! of | superlative | term) (top) (number) measure? (unit)")
def leading_units(top: Words, number: Words, unit: Words) -> Words | None:
    """前7天 are the last seven days, but 前3个月 may as well be the first three of the year."""
    if top[0].said != "前":
        return None
    if unit[0].english in ("day", "week"):
        return phrase("date", "last", _counted(number, unit))
    return [Word("unknown", "前", "前"), *number, *unit]


@rule("(number) (relative) (?= unit)")
def number_after_relative(number: Words, relative: Words) -> Words | None:
    """Два последних месяца is "last 2 months"."""
    return relative + number if relative[0].english == "past" else None


@rule("(number) measure? (unit) (ago | later_bound | within)")
def period_ago(number: Words, unit: Words, ago: Words) -> Words | None:
    if _whole(number[0]) in _YEARS or (unit[0].english == "month" and unit[0].said == "月"):
        return None
    if ago[0].kind == "within":
        return phrase("date", "last", _counted(number, unit))
    is_ago = ago[0].kind == "ago" or ago[0].english == "before"
    return phrase("date", _counted(number, unit), "ago") if is_ago else None


@rule("(ordinal) measure? (unit)")
def numbered_quarter(ordinal: Words, unit: Words) -> Words | None:
    is_quarter = unit[0].english == "quarter" and ordinal[0].english in ("1", "2", "3", "4")
    return phrase("month", f"Q{ordinal[0].english}") if is_quarter else None


@rule("(number) (unit)")
def numbered_date_part(number: Words, unit: Words) -> Words | None:
    """2024年, 3月, 5日, 2季度 and "2024 года"."""
    amount, (said, name) = _whole(number[0]), (unit[0].said, unit[0].english)
    if name == "year" and amount in _YEARS:
        return phrase("year", number)
    if name == "quarter" and 1 <= amount <= 4:
        return phrase("month", f"Q{amount}")
    if said in ("月", "月份") and 1 <= amount <= 12:
        return phrase("month", month_name(amount))
    return phrase("day", number) if said in ("日", "号") and 1 <= amount <= 31 else None


@rule("(number) (to | and | or | dash) (year | month | day)")
def shared_unit(number: Words, joint: Words, last: Words) -> Words | None:
    """In 1至3月 and "2023 и 2024 годах", both numbers take the unit."""
    amount = _whole(number[0])
    if last[0].kind == "month":
        if not 1 <= amount <= 12 or last[0].said:
            return None
        name = f"Q{amount}" if last[0].english.startswith("Q") else month_name(amount)
        return phrase("month", name) + joint + last
    is_alike = (amount in _YEARS) == (last[0].kind == "year")
    return phrase(last[0].kind, number) + joint + last if is_alike else None


@rule(
    "(year | date) of? (month) (day)? (?: (to | dash) (month)? (day)? (?<= month | day))?"
    "| (month) (day)"
)
def year_last(
    year: Words,
    month: Words,
    day: Words,
    to: Words,
    last_month: Words,
    last_day: Words,
    lone_month: Words,
    lone_day: Words,
) -> Words:
    """Chinese dates run from the year down, and a range names its year once."""
    until = english_of("to", last_day, last_month or month) if to else ""
    return phrase("date", "from" * bool(to), day, month, lone_day, lone_month, until, year)


@rule("(number)? (month) (year | number | date)?")
def day_first(day: Words, month: Words, year: Words) -> Words | None:
    if year and year[0].kind == "number" and _whole(year[0]) not in _YEARS:
        return None
    return phrase("date", day, month, year)


@rule("(year | day)")
def lone_date_part(part: Words) -> Words:
    return [part[0].as_kind("date")]


@rule("(from | with | between | prep)? (date | number) (to | dash | by) (date) range_end?")
def date_range(_opening: Words, first: Words, _to: Words, last: Words) -> Words:
    return phrase("period", "from", first, "to", last)


@rule("(?: prep | between)? (date) and (date) range_end | between (date) and (date)")
def between_dates(*ends: Words) -> Words:
    first, last = filter(None, ends)
    return phrase("period", "between", first, "and", last)


@rule("(?: prep | from | earlier_bound)? (date | number) (later_bound | ago)")
def bound_after_date(date: Words, bound: Words) -> Words | None:
    if date[0].kind == "number" and _whole(date[0]) not in _YEARS:
        return None
    return phrase("period", "before" if bound[0].kind == "ago" else bound, date)


@rule("(earlier_bound | from | with | to) (date)")
def bound_before_date(bound: Words, date: Words) -> Words:
    word = {"from": "since", "with": "since", "to": "before"}.get(bound[0].kind)
    if bound[0].said.lower() in ("из", "от", "来自"):
        word = "in"
    return phrase("period", word or bound, date)


@rule("prep? (date (?: (?: and | or | versus | against) prep? date)*) (?: within | range_end)?")
def plain_period(dates: Words) -> Words:
    named = [word for word in dates if word.kind != "prep"]
    is_relative = named[0].english.startswith(
        ("last", "this", "past", "next", "to", "yester", "from")
    )
    return phrase(
        "period",
        "" if is_relative or named[0].english.endswith(("ago", "day", "date")) else "in",
        named,
    )


@rule("(?: from (?= period)) (period)")
def opened_once(period: Words) -> Words:
    return period


def compared_with(words: Words) -> Words:
    """Сравни с прошлым годом has the instrumental case, and "since" has the genitive."""

    def is_versus(n: int) -> bool:
        unit = next((word for word in words[n + 1 : n + 4] if has([word], "unit", "month")), None)
        is_instrumental = unit and unit.said.lower().endswith(("ом", "ем", "ём", "ей"))
        is_link = words[n].said.lower() in ("с", "со") and has(words[:n], "compare")
        return bool(is_link and is_instrumental)

    return [Word("versus", "vs") if is_versus(n) else word for n, word in enumerate(words)]


@rule("(?: and (period) versus | (?: versus | against) (period))")
def baseline(first: Words, second: Words) -> Words | None:
    """与去年相比 is "vs last year", and stays together when its period is moved."""
    period = english_of(first, second)
    return None if " and " in period or " vs " in period else phrase("period", "vs", period)


def pin_years(words: Words, year: int) -> Words:
    """A month of last year is a fixed month, and English has no relative form for it."""

    def pinned(match: re.Match[str]) -> str:
        return f"{match[1]} {year + _YEARS_AWAY[match[2]]}"

    return [
        replace(word, english=_MONTH_OF_YEAR.sub(pinned, word.english))
        if word.kind == "period"
        else word
        for word in words
    ]


_OPENING = (
    relative_period,
    shared_relative_unit,
    period_ago,
    numbered_quarter,
    numbered_date_part,
    shared_unit,
)
_CLOSING = (lone_date_part, date_range, between_dates, bound_after_date, bound_before_date)
_LAST = (*_CLOSING, plain_period, baseline)
PERIOD_PASSES = {
    "zh": (leading_units, *_OPENING, year_last, day_first, *_LAST, opened_once),
    "ru": (compared_with, number_after_relative, *_OPENING, day_first, *_LAST),
}
