"""Time: the "now" of a request, and the instants that stores keep as epoch microseconds."""

import time
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal
from google.protobuf.timestamp_pb2 import Timestamp

from tallytree.common.v1 import common_pb2
from tallytree.errors import InvalidArgument

MICROS_PER_SECOND = 1_000_000


def now_micros() -> int:
    return time.time_ns() // 1000


def to_timestamp(micros: int) -> Timestamp:
    seconds, fraction = divmod(micros, MICROS_PER_SECOND)
    return Timestamp(seconds=seconds, nanos=fraction * 1000)


def resolve_clock(clock: common_pb2.Clock, default_zone: str | None) -> datetime:
    """A request's "now", in the user's time zone."""
    given = _parse(clock.now) if clock.now else None
    if given and given.tzinfo and not clock.time_zone:
        return given
    zone = _zone(clock.time_zone or default_zone)
    if given is None:
        return datetime.now(zone)
    return given.astimezone(zone) if given.tzinfo else given.replace(tzinfo=zone)


def to_clock(now: datetime) -> common_pb2.Clock:
    """The clock that `resolve_clock` reads as `now` again."""
    zone = now.tzinfo.key if isinstance(now.tzinfo, ZoneInfo) else ""
    return common_pb2.Clock(now=now.isoformat(), time_zone=zone)


def _parse(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    # Periods are counted from here, so it needs room on both sides.
    if moment is None or not 1000 <= moment.year <= 9000:
        raise InvalidArgument(
            "INVALID_CLOCK",
            f"Can't read {text[:40]!r} as a date. Write 2024-03-31 or 2024-03-31T18:00+08:00.",
        )
    return moment


def _zone(name: str | None) -> tzinfo:
    try:
        return ZoneInfo(name) if name else tzlocal.get_localzone()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        if not name:
            return datetime.now().astimezone().tzinfo or UTC
        raise InvalidArgument(
            "INVALID_CLOCK", f"{name[:40]!r} is not an IANA time zone, such as Asia/Shanghai."
        ) from None
