"""A filter's values: how they are read, what they test, and how a saved test reads as one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any, Literal

from tallytree.errors import InvalidArgument
from tallytree.values import Cell, to_json
from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.periods import resolve

DATE_RANGE = "date_range"
MAX_SELECTED = 1000
_MAX_EXPONENT = 308
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}

FilterType = Literal["date_range", "select", "number_range"]


@dataclass(frozen=True)
class Selection:
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class NumberRange:
    """Both ends are included, and None is an open one."""

    low: Decimal | None
    high: Decimal | None


@dataclass(frozen=True)
class Unrestricted:
    """Lifts what a plan says about the field."""


Bounded = m.Dates | Selection | NumberRange
Value = Bounded | Unrestricted


def type_of(value: Bounded) -> FilterType:
    if isinstance(value, m.Dates):
        return "date_range"
    return "select" if isinstance(value, Selection) else "number_range"


def invalid_value(message: str) -> InvalidArgument:
    return InvalidArgument("INVALID_FILTER_VALUE", message)


def read_dates(start_date: str, end_date: str) -> m.Dates | None:
    """None if neither end is given."""
    first, last = (_day(text) if text else None for text in (start_date, end_date))
    if first and last and first > last:
        raise invalid_value(f"The range starts on {first}, after its end on {last}.")
    return m.Dates(first=first, last=last) if first or last else None


def read_numbers(least: Cell, most: Cell) -> NumberRange | None:
    low, high = (None if cell in (None, "") else _number(cell) for cell in (least, most))
    if low is not None and high is not None and low > high:
        raise invalid_value(f"The range starts at {low}, above its end at {high}.")
    return None if low is None and high is None else NumberRange(low, high)


def read_selection(cells: Sequence[Cell]) -> Selection | None:
    if len(cells) > MAX_SELECTED:
        raise invalid_value(f"Select up to {MAX_SELECTED} values, not {len(cells)}.")
    return Selection(tuple(cells)) if cells else None


def condition(value: Value, field: m.Field | m.Concat, column: Column) -> m.Predicate | None:
    if isinstance(value, Unrestricted):
        return None
    if isinstance(value, m.Dates):
        assert isinstance(field, m.Field)
        return m.During(field=field, period=value)
    if isinstance(value, NumberRange):
        ends: tuple[tuple[m.Comparison, Decimal | None], ...] = (
            (">=", value.low),
            ("<=", value.high),
        )
        bounds = tuple(
            m.Compare(left=field, operator=operator, right=_number_constant(end))
            for operator, end in ends
            if end is not None
        )
        return m.All(of=bounds) if bounds[1:] else bounds[0]
    chosen = tuple(_constant(cell, column) for cell in value.cells if cell is not None)
    if not chosen:
        return m.IsNull(of=field)
    listed = m.In(of=field, values=chosen)
    return m.AnyOf(of=(listed, m.IsNull(of=field))) if None in value.cells else listed


def in_words(value: Value, name: str, column: Column) -> tuple[str, list[str]]:
    """The condition for a model to write, and the texts that its SQL cannot do without."""
    if isinstance(value, Unrestricted):
        return f"{name} may have any value: remove the conditions on it", []
    if isinstance(value, Selection):
        chosen = [_constant(cell, column).value for cell in value.cells if cell is not None]
        written = [str(c) if column.is_numeric else _literal(c) for c in chosen]
        options = [f"is one of {', '.join(written)}"] * bool(written)
        options += ["is null"] * (None in value.cells)
        return f"{name} {' or '.join(options)}", [str(c) for c in chosen if not isinstance(c, bool)]
    if isinstance(value, NumberRange):
        ends = {"at least": value.low, "at most": value.high}
        given = {words: f"{end.normalize():f}" for words, end in ends.items() if end is not None}
        needed = [text.removeprefix("-") for text in given.values()]
    else:
        days = {"on or after": value.first, "on or before the end of": value.last}
        given = {words: day.isoformat() for words, day in days.items() if day}
        # A month may be written as "2024-05", and an end as the day after it.
        needed = (
            [value.first.isoformat().removesuffix("-01").removesuffix("-01")] if value.first else []
        )
    return f"{name} is {' and '.join(f'{words} {end}' for words, end in given.items())}", needed


def saved_value(tests: Collection[m.Predicate], filter_type: FilterType, today: date) -> Any:
    """What the tests say, as the page JSON holds it. None if the filter has no way to say it."""
    match filter_type, list(tests):
        case "date_range", [m.During(period=period)]:
            days = resolve(period, today)
            return {"start_date": to_json(days.start), "end_date": to_json(days.last)}
        case "select", [test]:
            return _selected(test)
        case "number_range", [_, *_]:
            return _bounds(tests)
    return None


def _selected(test: m.Predicate) -> list[Any] | None:
    match test:
        case m.In(values=values):
            return [constant.value for constant in values]
        case m.Compare(operator="=", right=m.Constant(value=value)):
            return [value]
        case m.IsNull():
            return [None]
        case m.AnyOf(of=parts):
            lists = [_selected(part) for part in parts]
            return None if None in lists else [value for one in lists for value in one or ()]
    return None


def _bounds(tests: Collection[m.Predicate]) -> dict[str, Any] | None:
    ends = {">=": ("min",), "<=": ("max",), "=": ("min", "max")}
    bounds: dict[str, Any] = {"min": None, "max": None}
    for test in tests:
        if not (isinstance(test, m.Compare) and isinstance(test.right, m.Constant)):
            return None
        if test.operator not in ends or any(bounds[e] is not None for e in ends[test.operator]):
            return None
        bounds |= dict.fromkeys(ends[test.operator], test.right.value)
    return bounds


def _constant(cell: Cell, column: Column) -> m.Constant:
    """Read as the column's type, so that a form or a command line may send any value as text."""
    if column.type == "boolean":
        if (truth := _TRUTHS.get(str(cell).lower())) is None:
            raise invalid_value(f"Can't read {str(cell)[:40]!r} as true or false.")
        return m.Constant(value=truth)
    if column.is_numeric:
        return _number_constant(_number(cell))
    if isinstance(cell, bytes):
        raise invalid_value("A filter can't take bytes. Send the value as text.")
    return m.Constant(value=str(cell).lower() if isinstance(cell, bool) else str(to_json(cell)))


def _number(cell: Cell) -> Decimal:
    try:
        number = Decimal(str(cell))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or abs(number.adjusted()) >= _MAX_EXPONENT:
        raise invalid_value(f"Can't read {str(cell)[:40]!r} as a number. Write it as 1234.5.")
    return number


def _number_constant(number: Decimal) -> m.Constant:
    if number == int(number) and abs(number) < 2**63:
        return m.Constant(value=int(number))
    return m.Constant(value=f"{number:f}", type="decimal")


def _literal(value: object) -> str:
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value).lower()


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or day.isoformat() != text:
        raise invalid_value(f"Can't read {text[:40]!r} as a day. Write it as 2024-03-31.")
    return day
