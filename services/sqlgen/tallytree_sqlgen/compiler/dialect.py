"""Everything that the compiler writes differently for each database."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import reduce

from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.zones import midnight, offsets_for
from tallytree_sqlgen.plans.model import Grain
from tallytree_sqlgen.plans.periods import DayRange

Bind = Callable[[int | float | str], exp.Expr]

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# What SQLite reserves beyond sqlglot's keywords. Both matter: shown SQL may come back edited.
_RESERVED = (
    "ADD AUTOINCREMENT CAST CHECK COLLATE CONSTRAINT CURRENT CURRENT_DATE CURRENT_TIME "
    "CURRENT_TIMESTAMP DEFAULT DEFERRABLE EXCLUDE FILTER FOREIGN GROUP GROUPS IF INDEXED ISNULL "
    "NOTHING NOTNULL ORDER PRIMARY RAISE REFERENCES RETURNING TO TRANSACTION"
)
_KEYWORDS = frozenset([*SQLite.Tokenizer.KEYWORDS, *_RESERVED.split()])
_FORMATS = {"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d", "hour": "%Y-%m-%d %H:00"}
_TICKS_PER_SECOND = {"unix_seconds": 1, "unix_milliseconds": 1000}


def _tree(value: exp.Expr | str | int) -> exp.Expr:
    return value.copy() if isinstance(value, exp.Expr) else exp.convert(value)


def _call(name: str, *arguments: exp.Expr | str | int) -> exp.Expr:
    # Anonymous, because sqlglot rewrites the functions that it knows.
    return exp.Anonymous(this=name, expressions=[_tree(argument) for argument in arguments])


def _joined(*parts: exp.Expr | str) -> exp.Expr:
    return reduce(lambda left, right: exp.DPipe(this=left, expression=right), map(_tree, parts))


def _integer(value: exp.Expr) -> exp.Expr:
    return exp.Cast(this=value, to=exp.DataType.build("INT"))


class Sqlite:
    """Uses only functions that are built in, so that the SQL also runs in the sqlite3 shell."""

    def identifier(self, name: str) -> exp.Identifier:
        plain = _PLAIN_NAME.fullmatch(name) and name.upper() not in _KEYWORDS
        return exp.Identifier(this=name, quoted=not plain)

    def truth(self, value: bool) -> exp.Expr:
        """SQLite would read TRUE or FALSE as a column, if there were one of that name."""
        return _tree(int(value))

    def number(self, value: Decimal) -> int | float:
        is_integer = value == value.to_integral_value() and -(2**63) <= value < 2**63
        return int(value) if is_integer else float(value)

    def divide(self, dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
        """SQLite itself gives null for a zero divisor."""
        real = exp.Cast(this=dividend.unnest(), to=exp.DataType.build("DOUBLE"))
        return exp.Div(this=real, expression=divisor, typed=True, safe=True)

    def concat(self, parts: Sequence[exp.Expr]) -> exp.Expr:
        spaced = [_call("COALESCE", _joined(" ", part), "") for part in parts]
        return _call("NULLIF", _call("SUBSTR", _joined(*spaced), 2), "")

    def like(self, value: exp.Expr, text: str, position: str, bind: Bind) -> exp.Expr:
        before, after = position != "start", position != "end"
        if any(not letter.isascii() and letter.lower() != letter.upper() for letter in text):
            # LIKE ignores the case of ASCII letters only.
            pattern = "*" * before + "".join(map(_either_case, text)) + "*" * after
            return exp.Glob(this=value, expression=bind(pattern))
        escaped = re.sub(r"[%_!]", r"!\g<0>", text)
        like = exp.Like(this=value, expression=bind("%" * before + escaped + "%" * after))
        return like if escaped == text else exp.Escape(this=like, expression=_tree("!"))

    def wall_clock(self, stored: exp.Expr, column: Column, now: datetime) -> exp.Expr:
        """A time as the user's clock and calendar show it, in a form that sorts."""
        if column.time_storage == "date":
            return stored
        if column.time_storage == "local":
            return _call("REPLACE", stored, "T", " ")
        if ticks := _TICKS_PER_SECOND.get(column.time_storage or ""):
            return _shifted(_seconds(stored, ticks), column, now)
        # SQLite would round 23:59:59.9999 up into the next day, so the fraction goes first.
        zone = _call("LTRIM", _call("SUBSTR", stored, 20), ".0123456789")
        seconds = _integer(_call("STRFTIME", "%s", _joined(_call("SUBSTR", stored, 1, 19), zone)))
        has_zone = exp.Glob(this=stored.copy(), expression=_tree("*:*[Zz+-]*"))
        return exp.Case(
            ifs=[exp.If(this=has_zone, true=_shifted(seconds, column, now))],
            default=_call("REPLACE", stored, "T", " "),
        )

    def bucket(self, stored: exp.Expr, column: Column, grain: Grain, now: datetime) -> exp.Expr:
        """Text that sorts by time. A weekday is a number, from 0 for Monday."""
        is_local = column.time_storage in ("date", "local")
        time = stored if is_local else self.wall_clock(stored, column, now)
        if grain in _FORMATS:
            return _call("STRFTIME", _FORMATS[grain], time)
        if grain == "quarter":
            quarter = _call("SUBSTR", "111222333444", _call("STRFTIME", "%m", time), 1)
            return _joined(_call("STRFTIME", "%Y-Q", time), quarter)
        if grain == "week":
            return _call("DATE", self.day(time), "-6 days", "weekday 1")
        return (_integer(_call("STRFTIME", "%w", self.day(time))) + 6) % 7

    def during(
        self, stored: exp.Expr, column: Column, days: DayRange, now: datetime, bind: Bind
    ) -> exp.Expr:
        """Compares the stored value itself where it can, so that an index helps."""
        ticks = _TICKS_PER_SECOND.get(column.time_storage or "")
        time = self.wall_clock(stored, column, now) if column.time_storage == "zoned" else stored

        def edge(day: date) -> exp.Expr:
            # As text, a day sorts before each of its times, however those are written.
            return bind(midnight(day, now) * ticks if ticks else day.isoformat())

        conditions: list[exp.Expr] = []
        if days.start:
            conditions.append(exp.GTE(this=time.copy(), expression=edge(days.start)))
        if days.end:
            conditions.append(exp.LT(this=time.copy(), expression=edge(days.end)))
        if not (days.start and days.end):
            # An open end would let in blanks and other text that is no time.
            day = _call("DATE", _seconds(stored, ticks), "unixepoch") if ticks else self.day(stored)
            conditions.append(exp.Not(this=exp.Is(this=day, expression=exp.null())))
        return exp.and_(*conditions, copy=False)

    def day(self, time: exp.Expr) -> exp.Expr:
        return _call("DATE", time)

    def moment(self, time: exp.Expr) -> exp.Expr:
        """A wall-clock time in the one form that compares as equal: a plain date is midnight."""
        return _call("STRFTIME", "%Y-%m-%d %H:%M:%f", time)

    def moment_value(self, time: datetime) -> str:
        return time.isoformat(" ", "milliseconds")

    def days_between(self, start: exp.Expr, end: exp.Expr) -> exp.Expr:
        return exp.Sub(this=_call("JULIANDAY", end), expression=_call("JULIANDAY", start))


def _either_case(letter: str) -> str:
    forms = sorted({form for form in (letter, letter.lower(), letter.upper()) if len(form) == 1})
    return f"[{''.join(forms)}]" if len(forms) > 1 or letter in "*?[" else letter


def _seconds(stored: exp.Expr, ticks: int) -> exp.Expr:
    if ticks == 1:
        return stored
    # Arithmetic would read a blank as 0.
    divisor = exp.Literal.number(float(ticks))
    return exp.Div(this=_call("NULLIF", stored, ""), expression=divisor, typed=True, safe=True)


def _shifted(seconds: exp.Expr, column: Column, now: datetime) -> exp.Expr:
    offsets = offsets_for(column, now)
    offset = _tree(offsets.first)
    if offsets.changes:
        # Latest first: most rows are recent.
        changes = [
            exp.If(this=exp.GTE(this=seconds.copy(), expression=_tree(start)), true=_tree(shift))
            for start, shift in reversed(offsets.changes)
        ]
        offset = exp.Case(ifs=changes, default=offset)
    shift = _joined(offset, " seconds") if offsets.changes else f"{offsets.first} seconds"
    return _call("DATETIME", seconds, "unixepoch", shift)


DIALECTS = {"sqlite": Sqlite()}
