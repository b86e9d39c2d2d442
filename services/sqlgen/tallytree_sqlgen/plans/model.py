"""The plan: one typed value that names what is wanted, and holds no join and no SQL.

Plans are stored as JSON, so this is a frozen format: add kinds and optional fields, change none.
docs/plans.md describes it.
"""

from __future__ import annotations

from datetime import date
from typing import Annotated, Literal

import pydantic

Function = Literal["count", "count_distinct", "sum", "avg", "min", "max"]
Grain = Literal[
    "hour", "day", "week", "month", "quarter", "year", "weekday", "month_of_year", "hour_of_day"
]
Unit = Literal["day", "week", "month", "quarter", "year"]
Comparison = Literal["=", "!=", "<", "<=", ">", ">="]

Name = Annotated[str, pydantic.Field(min_length=1)]
Positive = Annotated[int, pydantic.Field(ge=1, lt=2**31)]
Month = Annotated[int, pydantic.Field(ge=1, le=12)]


class Node(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Hop(Node):
    """One step along a relationship: to the row referred to or, reversed, to its referrers."""

    relationship: Name
    reverse: bool = False


# Every path starts at the plan's source table.
Path = tuple[Hop, ...]


class Field(Node):
    kind: Literal["field"] = "field"
    path: Path = ()
    column: Name
    # Reads a text column as a number. Text that is no number is null.
    as_number: bool = False


class Constant(Node):
    """A value, which is always bound as a parameter. `type` says how to read a string."""

    kind: Literal["constant"] = "constant"
    value: bool | int | float | str
    type: Literal["decimal", "date"] | None = None


class Arithmetic(Node):
    """Division never truncates, and gives null for a zero divisor."""

    kind: Literal["arithmetic"] = "arithmetic"
    operator: Literal["+", "-", "*", "/"]
    left: Expression
    right: Expression


class Concat(Node):
    """Texts joined by spaces, skipping nulls: a person's first and last name."""

    kind: Literal["concat"] = "concat"
    parts: tuple[Field, ...] = pydantic.Field(min_length=2)


class Aggregate(Node):
    """An aggregate over the rows of the table at `root`, each taken once, whatever is joined."""

    kind: Literal["aggregate"] = "aggregate"
    function: Function
    root: Path = ()
    # None counts rows. Its fields must be to-one from the root.
    of: Expression | None = None
    where: Predicate | None = None


class Output(Node):
    """One of the plan's own measures, by name. For `having`."""

    kind: Literal["output"] = "output"
    name: Name


class Share(Node):
    """A measure as a fraction of its value over all groups, also those that `top` leaves out."""

    kind: Literal["share"] = "share"
    of: Expression
    # The whole is taken within each value of these dimensions.
    within: tuple[Name, ...] = ()


class Shift(Node):
    """A measure as it was earlier, even where the plan's own period does not reach back so far."""

    kind: Literal["shift"] = "shift"
    of: Expression
    # None means the grain of the plan's time dimension or, without one, the length of its period.
    unit: Unit | None = None
    count: Positive = 1


class Scalar(Node):
    """The one value of another plan, whose paths start at its own source: "the average price"."""

    kind: Literal["scalar"] = "scalar"
    plan: Plan


Expression = Annotated[
    Field | Constant | Arithmetic | Concat | Aggregate | Output | Share | Shift | Scalar,
    pydantic.Field(discriminator="kind"),
]


class Dates(Node):
    """Fixed days, with both ends included. A missing end is open."""

    kind: Literal["dates"] = "dates"
    first: date | None = None
    last: date | None = None


class Trailing(Node):
    """The last `count` units, ending with today: "last 7 days"."""

    kind: Literal["trailing"] = "trailing"
    count: Positive
    unit: Unit


class Calendar(Node):
    """`count` whole units, the last of them `offset` from the present one: "last month" is -1."""

    kind: Literal["calendar"] = "calendar"
    unit: Unit
    offset: int = 0
    count: Positive = 1
    # Ends with today: "year to date".
    to_date: bool = False
    # The month that years and quarters are counted from.
    year_start: Month = 1


Period = Annotated[Dates | Trailing | Calendar, pydantic.Field(discriminator="kind")]


class All(Node):
    kind: Literal["all"] = "all"
    of: tuple[Predicate, ...] = pydantic.Field(min_length=1)


class AnyOf(Node):
    kind: Literal["any"] = "any"
    of: tuple[Predicate, ...] = pydantic.Field(min_length=1)


class Not(Node):
    """Keeps every row that `of` would not, also those where it is unknown because of a null."""

    kind: Literal["not"] = "not"
    of: Predicate


class Compare(Node):
    kind: Literal["compare"] = "compare"
    left: Expression
    operator: Comparison
    right: Expression


class In(Node):
    kind: Literal["in"] = "in"
    of: Expression
    values: tuple[Constant, ...] = pydantic.Field(min_length=1)


class Like(Node):
    """Matches text literally, ignoring case: % and _ are no wildcards."""

    kind: Literal["like"] = "like"
    of: Expression
    text: str
    position: Literal["anywhere", "start", "end"] = "anywhere"


class IsNull(Node):
    kind: Literal["is_null"] = "is_null"
    of: Expression


class During(Node):
    """Periods stay relative here, and are resolved each time that the plan runs."""

    kind: Literal["period"] = "period"
    field: Field
    period: Period


class Exists(Node):
    """Some row at `path` passes `where`."""

    kind: Literal["exists"] = "exists"
    path: Path = pydantic.Field(min_length=1)
    where: Predicate | None = None


class Among(Node):
    """The value is in the first column of another plan, whose paths start at its own source."""

    kind: Literal["among"] = "among"
    of: Expression
    plan: Plan


Predicate = Annotated[
    All | AnyOf | Not | Compare | In | Among | Like | IsNull | During | Exists,
    pydantic.Field(discriminator="kind"),
]


class Dimension(Node):
    """Something to group by or, in a plan that lists rows, a column to show."""

    name: Name
    label: str = ""
    of: Expression
    grain: Grain | None = None
    # Makes years and quarters fiscal ones, named by the year in which they end: "FY2025-Q1".
    year_start: Month = 1
    # Groups a number into ranges of this width, each shown as its lower end.
    bin_width: Annotated[float, pydantic.Field(gt=0)] | None = None
    # Grouped by but not shown, so that two customers with one name stay apart.
    keys: tuple[Field, ...] = ()
    # Left out of the result, but still grouped by, and there for `order` and `top`.
    hidden: bool = False


class Measure(Node):
    """An aggregate, or arithmetic over aggregates."""

    name: Name
    label: str = ""
    of: Expression
    # Left out of the result, but there for `having`, `top` and `order`.
    hidden: bool = False


class Order(Node):
    """Sorts by a dimension or a measure. Nulls come last either way."""

    by: Name
    descending: bool = False


class Top(Node):
    """Keeps the first `count` groups of a ranking by a measure; `order` then sorts what is kept."""

    count: Positive
    by: Name
    descending: bool = True
    # Ranks within each value of these dimensions.
    per: tuple[Name, ...] = ()


class Step(Node):
    """An earlier result that a plan reads as a table, for an aggregate of aggregates."""

    name: Name
    plan: Plan


class Plan(Node):
    """The result has the dimensions, then the measures; or else the detail columns."""

    version: Literal[1] = 1
    steps: tuple[Step, ...] = ()
    # A table, or one of the steps.
    source: Name
    dimensions: tuple[Dimension, ...] = ()
    measures: tuple[Measure, ...] = ()
    # One row for each row of the source, instead of groups.
    details: tuple[Dimension, ...] = ()
    where: Predicate | None = None
    having: Predicate | None = None
    top: Top | None = None
    order: tuple[Order, ...] = ()
    limit: Positive | None = None
    # Also shows the groups that have nothing to measure, such as customers without orders.
    keep_empty: bool = False


for _node in Node.__subclasses__():
    _node.model_rebuild()
