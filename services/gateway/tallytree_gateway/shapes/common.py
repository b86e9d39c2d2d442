"""Parts that several requests and responses share."""

import re
from datetime import UTC, datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tallytree.common.v1.common_pb2 import Clock
from tallytree.values import JsonCell
from tallytree_runtime.clock import resolve_clock, to_clock

_EPOCH = re.compile(r"[0-9]{9,13}(\.[0-9]+)?")
# As seconds this is the year 5138, and as milliseconds 1973.
_FEWEST_MILLISECONDS = 10**11


class Shape(BaseModel):
    # Front ends often hold ids as numbers.
    model_config = ConfigDict(
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
    )


def clock_of(request_time: str | None, time_zone: str | None, default_zone: str | None) -> Clock:
    # Eight digits are a date.
    if not request_time or not _EPOCH.fullmatch(request_time):
        return Clock(now=request_time or "", time_zone=time_zone or "")
    count = float(request_time)
    moment = datetime.fromtimestamp(count / (1000 if count >= _FEWEST_MILLISECONDS else 1), UTC)
    # An instant says nothing of a zone, so it is read in the server's.
    clock = Clock(time_zone=time_zone or "")
    return to_clock(moment.astimezone(resolve_clock(clock, default_zone).tzinfo))


RequestTime = Annotated[
    str | None,
    Field(
        description="What relative dates count from, with its zone: `2024-03-31T18:00+08:00`. "
        "Epoch seconds or milliseconds are read too."
    ),
]
MaxRows = Annotated[
    int | None, Field(ge=0, lt=2**31, description="For each component. The default is 1000.")
]


class Asker(Shape):
    """Who is asking, while sign-in is off. With it on, the token decides."""

    user_id: str | None = None


class Rows(Shape):
    artifact_id: str
    """Empty until the page is built."""
    component_id: str
    chart: str
    sql: str
    """Runnable as shown."""
    columns: list[str]
    rows: list[list[JsonCell]]
    """Exact decimals are strings. Integers have all their digits."""
    truncated: bool
    """The query has more rows than these."""
    restricted: bool
    """An access rule kept some of the source's rows from this user."""
