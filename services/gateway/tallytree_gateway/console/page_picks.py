"""What a click on each row's mark would filter by. It comes from cells, never from labels."""

from collections.abc import Mapping
from typing import Any

from tallytree.periods import bucket_days
from tallytree.results import Result
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import Cell, to_json, to_value
from tallytree_gateway.console.page_state import WireValue, to_wire


def row_picks(
    component: Mapping[str, Any], result: Result, types: Mapping[str, str], covered: pb.DateRange
) -> list[dict[str, WireValue]]:
    """Values by filter id, for each row. `covered` is the days that the rows are limited to."""
    dimensions = [
        (result.columns.index(dimension["column"]), dimension)
        for dimension in component.get("dimensions") or ()
        # A bin leaves out its upper end, which a number range cannot.
        if types.get(dimension.get("filter")) in ("select", "date_range")
        and dimension["column"] in result.columns
    ]
    picks = []
    for row in result.rows if dimensions else ():
        values: dict[str, pb.FilterValue] = {}
        for index, dimension in dimensions:
            key = dimension["filter"]
            if types[key] == "select":
                values[key] = pb.FilterValue(select=pb.Selection(values=[to_value(row[index])]))
                continue
            within = values[key].date_range if key in values else covered
            if not (days := _days(row[index], dimension, within)):
                # Half of what the mark stands for would be a different question.
                values = {}
                break
            values[key] = pb.FilterValue(date_range=days)
        picks.append({key: to_wire(value) for key, value in values.items()})
    return picks if any(picks) else []


def _days(cell: Cell, dimension: Mapping[str, Any], within: pb.DateRange) -> pb.DateRange | None:
    """A month that the page's range cuts short stays cut, so that the totals agree."""
    grain, year_start = dimension.get("grain") or "day", dimension.get("yearStart", 1)
    if not (days := bucket_days(str(to_json(cell)), grain, year_start)):
        return None
    first, last = (day.isoformat() for day in days)
    first, last = max(first, within.start_date), min(last, within.end_date or last)
    return pb.DateRange(start_date=first, end_date=last) if first <= last else None
