"""A result as CSV that a spreadsheet opens as it was, and never runs."""

import csv
import io
from datetime import datetime

from tallytree.results import Result
from tallytree.values import Cell, to_json

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def render_csv(result: Result) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel assumes the system's own encoding."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_field, row) for row in (result.columns, *result.rows))
    return text.getvalue().encode("utf-8-sig")


def _field(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case datetime():
            return cell.isoformat(sep=" ")
        case str() | bytes():
            text = str(to_json(cell))
            is_risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(
                _FORMULA_SIGNS
            )
            return f"'{text}" if is_risky else text
    return str(to_json(cell))
