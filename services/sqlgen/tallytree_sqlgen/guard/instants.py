"""Says when written SQL keeps another clock than its reader."""

from datetime import datetime, timedelta

from sqlglot import exp

from tallytree_sqlgen.guard.origins import time_storage_of

NOTE = "Days and hours are in UTC, not in your time zone, unless the SQL converts them."
_INSTANTS = ("zoned", "unix_seconds", "unix_milliseconds")
_CLOCKS = (exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.Localtimestamp)
_CLOCK_CALLS = ("now", "today", "curdate", "curtime")


def depends_on_zone(tree: exp.Expr, now: datetime) -> bool:
    """Whether it reads an instant or the clock, for a user who is not always in UTC."""
    seasons = (now.replace(month=month, day=1) for month in (1, 7))
    if all(moment.utcoffset() == timedelta() for moment in seasons):
        return False
    return any(map(_is_instant, tree.walk()))


def _is_instant(node: exp.Expr) -> bool:
    if isinstance(node, exp.Column):
        return time_storage_of(node) in _INSTANTS
    if isinstance(node, exp.Anonymous):
        return node.name.lower() in _CLOCK_CALLS
    if isinstance(node, exp.Literal):
        # As in SQLite's date('now').
        return node.name.lower() == "now" and not isinstance(node.parent, exp.Predicate)
    return isinstance(node, _CLOCKS)
