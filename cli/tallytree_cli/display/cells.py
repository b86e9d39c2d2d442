"""Cells as a preview shows them. `--json` has them unrounded."""

from collections.abc import Sequence
from decimal import Decimal

from tallytree import Cell
from tallytree.values import to_json
from tallytree_cli.display.terminal import counted, one_line

_USUAL_PLACES = 2
_MOST_PLACES = 6
_SIGNIFICANT_DIGITS = 3
# Beyond these, plain notation is a run of zeros, or of digits that a float does not have.
_SMALLEST_PLAIN, _LARGEST_PLAIN = 1e-4, 1e15


def is_numeric(cells: Sequence[Cell]) -> bool:
    kinds = {type(cell) for cell in cells if cell is not None}
    return bool(kinds) and kinds <= {int, float, Decimal}


def format_column(cells: Sequence[Cell]) -> list[str]:
    """Floats share a number of decimal places, so that their points line up."""
    places = max((_places(cell) for cell in cells if isinstance(cell, float)), default=0)
    return [_format(cell, places) for cell in cells]


def _is_plain(number: float) -> bool:
    return not number or _SMALLEST_PLAIN <= abs(number) < _LARGEST_PLAIN


def _places(number: float) -> int:
    if number.is_integer() or not _is_plain(number):
        return 0
    if abs(number) >= 1:
        return _USUAL_PLACES
    needed = len(f"{number:.{_SIGNIFICANT_DIGITS}g}".partition(".")[2])
    return min(max(needed, _USUAL_PLACES), _MOST_PLACES)


def _format(cell: Cell, places: int) -> str:
    match cell:
        case None:
            return "null"
        case bool():
            return str(cell).lower()
        case int():
            return f"{cell}.{'0' * places}" if places else str(cell)
        case float():
            return f"{cell:z.{places}f}" if _is_plain(cell) else f"{cell:.{_SIGNIFICANT_DIGITS}g}"
        case bytes():
            return f"<{counted(len(cell), 'byte')}>"
        case _:
            return one_line(str(to_json(cell)))
