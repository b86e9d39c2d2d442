"""What a span of a request may mean, and what each kind of doubt costs."""

from dataclasses import dataclass, replace
from typing import Any, Self

from tallytree_sqlgen.catalog.model import Metric
from tallytree_sqlgen.plans.model import Function


class Cost:
    """A plan's doubts add up. The best plan is taken only if it leads the next by `LEAD`."""

    LEAD = 0.45

    SPAN = 0.6  # For each span, so that one long match beats two short ones.
    STEM = 0.3
    NAME_END = 0.5  # "country" for billing_country.
    NAME_PART = 0.9  # "billing" for billing_country.
    SYNONYM = 0.7
    TYPO = 1.0
    RARE_VALUE = 0.2  # A name, against a category.
    SHADOWED = 0.6  # A column called "month", against the word.

    HOP = 1.0
    HOP_TO_MANY = 1.6
    # A name that two tables hold is ambiguous, however far apart they are.
    HOP_TO_VALUE = 0.05
    WRONG_WAY = 0.6  # "from X", in a column that is no origin.
    UNMARKED_GROUP = 1.0


@dataclass(frozen=True)
class Target:
    """Something in the catalog: a table's rows, a column, a metric, or values of a column."""

    table: str
    # How to call it in a title.
    words: tuple[str, ...]
    column: str | None = None
    metric: Metric | None = None
    values: tuple[str, ...] = ()
    # The relationship that must lead here, for a role such as "manager".
    via: str | None = None
    is_key: bool = False
    cost: float = 0.0

    def costing(self, extra: float) -> Self:
        return replace(self, cost=self.cost + extra)

    def same_as(self, other: "Target") -> bool:
        return (self.table, self.column, self.metric) == (other.table, other.column, other.metric)


# Kinds of mention that name a part of the schema. The others are "value", "number", "period" and
# the language's kinds of keyword.
NOUNS = ("table", "metric", "amount", "time", "attribute")


@dataclass(frozen=True)
class Mention:
    """One meaning of the tokens from `start` up to `end`."""

    start: int
    end: int
    text: str
    kind: str
    # A keyword's meaning, a number or a period.
    meaning: Any = None
    targets: tuple[Target, ...] = ()
    cost: float = 0.0
    plural: bool = False
    # Linked by a synonym or in spite of a typo. Says what it was taken for.
    taken_for: str = ""
    # The aggregate that the request applies to it.
    function: Function | None = None

    @property
    def is_noun(self) -> bool:
        return self.kind in NOUNS

    def narrowed(self, targets: list[Target]) -> Self:
        return replace(self, targets=tuple(targets))


TWO_STEPS = "That takes one aggregate of another, which needs a language model."


class Misfit(Exception):
    """One way of reading a request leads to no plan. A `hint` says why, for the user."""

    def __init__(self, hint: str = "") -> None:
        super().__init__(hint)
        self.hint = hint
