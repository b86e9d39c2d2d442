import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import reduce

from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.dialects.base import (
    TICKS_PER_SECOND,
    Bind,
    Dialect,
    Value,
    cases_of,
    has_case_beyond_ascii,
    is_whole,
    matching,
    tree,
    zone_offset,
)
from tallytree_sqlgen.plans.model import Grain
from tallytree_sqlgen.plans.periods import DayRange

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# What SQLite reserves beyond sqlglot's keywords. Both matter: shown SQL may come back edited.
_RESERVED = (
    "ADD AUTOINCREMENT CAST CHECK COLLATE CONSTRAINT CURRENT CURRENT_DATE CURRENT_TIME "
    "CURRENT_TIMESTAMP DEFAULT DEFERRABLE EXCLUDE FILTER FOREIGN GROUP GROUPS IF INDEXED ISNULL "
    "NOTHING NOTNULL ORDER PRIMARY RAISE REFERENCES RETURNING TO TRANSACTION"
)
_KEYWORDS = frozenset([*SQLite.Tokenizer.KEYWORDS, *_RESERVED.split()])
_FORMATS = {"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d", "hour": "%Y-%m-%d %H:00"}
_NUMBERS = {"month_of_year": "%m", "hour_of_day": "%H"}


def _call(name: str, *arguments: exp.Expr | str | int) -> exp.Expr:
    # Anonymous, because sqlglot rewrites the functions that it knows.
    return exp.Anonymous(this=name, expressions=[tree(argument) for argument in arguments])


def _joined(*parts: exp.Expr | str) -> exp.Expr:
    return reduce(lambda left, right: exp.DPipe(this=left, expression=right), map(tree, parts))


def _integer(value: exp.Expr) -> exp.Expr:
    return exp.Cast(this=value, to=exp.DataType.build("INT"))


