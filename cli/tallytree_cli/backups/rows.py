"""A table's rows as JSON Lines: an array for each row, with bytes in base64."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

Row = dict[str, Any]

_BATCH_ROWS = 1000
_BATCH_BYTES = 2 * 1024 * 1024
_INTEGERS = range(-(2**63), 2**63)


def encode_row(values: Sequence[object]) -> bytes:
    cells = [b64encode(cell).decode() if isinstance(cell, bytes) else cell for cell in values]
    return json.dumps(cells, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def decode_rows(lines: Iterable[bytes], columns: Sequence[sa.Column[Any]]) -> Iterator[list[Row]]:
    """In batches of a bounded size. Raises ValueError at a row that does not fit the columns."""
    kinds = {column.name: column.type.python_type for column in columns}
    batch: list[Row] = []
    size = 0
    for line in lines:
        cells = json.loads(line.decode())
        if not isinstance(cells, list):
            raise ValueError("a row is an array")
        pairs = zip(kinds.items(), cells, strict=True)
        batch.append({name: _decode(cell, kind) for (name, kind), cell in pairs})
        size += len(line)
        if len(batch) == _BATCH_ROWS or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _decode(cell: object, kind: type) -> object:
    if kind is bytes and isinstance(cell, str):
        return b64decode(cell, validate=True)
    # SQLite keeps a fraction that is put in a column of integers.
    if kind is int and isinstance(cell, float) and abs(cell) < _INTEGERS.stop:
        return round(cell)
    if cell is None or (type(cell) is kind and (kind is not int or cell in _INTEGERS)):
        return cell
    raise ValueError("a value is not of its column's type")
