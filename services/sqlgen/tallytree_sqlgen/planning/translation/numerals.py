"""Reads numbers and dates that are written in digits or in Chinese numerals."""

import re
from collections.abc import Iterator
from decimal import Decimal

from tallytree_sqlgen.planning.translation.words import Word, Words, rule

_DIGITS = {**{c: n for n, c in enumerate("零一二三四五六七八九")}, "〇": 0, "两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "亿": 10**8}
_HAN_NUMBER = re.compile("[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]{0,20}")
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?![0-9])")
_DAY_FIRST = re.compile(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})(?![0-9])")
_MONTH = re.compile(r"[0-9]{4}-(?:0[1-9]|1[0-2])(?![0-9-])")
# Russian groups thousands by spaces, and has a decimal comma.
_NUMBERS = {
    "zh": re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,24})(?:\.[0-9]{1,18})?(?![0-9])"),
    "ru": re.compile(r"(?:[0-9]{1,3}(?: [0-9]{3}){1,6}|[0-9]{1,24})(?:[.,][0-9]{1,18})?(?![0-9])"),
}


def numerals_at(text: str, start: int, language: str) -> Iterator[tuple[int, Word]]:
    """Each number or date that starts at this character, and where it ends."""
    if day := _YEAR_FIRST.match(text, start):
        yield day.end(), Word("date", f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}")
    elif day := _DAY_FIRST.match(text, start):
        yield day.end(), Word("date", f"{day[3]}-{day[2]:0>2}-{day[1]:0>2}")
    elif month := _MONTH.match(text, start):
        yield month.end(), Word("date", month[0])
    is_negative = text[start] == "-" and not re.match(r"[0-9年月日号]", text[start - 1 : start])
    is_negative &= not text[start - 1 : start].isalpha() or language == "zh"
    if number := _NUMBERS[language].match(text, start + is_negative):
        digits = number[0].replace(" ", "").replace(",", "." if language == "ru" else "")
        yield number.end(), Word("number", "-" * is_negative + digits)
    if han := _HAN_NUMBER.match(text, start):
        for end in range(start + 1, han.end() + 1):
            if (amount := _han_number(text[start:end])) is not None:
                yield end, Word("number", str(amount))


def _han_number(text: str) -> int | None:
    if len(text) > 1 and all(character in _DIGITS for character in text):
        # A year is read out digit by digit, but 三四 is "three or four".
        return int("".join(str(_DIGITS[c]) for c in text)) if len(text) == 4 else None
    total = section = digit = 0
    place = 1
    for character in text:
        if character in _DIGITS:
            digit = _DIGITS[character]
            place = place if digit else 1
        elif character in _PLACES:
            place = _PLACES[character]
            section, digit = section + (digit or 1) * place, 0
        else:
            place = _MYRIADS[character]
            lower = total % place + section + digit
            total, section, digit = total - total % place + lower * place, 0, 0
    # 一万五 is 15,000: a last digit takes the place below the one before it.
    return total + section + digit * max(place // 10, 1)


@rule("(number | scale) ((?: number | scale)+)")
def join_numbers(first: Words, rest: Words) -> Words | None:
    """ "1.5万", "2 млн" and "двадцать пять" are one number each."""
    total, part = Decimal(0), Decimal(0)
    for word in first + rest:
        amount = Decimal(word.english)
        if word.kind == "scale":
            total, part = (total + part * amount if part else (total or 1) * amount), Decimal(0)
        elif part and (word.said[0].isdigit() or amount >= part):
            return None
        else:
            part += amount
    said = "".join(word.said for word in first + rest)
    return [Word("number", f"{(total + part).normalize():f}", said)]


@rule("(scale)")
def count_lone_scales(scale: Words) -> Words:
    return [scale[0].as_kind("number")]