class Sqlite(Dialect):
    """Uses only functions that are built in, so that the SQL also runs in the sqlite3 shell."""

    name = "sqlite"

    def identifier(self, name: str) -> exp.Identifier:
        plain = _PLAIN_NAME.fullmatch(name) and name.upper() not in _KEYWORDS
        return exp.Identifier(this=name, quoted=not plain)

    def truth(self, value: bool) -> exp.Expr:
        """SQLite would read TRUE or FALSE as a column, if there were one of that name."""
        return tree(int(value))

    def number(self, value: Decimal) -> Value:
        return int(value) if is_whole(value) else float(value)

    def text_as_number(self, text: exp.Expr) -> exp.Expr:
        """Beside a cast, text is read as a number only if all of it is one."""
        is_number = "CAST(x AS REAL) = x OR CAST(x AS INTEGER) = x"
        return self.sql(f"CASE WHEN {is_number} THEN x + 0 END", x=text)

    def widened(self, value: exp.Expr) -> exp.Expr:
        return value

    def same(self, left: exp.Expr, right: exp.Expr) -> exp.Expr:
        return exp.Is(this=left, expression=right)

    def divide(self, dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
        """SQLite itself gives null for a zero divisor."""
        real = exp.Cast(this=dividend.unnest(), to=exp.DataType.build("DOUBLE"))
        return exp.Div(this=real, expression=divisor, typed=True, safe=True)

    def concat(self, parts: Sequence[exp.Expr]) -> exp.Expr:
        spaced = [_call("COALESCE", _joined(" ", part), "") for part in parts]
        return _call("NULLIF", _call("SUBSTR", _joined(*spaced), 2), "")

    def like(self, value: exp.Expr, text: str, position: str, bind: Bind) -> exp.Expr:
        if not has_case_beyond_ascii(text):
            return matching(exp.Like, value, text, position, bind)
        # LIKE ignores the case of ASCII letters only.
        letters = (f"[{cases_of(c)}]" if cases_of(c)[1:] or c in "*?[" else c for c in text)
        pattern = "*" * (position != "start") + "".join(letters) + "*" * (position != "end")
        return exp.Glob(this=value, expression=bind(pattern))

    def make_date(self, year: exp.Expr, month: exp.Expr, day: exp.Expr) -> exp.Expr:
        written = _call("PRINTF", "%04d-%02d-%02d", year, month, day)
        # Only a date that exists comes back unchanged from arithmetic.
        exists = self.sql("y > 0 AND a = b", y=year, a=_call("DATE", written, "+0 days"), b=written)
        return exp.Case(ifs=[exp.If(this=exists, true=written)])

    def wall_clock(self, stored: exp.Expr, column: Column, now: datetime) -> exp.Expr:
        if column.time_storage == "date":
            return stored
        if column.time_storage == "local":
            return _call("REPLACE", stored, "T", " ")
        if ticks := TICKS_PER_SECOND.get(column.time_storage or ""):
            return _shifted(_seconds(stored, ticks), column, now)
        # SQLite would round 23:59:59.9999 up into the next day, so the fraction goes first.
        zone = _call("LTRIM", _call("SUBSTR", stored, 20), ".0123456789")
        seconds = _integer(_call("STRFTIME", "%s", _joined(_call("SUBSTR", stored, 1, 19), zone)))
        has_zone = exp.Glob(this=stored.copy(), expression=tree("*:*[Zz+-]*"))
        return exp.Case(
            ifs=[exp.If(this=has_zone, true=_shifted(seconds, column, now))],
            default=_call("REPLACE", stored, "T", " "),
        )

    def bucket(self, time: exp.Expr, grain: Grain) -> exp.Expr:
        time = _as_stored(time)
        if grain in _NUMBERS:
            return _integer(_call("STRFTIME", _NUMBERS[grain], time))
        if grain in _FORMATS:
            return _call("STRFTIME", _FORMATS[grain], time)
        if grain == "quarter":
            quarter = _call("SUBSTR", "111222333444", _call("STRFTIME", "%m", time), 1)
            return _joined(_call("STRFTIME", "%Y-Q", time), quarter)
        if grain == "week":
            return _call("DATE", self.day(time), "-6 days", "weekday 1")
        return (_integer(_call("STRFTIME", "%w", self.day(time))) + 6) % 7

    def earlier(self, time: exp.Expr, grain: Grain, months: int, hours: int) -> exp.Expr:
        time = _as_stored(time)
        if hours:
            return _call("DATETIME", _call("SUBSTR", time, 1, 19), f"-{hours} hours")
        day = _call("SUBSTR", time, 1, 10)
        if grain not in ("day", "hour"):
            return _call("DATE", day, "start of month", f"{-months} months")
        last = _call("DATE", day, "start of month", f"{1 - months} months", "-1 day")
        moved = _call("MIN", _call("DATE", day, f"{-months} months"), last)
        return _joined(moved, _call("SUBSTR", time, 11))

    def during(
        self, stored: exp.Expr, column: Column, days: DayRange, now: datetime, bind: Bind
    ) -> exp.Expr:
        ticks = TICKS_PER_SECOND.get(column.time_storage or "")
        time = self.wall_clock(stored, column, now) if column.time_storage == "zoned" else stored
        conditions: list[exp.Expr] = [
            test(this=time.copy(), expression=bind(self.edge(day, column, now)))
            for test, day in ((exp.GTE, days.start), (exp.LT, days.end))
            if day
        ]
        if not (days.start and days.end):
            # An open end would let in blanks and other text that is no time.
            day = _call("DATE", _seconds(stored, ticks), "unixepoch") if ticks else self.day(stored)
            conditions.append(exp.Not(this=exp.Is(this=day, expression=exp.null())))
        return exp.and_(*conditions, copy=False)

    def day(self, time: exp.Expr) -> exp.Expr:
        return _call("DATE", time)

    def moment(self, time: exp.Expr) -> exp.Expr:
        return _call("STRFTIME", "%Y-%m-%d %H:%M:%f", time)

    def time_value(self, time: date | datetime, bind: Bind) -> exp.Expr:
        return bind(
            time.isoformat(" ", "milliseconds") if isinstance(time, datetime) else str(time)
        )

    def days_between(self, start: exp.Expr, end: exp.Expr) -> exp.Expr:
        return exp.Sub(this=_call("JULIANDAY", end), expression=_call("JULIANDAY", start))


def _as_stored(time: exp.Expr) -> exp.Expr:
    """Drops what `wall_clock` adds to a local time: the date functions read a T as a space."""
    is_respelled = isinstance(time, exp.Anonymous) and time.name == "REPLACE"
    return time.expressions[0] if is_respelled else time


def _seconds(stored: exp.Expr, ticks: int) -> exp.Expr:
    if ticks == 1:
        return stored
    # Arithmetic would read a blank as 0.
    divisor = exp.Literal.number(float(ticks))
    return exp.Div(this=_call("NULLIF", stored, ""), expression=divisor, typed=True, safe=True)


def _shifted(seconds: exp.Expr, column: Column, now: datetime) -> exp.Expr:
    offset = zone_offset(seconds, column, now)
    shift = _joined(offset, " seconds") if isinstance(offset, exp.Case) else f"{offset} seconds"
    return _call("DATETIME", seconds, "unixepoch", shift)
