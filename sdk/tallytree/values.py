"""Cells as Python values, as protobuf and as JSON, with nothing rounded on the way."""

import base64
import math
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

from tallytree.common.v1 import common_pb2 as pb

Cell = bool | int | float | Decimal | str | date | datetime | bytes | None
JsonCell = bool | int | float | str | None

_INT64 = range(-(2**63), 2**63)


def to_value(cell: object) -> pb.Value:
    """Encode a database's value. One of no listed type, such as a UUID, travels as its text."""
    match cell:
        case None:
            return pb.Value()
        case bool():
            return pb.Value(boolean=cell)
        case int():
            return pb.Value(integer=cell) if cell in _INT64 else pb.Value(decimal=str(cell))
        case float():
            return pb.Value(real=cell) if math.isfinite(cell) else pb.Value()
        case Decimal():
            return pb.Value(decimal=f"{cell:f}") if cell.is_finite() else pb.Value()
        case datetime():
            return pb.Value(timestamp=cell.isoformat())
        case date():
            return pb.Value(date=cell.isoformat())
        case bytes() | bytearray() | memoryview():
            return pb.Value(binary=bytes(cell))
        case _:
            return pb.Value(text=str(cell))


def from_value(value: pb.Value) -> Cell:
    match value.WhichOneof("kind"):
        case None:
            return None
        case "decimal":
            return Decimal(value.decimal)
        case "date":
            return date.fromisoformat(value.date)
        case "timestamp":
            return datetime.fromisoformat(value.timestamp)
        case kind:
            cell: Cell = getattr(value, kind)
            return cell


def to_row(cells: Iterable[object]) -> pb.Row:
    return pb.Row(values=map(to_value, cells))


def from_row(row: pb.Row) -> tuple[Cell, ...]:
    return tuple(map(from_value, row.values))


def to_json(cell: Cell) -> JsonCell:
    """Decimals become strings, dates ISO 8601 and bytes base64."""
    match cell:
        case Decimal():
            return f"{cell:f}"
        case date():
            return cell.isoformat()
        case bytes():
            return base64.b64encode(cell).decode()
        case _:
            return cell
