"""Turns whatever a driver returns into a cell, with nothing rounded."""

import json
import math
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from tallytree.values import Cell, to_json


def to_cell(value: object) -> Cell:
    match value:
        case datetime(tzinfo=zone) if zone:
            return value.astimezone(UTC)
        case None | int() | float() | str() | Decimal() | date() | bytes():
            return value
        case bytearray() | memoryview():
            return bytes(value)
        case timedelta():
            return _duration(value)
        case list() | tuple() | dict():
            return _json(value)
    return str(value)


def _duration(span: timedelta) -> str:
    """Such as "2 days 03:00:00", which is how the databases write it."""
    sign, span = "-" if span < timedelta() else "", abs(span)
    days = f"{sign}{span.days} day{'s' * (span.days > 1)}" if span.days else ""
    rest = span - timedelta(span.days)
    clock = sign + (datetime.min + rest).time().isoformat() if rest or not days else ""
    return f"{days} {clock}".strip()


def _json(value: object) -> str:
    match value:
        case list() | tuple():
            return f"[{', '.join(map(_json, value))}]"
        case dict():
            pairs = (f"{_json(str(key))}: {_json(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case float() | Decimal() if not math.isfinite(value):
            return "null"
        case Decimal():
            return f"{value:f}"
    return json.dumps(to_json(to_cell(value)), ensure_ascii=False)
