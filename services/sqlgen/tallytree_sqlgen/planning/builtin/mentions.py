"""What a span of a request may mean."""

from dataclasses import dataclass, replace
from typing import Any, Self

from tallytree_sqlgen.catalog.model import Metric
from tallytree_sqlgen.plans.model import Function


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
    cost: float = 0.0

    def costing(self, extra: float) -> Self:
        return replace(self, cost=self.cost + extra)

    @property
    def place(self) -> tuple[str, str | None, str | None, str | None]:
        """Equal for two targets that point to the same thing."""
        return self.table, self.column, self.metric.name if self.metric else None, self.via

    def __str__(self) -> str:
        name = ".".join(filter(None, self.place[:3]))
        values = f" = {' or '.join(self.values)}" if self.values else ""
        return f"{name}{values}{f' through {self.via}' if self.via else ''}"


NOWHERE = Target("", ())

COLUMNS = ("amount", "time", "attribute")
# Kinds of mention that name a part of the schema. The others are "value", "number", "text",
# "period", "condition", "comma", "stop" and the language's kinds of keyword and passable word.
NOUNS = ("table", "metric", *COLUMNS)
# Kinds of word that join the items of a list.
LISTING = ("and", "comma")
# Kinds of word that may be passed over.
PASSABLE = ("verb", "guess", "vague", "member")


@dataclass(frozen=True, eq=False, slots=True)
class Mention:
    """One meaning of the tokens from `start` up to `end`."""

    start: int
    end: int
    text: str
    kind: str
    # A keyword's meaning, a number, a period or a condition.
    meaning: Any = None
    target: Target = NOWHERE
    # The doubt about the link itself, and about how it fits its neighbours.
    cost: float = 0.0
    misfit: float = 0.0
    plural: bool = False
    # Linked loosely, as by a synonym or in spite of a typo. Says what it was taken for.
    taken_for: str = ""

    # The rest is filled in by the passes.
    function: Function | None = None
    # An aggregate of that aggregate: the average in "average number of orders".
    outer: Function | None = None
    # Makes the measure a ratio.
    divisor: "Mention | None" = None
    # Asked for by "how many" or "how much", which a column of numbers answers by itself.
    is_tally: bool = False
    # The meaning of the word that groups by it.
    marker: str = ""
    grain: str | None = None
    # A table that is named to say whose columns are meant.
    is_owner: bool = False
    # A column that is said to be of such a table.
    is_owned: bool = False
    # "from" or "to", to choose between two links to one table.
    way: str = ""

    @property
    def is_noun(self) -> bool:
        return self.kind in NOUNS

    @property
    def is_measure(self) -> bool:
        return bool(self.function) or self.kind == "metric"

    @property
    def table(self) -> str:
        return self.target.table

    def same_as(self, other: "Mention") -> bool:
        return self.target.place == other.target.place


class Misfit(Exception):
    """One way of reading a request leads to no plan. A `hint` says why, for the user."""

    def __init__(self, hint: str = "", word: Mention | None = None, is_final: bool = False) -> None:
        super().__init__(hint)
        self.hint = hint
        # The word that found no role.
        self.word = word
        # The reading made sense and was refused, so a dearer one would only dodge the refusal.
        self.is_final = is_final
