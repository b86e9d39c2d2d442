"""Reads numbers as people write them: "$1,234.50", "(12)", "1 234,5 ₽", "7%"."""

import re
import unicodedata
from decimal import Context, Decimal
from math import isfinite
from typing import NamedTuple

from tallytree_sqlgen.importing.report import STORED_NUMBER

_CURRENCY = (
    r"(?:US|[ACRS]|HK|NZ|AU|CA)?\$|[€£¥₽₹₩₴₸₺₪฿₫]|USD|EUR|GBP|CNY|RMB|RUB|JPY|CHF|CAD|AUD|INR"
)
UNIT = (
    rf"{_CURRENCY}|%|руб\.?|р\.|元|zł|Kč|kr\.?|kg|lbs?|km|cm|mm|ml|kWh|pcs|°[CF]"
    r"|кг|км|шт\.?|чел\.?|人|件|个|次|吨|公斤"
)
_WRITTEN = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY})? ?(?P<inside>[-+(]?) ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    rf" ?(?P<closed>\)?) ?(?P<unit>{UNIT})? ?(?P<after>[-)]?)"
)
# By decimal separator. Groups of two are Indian.
_DIGITS = {
    mark: re.compile(
        rf"(0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+{indian}|)"
        rf"(?:[{mark}]([0-9]+))?"
    )
    for mark, group, indian in ((".", ",", "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"), (",", ".", ""))
}
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_LOOKALIKES = str.maketrans("−–‒’", "---'")
_NO_GROUPS = str.maketrans("", "", ".,' ")
# A phone number, or a code such as 12E345.
_CODE = re.compile(r"\+[0-9 ]{10,}|[0-9]+[eE][0-9]+")
_STORED = re.compile(rf"(-?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]{{1,3}})?){STORED_NUMBER}")
_EXACT = Context(prec=100)


class Number(NamedTuple):
    # The plain spelling, by decimal separator. The key is "" where that makes no difference.
    readings: dict[str, str]
    unit: str = ""

    def plain(self, separator: str) -> str:
        """A number that fits only the other separator is read by that one."""
        return self.readings.get(separator) or next(iter(self.readings.values()))


def read_number(cell: str) -> Number | None:
    if len(cell) > 80:
        return None
    if stored := _STORED.fullmatch(cell):
        return Number({"": stored[1]}) if isfinite(float(stored[1])) else None
    if not cell.isascii():
        if any(unicodedata.category(character) == "No" for character in cell):
            return None  # Normalising would turn 10² into 102.
        cell = unicodedata.normalize("NFKC", cell).translate(_LOOKALIKES)
    match = _WRITTEN.fullmatch(cell)
    if not match or _CODE.fullmatch(cell):
        return None
    before, currency, inside, digits, exponent, closed, unit, after = match.groups("")
    sign = _SIGNS.get(before + inside + closed + after)
    if sign is None or (currency and unit):
        return None
    readings = {}
    for mark, pattern in _DIGITS.items():
        if parts := pattern.fullmatch(digits):
            whole, fraction = parts.groups("")
            plain = sign + (whole.translate(_NO_GROUPS) or "0") + (fraction and f".{fraction}")
            if exponent or unit == "%":
                value = Decimal(plain + exponent).scaleb(-2 if unit == "%" else 0, _EXACT)
                # A spreadsheet writes 1.2E+15 for digits that it has lost: that is no exact number.
                plain = f"{value:e}" if exponent and abs(value.adjusted()) > 10 else f"{value:f}"
            if isfinite(float(plain)):
                readings[mark] = plain
    if len(readings) == 2 and readings["."] == readings[","]:
        readings = {"": readings["."]}
    return Number(readings, currency or unit) if readings else None


def stored_number(value: Decimal) -> str:
    """The cell for a number that its file does not store as text."""
    plain = f"{value:f}" if abs(value.adjusted()) < 38 else f"{value:e}"
    return plain if plain.lstrip("-").isdigit() else plain + STORED_NUMBER
