"""What the databases with real date and decimal types have in common."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.dialects.base import (
    TICKS_PER_SECOND,
    Bind,
    Dialect,
    Value,
    is_whole,
    zone_offset,
)
from tallytree_sqlgen.compiler.zones import midnight
from tallytree_sqlgen.plans.model import Grain
from tallytree_sqlgen.plans.periods import DayRange

_MOST_DIGITS = 38
NUMBER = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Native(Dialect):
    """Each attribute is a template for `sql`, about a time `t` or a number `n`."""

    buckets: Mapping[Grain, str]
    to_seconds: str
    from_seconds: str
    months_earlier: str
    hours_earlier: str
    as_moment = "CAST(t AS TIMESTAMP)"
    # Reads a time on the UTC clock.
    as_instant = "CAST(t || '+00' AS TIMESTAMPTZ)"

    def number(self, value: Decimal) -> Value:
        if is_whole(value):
            return int(value)
        return value if sum(map(str.isdigit, f"{value:f}")) <= _MOST_DIGITS else float(value)

    def text_as_number(self, text: exp.Expr) -> exp.Expr:
        is_number = exp.RegexpLike(this=self.text(text), expression=exp.convert(NUMBER))
        return self.sql("CASE WHEN a THEN CAST(x AS DOUBLE) END", a=is_number, x=self.text(text))

    def divide(self, dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
        return self.sql("CAST(a AS DOUBLE) / NULLIF(b, 0)", a=dividend.unnest(), b=divisor.unnest())

    def concat(self, parts: Sequence[exp.Expr]) -> exp.Expr:
        joined = exp.Anonymous(this="CONCAT_WS", expressions=[exp.convert(" "), *parts])
        return self.sql("NULLIF(x, '')", x=joined)

    def wall_clock(self, stored: exp.Expr, column: Column, now: datetime) -> exp.Expr:
        """Offsets are written out, because a server may know no zones, or other ones than we do."""
        if column.time_storage in ("date", "local"):
            return stored
        if column.time_storage == "zoned":
            seconds = self.sql(self.to_seconds, t=stored)
        elif column.time_storage == "unix_milliseconds":
            seconds = self.sql("CAST(n AS DECIMAL(24, 3)) * 0.001", n=stored)
        else:
            seconds = self.sql("CAST(n AS DECIMAL(24, 6))", n=stored)
        shifted = self.sql("a + b", a=seconds, b=zone_offset(seconds, column, now))
        return self.sql(self.from_seconds, n=shifted)

    def bucket(self, time: exp.Expr, grain: Grain) -> exp.Expr:
        return self.sql(self.buckets[grain], t=time)

    def earlier(self, time: exp.Expr, grain: Grain, months: int, hours: int) -> exp.Expr:
        template = self.months_earlier if months else self.hours_earlier
        return self.sql(template, t=time, n=months or hours)

    def during(
        self, stored: exp.Expr, column: Column, days: DayRange, now: datetime, bind: Bind
    ) -> exp.Expr:
        def edge(day: date) -> exp.Expr:
            value = bind(self.edge(day, column, now))
            if _is_instant(day, column):
                return self.sql(self.as_instant, t=value)
            return value if column.time_storage in TICKS_PER_SECOND else self.day(value)

        ends = (("t >= edge", days.start), ("t < edge", days.end))
        tests = [self.sql(test, t=stored, edge=edge(day)) for test, day in ends if day]
        return exp.and_(*tests, copy=False) if tests else self.sql("NOT t IS NULL", t=stored)

    def edge(self, day: date, column: Column, now: datetime) -> Value:
        if _is_instant(day, column):
            return str((_EPOCH + timedelta(seconds=midnight(day, now))).replace(tzinfo=None))
        return super().edge(day, column, now)

    def day(self, time: exp.Expr) -> exp.Expr:
        return self.sql("CAST(t AS DATE)", t=time)

    def moment(self, time: exp.Expr) -> exp.Expr:
        return self.sql(self.as_moment, t=time)

    def time_value(self, time: date | datetime, bind: Bind) -> exp.Expr:
        return (self.moment if isinstance(time, datetime) else self.day)(bind(str(time)))

    def days_between(self, start: exp.Expr, end: exp.Expr) -> exp.Expr:
        first, last = (self.sql(self.to_seconds, t=self.moment(time)) for time in (start, end))
        return self.sql("CAST(b - a AS DOUBLE) / 86400", a=first, b=last)


def _is_instant(day: date, column: Column) -> bool:
    """The first day's midnight may fall before the calendar starts in UTC."""
    return column.time_storage == "zoned" and day > date.min
