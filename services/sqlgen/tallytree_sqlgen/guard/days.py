"""Keeps 18:00 on the 31st inside a range that written SQL ends at "the 31st"."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from sqlglot import exp

from tallytree_sqlgen.guard.origins import time_storage_of
from tallytree_sqlgen.guard.refusal import refused

NOTE = "A range that ends at a date covers that whole day. For its midnight, write the time too."
_TESTS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.EQ, exp.NEQ, exp.Between, exp.In)


def cover_whole_days(tree: exp.Expr) -> bool:
    """Rewrites each test that stops a timestamp at a date. Returns whether there was one."""
    found = False
    # Innermost first, because a rewrite copies what is inside it.
    for test in reversed(list(tree.find_all(*_TESTS))):
        for time, end in _ends(test):
            # A time that is set against its own day is being tested for midnight.
            is_own = isinstance(end, exp.Cast | exp.Date | exp.TsOrDsToDate) and end.this == time
            storage = time_storage_of(time) if _is_day(end) and not is_own else None
            if storage in ("unix_seconds", "unix_milliseconds"):
                raise refused(
                    f"{time.sql()} holds Unix times, which can't be compared with a date. "
                    "Convert the column to a date first."
                )
            if storage in ("local", "zoned") and _is_last(test, end):
                _rewrite(test, time, end)
                found = True
    return found


def _ends(test: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    """Each way to read the test as a time and a day."""
    if isinstance(test, exp.Between):
        return [(test.this, test.args["high"])]
    if isinstance(test, exp.In):
        days = test.expressions
        return [(test.this, days[0])] if days and all(map(_is_day, days)) else []
    return [(test.this, test.expression), (test.expression, test.this)]


def _is_last(test: exp.Expr, day: exp.Expr) -> bool:
    """Whether `day` is the last that the test lets in, or one that it picks out."""
    at_most = exp.GTE if day is test.this else exp.LTE
    return isinstance(test, exp.Between | exp.EQ | exp.NEQ | exp.In | at_most)


def _written_day(value: exp.Expr) -> date | None:
    if value.is_string and re.fullmatch(r"\d{4}-\d\d-\d\d", value.name):
        try:
            return date.fromisoformat(value.name)
        except ValueError:
            pass
    return None


def _is_day(value: exp.Expr) -> bool:
    value = value.unnest()
    if isinstance(value, exp.Cast):
        return value.to.is_type("date")
    if isinstance(value, exp.Add | exp.Sub | exp.DateAdd | exp.DateSub):
        step = value.expression
        in_days = not re.search("hour|min|sec|:", f"{step} {value.text('unit')}", re.IGNORECASE)
        return in_days and _is_day(value.this)
    is_call = isinstance(value, exp.CurrentDate | exp.Date | exp.TsOrDsToDate | exp.LastDay)
    return is_call or _written_day(value) is not None


def _rewrite(test: exp.Expr, time: exp.Expr, end: exp.Expr) -> None:
    if test.args.get("symmetric"):
        raise refused("Write the range as time >= its first day AND time < the day after its last.")
    if isinstance(test, exp.In):
        test.replace(_on_any(time, test.expressions))
    elif isinstance(test, exp.NEQ):
        test.replace(exp.Paren(this=exp.Not(this=_within(time, end, end))))
    else:
        test.replace(_within(time, end if isinstance(test, exp.EQ) else test.args.get("low"), end))


def _on_any(time: exp.Expr, days: Sequence[exp.Expr]) -> exp.Expr:
    """In halves, so that a long list makes no deep tree."""
    if not (half := len(days) // 2):
        return _within(time, days[0], days[0])
    either = exp.Or(this=_on_any(time, days[:half]), expression=_on_any(time, days[half:]))
    return exp.Paren(this=either)


def _within(time: exp.Expr, start: exp.Expr | None, end: exp.Expr) -> exp.Expr:
    last = _written_day(end)
    upper: exp.Expr
    if last and last < date.max:
        upper = exp.LT(this=time.copy(), expression=exp.convert(str(last + timedelta(days=1))))
    else:
        day = exp.Anonymous(this="DATE", expressions=[time.copy()])
        upper = exp.LTE(this=day, expression=end.copy())
    if start is None:
        return upper
    lower = exp.GTE(this=time.copy(), expression=start.copy())
    return exp.Paren(this=exp.And(this=lower, expression=upper))
