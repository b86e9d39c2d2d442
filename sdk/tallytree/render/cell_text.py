"""How cells read. It is settled here because JavaScript would round big integers and decimals."""

import math
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from tallytree.render.words import Words
from tallytree.values import Cell, to_json

_MOST_PLACES = 6
_USUAL_PLACES = 2


def column_texts(cells: Sequence[Cell], words: Words, *, grouped: bool = True) -> list[str]:
    """Write one column's cells. Its floats share a number of places, so that they line up."""
    places = _places([cell for cell in cells if isinstance(cell, float)])
    return [_text(cell, words, places, "," if grouped else "") for cell in cells]


def cell_text(cell: Cell, words: Words) -> str:
    return column_texts([cell], words)[0]


def figure_text(number: float | Decimal, words: Words) -> str:
    """For a headline: two places at most, or three digits below 1."""
    if isinstance(number, Decimal):
        if number.as_tuple().exponent in range(-_USUAL_PLACES, 1):
            return cell_text(number, words)
        if abs(number) >= 1:
            return cell_text(Decimal(f"{number:.{_USUAL_PLACES}f}"), words)
    places = 0 if float(number).is_integer() else None
    return _text(float(number), words, places, ",")


def percent_text(fraction: float, words: Words) -> str:
    """To one place, or to two digits where that would show a small share as nothing."""
    percent = fraction * 100
    digits = f"{percent:.2g}" if 0 < abs(percent) < 0.1 else f"{percent:z,.1f}"
    return digits.translate({ord(","): words.thousands, ord("."): words.point}) + "%"


def _places(floats: Sequence[float]) -> int | None:
    """The fewest places that lose only rounding noise, or None if that takes too many."""
    largest = max(map(abs, floats), default=0)
    for places in range(_MOST_PLACES + 1):
        # With this many digits, any float would pass for exact.
        if places > _USUAL_PLACES and largest * 10**places >= 1e10:
            break
        if all(math.isclose(round(value, places), value, rel_tol=1e-13) for value in floats):
            return places
    return None


def _text(cell: Cell, words: Words, places: int | None, grouping: str) -> str:
    match cell:
        case None:
            return words.none
        case bool():
            return str(cell).lower()
        case int() | Decimal():
            digits = f"{Decimal(cell):{grouping}f}"
        case float():
            digits = _float_digits(cell, places, grouping)
        case datetime():
            return cell.isoformat(sep=" ")
        case _:
            text = str(to_json(cell))
            return text if text.strip() else words.blank
    return digits.translate({ord(","): words.thousands, ord("."): words.point})


def _float_digits(value: float, places: int | None, grouping: str) -> str:
    # Beyond these sizes plain notation would show digits that the float does not hold, or none.
    if abs(value) >= 1e16 or 0 < abs(value) < 1e-6:
        return f"{value:.6g}"
    if places is None:
        three_digits = 2 - math.floor(math.log10(abs(value))) if value else 0
        places = max(_USUAL_PLACES, three_digits)
    return f"{value:z{grouping}.{places}f}"
