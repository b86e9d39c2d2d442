"""Filter values, as a front end's form holds them."""

from collections.abc import Mapping
from typing import Any

from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import to_value


def read_values(given: Mapping[str, Any] | None) -> dict[str, pb.FilterValue]:
    """A form sends its blank fields too. They are left out."""
    return {
        filter_id: _read_value(filter_id, value)
        for filter_id, value in (given or {}).items()
        if not _is_blank(value)
    }


def _is_blank(value: object) -> bool:
    ends = value.values() if isinstance(value, dict) else [value]
    return all(end in (None, "", []) for end in ends)


def _read_value(filter_id: str, value: object) -> pb.FilterValue:
    match value:
        case {"unrestricted": True, **others} if not others:
            return pb.FilterValue(unrestricted=pb.Unrestricted())
        case dict() if any(isinstance(end, list | dict | bool) for end in value.values()):
            pass
        case dict() if value.keys() <= {"start_date", "end_date"}:
            days = {end: str(day) for end, day in value.items() if day is not None}
            return pb.FilterValue(date_range=pb.DateRange(**days))
        case dict() if value.keys() <= {"min", "max"}:
            ends = {end: to_value(number) for end, number in value.items() if number != ""}
            return pb.FilterValue(number_range=pb.NumberRange(**ends))
        case _:
            cells = value if isinstance(value, list) else [value]
            if not any(isinstance(cell, list | dict) for cell in cells):
                return pb.FilterValue(select=pb.Selection(values=map(to_value, cells)))
    raise InvalidArgument(
        "INVALID_FILTER_VALUE",
        f"Can't read the value of {filter_id[:40]!r}. Send a value, a list of values, "
        '{"start_date", "end_date"}, {"min", "max"} or {"unrestricted": true}.',
    )
