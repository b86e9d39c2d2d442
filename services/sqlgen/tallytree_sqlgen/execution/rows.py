"""A query's result, capped in rows and in size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tallytree.errors import ResourceExhausted
from tallytree.values import Cell

Row = tuple[Cell, ...]

# A row travels whole, in a part of under 1 MB.
MAX_ROW_BYTES = 900_000
MAX_RESULT_BYTES = 64_000_000
_BYTES_PER_CELL = 16


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: Sequence[Row]
    truncated: bool


def collect_rows(names: Sequence[str], cursor: Iterable[Row], max_rows: int) -> Rows:
    rows: list[Row] = []
    total = 0
    for row in cursor:
        size = row_bytes(row)
        total += size
        if len(rows) == max_rows or total > MAX_RESULT_BYTES:
            return Rows(_distinct(names), rows, truncated=True)
        if size > MAX_ROW_BYTES:
            raise ResourceExhausted(
                "VALUE_TOO_LARGE",
                f"Row {len(rows) + 1} holds over {MAX_ROW_BYTES // 1000} kB, too much to show. "
                "Leave its largest column out.",
            )
        rows.append(row)
    return Rows(_distinct(names), rows, truncated=False)


def row_bytes(row: Row) -> int:
    """No less than the row takes to send."""
    size = _BYTES_PER_CELL * len(row)
    for cell in row:
        if isinstance(cell, str):
            size += len(cell.encode())
        elif isinstance(cell, bytes):
            size += len(cell)
    return size


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    chosen: dict[str, None] = {}
    given = set(names)
    for name in names:
        candidate, number = name, 1
        while candidate in chosen or (number > 1 and candidate in given):
            number += 1
            candidate = f"{name}_{number}"
        chosen[candidate] = None
    return tuple(chosen)
