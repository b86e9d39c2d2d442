"""A time zone as a table of offsets, for databases that know no zones."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from tallytree_sqlgen.catalog.model import Column

_WEEK = 7 * 24 * 3600
# Placeholder dates such as 9999-12-31 must not ask for thousands of clock changes.
_FIRST_YEAR = 1900
_MOST_YEARS_AHEAD = 30


@dataclass(frozen=True)
class Offsets:
    """Seconds east of UTC: `first`, and then each change's from its Unix time on."""

    first: int
    changes: tuple[tuple[int, int], ...]


def offsets_for(column: Column, now: datetime) -> Offsets:
    """Covers the column's values and the present, with a year or more to spare at each end."""
    ends = (column.minimum, column.maximum)
    years = [now.year, *(end.year for end in ends if isinstance(end, date))]
    first_year = max(min(years) - 1, _FIRST_YEAR)
    last_year = min(max(years) + 1, now.year + _MOST_YEARS_AHEAD, date.max.year - 1)

    def offset_at(second: int) -> int:
        offset = datetime.fromtimestamp(second, now.tzinfo).utcoffset()
        return int(offset.total_seconds()) if offset else 0

    start = int(datetime(first_year, 1, 1, tzinfo=UTC).timestamp())
    end = int(datetime(last_year, 12, 31, tzinfo=UTC).timestamp())
    first = current = offset_at(start)
    changes = []
    while start < end:
        after = start + _WEEK
        if offset_at(after) != current:
            while after - start > 1:
                middle = (start + after) // 2
                start, after = (middle, after) if offset_at(middle) == current else (start, middle)
            current = offset_at(after)
            changes.append((after, current))
        start = after
    return Offsets(first, tuple(changes))


def midnight(day: date, now: datetime) -> int:
    """The Unix time at which `day` starts in the user's zone."""
    return int(datetime.combine(day, time(), now.tzinfo).timestamp())
