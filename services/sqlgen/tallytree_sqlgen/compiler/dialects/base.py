"""What the compiler asks of a dialect, with the standard answer where there is one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cache

import sqlglot
from sqlglot import exp

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.zones import midnight, offsets_for
from tallytree_sqlgen.plans.model import Grain
from tallytree_sqlgen.plans.periods import DayRange

Value = int | float | str | Decimal
Bind = Callable[[Value], exp.Expr]

TICKS_PER_SECOND = {"unix_seconds": 1, "unix_milliseconds": 1000}


class Dialect(ABC):
    name: str
    # Whether a result column's name can stand for it in ORDER BY.
    sorts_by_name = True
    # Whether a subquery may read the rows around it anywhere in its condition.
    correlates_freely = True

    def sql(self, template: str, **parts: exp.Expr | str | int) -> exp.Expr:
        """`template` is SQL in this dialect, whose columns stand for the `parts`."""

        def fill(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            part = tree(parts[node.name])
            is_operand = isinstance(node.parent, exp.Binary | exp.Interval | exp.Between)
            return operand(part) if is_operand else part

        return _parsed(template, self.name).transform(fill)

    def identifier(self, name: str) -> exp.Identifier:
        return exp.Identifier(this=name, quoted=True)

    def truth(self, value: bool) -> exp.Expr:
        return exp.Boolean(this=value)

    def null(self, kind: str) -> exp.Expr:
        """A null that a UNION can set beside any value of this kind."""
        return exp.null()

    def text(self, stored: exp.Expr) -> exp.Expr:
        """A column that the catalog calls text, which may be an enum or a UUID."""
        return stored

    def stored_text(self, stored: exp.Expr, declared_type: str) -> exp.Expr:
        """Like `text`, for a database in which no one cast suits every type."""
        return self.text(stored)

    def exact(self, text: exp.Expr) -> exp.Expr | None:
        """What to compare and group by, where the database takes different texts for equal."""
        return None

    def unless_blank(self, stored: exp.Expr) -> exp.Expr:
        return self.sql("CASE WHEN TRIM(x) <> '' THEN x END", x=stored)

    def sortable(self, text: exp.Expr) -> exp.Expr:
        """Text that sorts by code point."""
        return text

    def integer(self, value: exp.Expr) -> exp.Expr:
        """A whole number as a signed 64-bit integer."""
        return self.sql("CAST(x AS BIGINT)", x=value)

    def widened(self, value: exp.Expr) -> exp.Expr:
        """An integer column, fit for arithmetic."""
        return self.integer(value)

    def truth_as_number(self, value: exp.Expr) -> exp.Expr:
        return value

    def average(self, value: exp.Expr) -> exp.Expr:
        return exp.Avg(this=value)

    def same(self, left: exp.Expr, right: exp.Expr) -> exp.Expr:
        """Equal, or both null."""
        return exp.NullSafeEQ(this=left, expression=right)

    def ordered(self, value: exp.Expr, descending: bool) -> list[exp.Ordered]:
        """Nulls come last."""
        return [exp.Ordered(this=value, desc=descending or None, nulls_first=False)]

    @abstractmethod
    def number(self, value: Decimal) -> Value: ...

    @abstractmethod
    def text_as_number(self, text: exp.Expr) -> exp.Expr:
        """Null for text that is no number."""

    @abstractmethod
    def divide(self, dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
        """In floating point, and null for a zero divisor."""

    @abstractmethod
    def concat(self, parts: Sequence[exp.Expr]) -> exp.Expr: ...

    @abstractmethod
    def like(self, value: exp.Expr, text: str, position: str, bind: Bind) -> exp.Expr: ...

    @abstractmethod
    def make_date(self, year: exp.Expr, month: exp.Expr, day: exp.Expr) -> exp.Expr:
        """Null unless the three make a date."""

    @abstractmethod
    def wall_clock(self, stored: exp.Expr, column: Column, now: datetime) -> exp.Expr:
        """A time as the user's clock and calendar show it, in a form that sorts."""

    @abstractmethod
    def bucket(self, time: exp.Expr, grain: Grain) -> exp.Expr:
        """Text that sorts by time, or a number: an hour, a month from 1 or a weekday from 0."""

    @abstractmethod
    def earlier(self, time: exp.Expr, grain: Grain, months: int, hours: int) -> exp.Expr:
        """Goes back by months or hours, exact to `grain`. A day that a month lacks is its last."""

    @abstractmethod
    def during(
        self, stored: exp.Expr, column: Column, days: DayRange, now: datetime, bind: Bind
    ) -> exp.Expr:
        """Compares the stored value itself where it can, so that an index helps."""

    def edge(self, day: date, column: Column, now: datetime) -> Value:
        """What `during` binds for the start of a day."""
        ticks = TICKS_PER_SECOND.get(column.time_storage or "")
        # As text, a day sorts before each of its times, however those are written.
        return midnight(day, now) * ticks if ticks else day.isoformat()

    @abstractmethod
    def day(self, time: exp.Expr) -> exp.Expr: ...

    @abstractmethod
    def moment(self, time: exp.Expr) -> exp.Expr:
        """A wall-clock time in the one form that compares as equal: a plain date is midnight."""

    @abstractmethod
    def time_value(self, time: date | datetime, bind: Bind) -> exp.Expr:
        """A constant to compare with a `day` or a `moment`."""

    @abstractmethod
    def days_between(self, start: exp.Expr, end: exp.Expr) -> exp.Expr: ...


@cache
def _parsed(template: str, dialect: str) -> exp.Expr:
    return sqlglot.parse_one(template, dialect)


def tree(value: exp.Expr | str | int) -> exp.Expr:
    return value.copy() if isinstance(value, exp.Expr) else exp.convert(value)


def operand(value: exp.Expr) -> exp.Expr:
    return exp.Paren(this=value) if isinstance(value, exp.Binary) else value


def is_whole(value: Decimal) -> bool:
    return value == value.to_integral_value() and -(2**63) <= value < 2**63


def matching(
    operator: type[exp.Expr], value: exp.Expr, text: str, position: str, bind: Bind
) -> exp.Expr:
    """A LIKE or an ILIKE in which no letter of `text` is special."""
    escaped = re.sub(r"[%_!]", r"!\g<0>", text)
    pattern = "%" * (position != "start") + escaped + "%" * (position != "end")
    like = operator(this=value, expression=bind(pattern))
    is_plain = escaped == text and "\\" not in text
    return like if is_plain else exp.Escape(this=like, expression=tree("!"))


def has_case_beyond_ascii(text: str) -> bool:
    return any(not letter.isascii() and letter.lower() != letter.upper() for letter in text)


def cases_of(letter: str) -> str:
    return "".join(sorted({f for f in (letter, letter.lower(), letter.upper()) if len(f) == 1}))


def zone_offset(seconds: exp.Expr, column: Column, now: datetime) -> exp.Expr:
    """How many seconds the user's clock is ahead of UTC at a Unix time."""
    offsets = offsets_for(column, now)
    # Latest first: most rows are recent.
    changes = [
        exp.If(this=exp.GTE(this=seconds.copy(), expression=tree(start)), true=tree(shift))
        for start, shift in reversed(offsets.changes)
    ]
    return exp.Case(ifs=changes, default=tree(offsets.first)) if changes else tree(offsets.first)
