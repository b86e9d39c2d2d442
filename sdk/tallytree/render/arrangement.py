"""Which cards share a row on a wide screen. Their order never changes."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, Literal

Size = Literal["figure", "half", "whole"]

_MOST_FIGURES_ABREAST = 4
_MOST_COLUMNS_IN_HALF_A_ROW = 4


def size_of(card: Mapping[str, Any], chart_type: str, *, leads: bool) -> Size:
    """`leads` is true for a dashboard's first chart, which gets a whole row if it is a trend."""
    match card["kind"]:
        case "kpi":
            return "figure" if len(card["figures"]) <= 2 else "whole"
        case "chart":
            is_trend = leads and chart_type in ("line", "area")
            return "whole" if is_trend or len(card["panels"]) > 1 else "half"
        case "table" if len(card["table"]["columns"]) > _MOST_COLUMNS_IN_HALF_A_ROW:
            return "whole"
    return "figure" if chart_type == "kpi" and card["kind"] == "message" else "half"


def row_numbers(sizes: Sequence[Size]) -> list[int]:
    """The row of each card. None is left alone in a row for want of a neighbour."""
    lengths = [n for size, run in groupby(sizes) for n in _row_lengths(size, len(list(run)))]
    return [row for row, length in enumerate(lengths) for _ in range(length)]


def _row_lengths(size: Size, count: int) -> list[int]:
    if size == "whole":
        return [1] * count
    rows = math.ceil(count / _MOST_FIGURES_ABREAST) if size == "figure" else max(1, count // 2)
    each, spare = divmod(count, rows)
    return [each + (row >= rows - spare) for row in range(rows)]
