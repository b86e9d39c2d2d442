"""What a reading asks for, with each mention in its role but not yet tied to tables."""

from dataclasses import dataclass, field
from decimal import Decimal

from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.plans.model import Comparison, Period

Bounds = tuple[tuple[Comparison, Decimal], ...]


@dataclass(frozen=True)
class Group:
    """A noun, a unit of time, or a time column cut by a unit."""

    position: int
    noun: Mention | None = None
    # A grain, or "auto".
    grain: str | None = None

    @classmethod
    def of(cls, noun: Mention) -> "Group":
        if noun.kind == "grain":
            return cls(noun.start, grain=noun.meaning)
        return cls(noun.start, noun, "day" if noun.kind == "time" else None)


@dataclass(frozen=True)
class ValueFilter:
    value: Mention
    negated: bool = False
    # The meaning of the preposition before it.
    preposition: str = "plain"


@dataclass(frozen=True)
class PeriodFilter:
    position: int
    periods: tuple[Period, ...]
    time: Mention | None = None
    negated: bool = False


@dataclass(frozen=True)
class NumberFilter:
    noun: Mention
    bounds: Bounds


@dataclass(frozen=True)
class EmptyFilter:
    noun: Mention


Filter = ValueFilter | PeriodFilter | NumberFilter | EmptyFilter


@dataclass(frozen=True)
class Ranking:
    descending: bool
    # None sorts without cutting.
    count: int | None = None
    # What is ranked. Other groups are ranked within.
    subject: Group | None = None
    by: Mention | None = None


@dataclass(frozen=True)
class Sorting:
    by: Mention | None
    descending: bool | None
    # "Alphabetically" and "newest first" are about the groups, not their numbers.
    by_label: bool = False


@dataclass
class Intent:
    measures: list[Mention] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    details: list[Mention] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    # Conditions on the measure that is their noun.
    having: list[NumberFilter] = field(default_factory=list)
    # Tables that are named only to say where other things are: "revenue from customers in Peru".
    context: list[Mention] = field(default_factory=list)
    ranking: Ranking | None = None
    sorting: Sorting | None = None
    chart: str | None = None
    wants_list: bool = False
    wants_distinct: bool = False
    # A word such as "only" says that it changes the last page.
    refines: bool = False
    # A follow-up's groups go beside the page's own, instead of replacing them.
    adds_groups: bool = False
    cost: float = 0.0


def position_of(test: Filter) -> int:
    match test:
        case PeriodFilter():
            return test.position
        case ValueFilter():
            return test.value.start
        case _:
            return test.noun.start
