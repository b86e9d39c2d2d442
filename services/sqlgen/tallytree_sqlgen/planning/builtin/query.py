"""What a reading asks for: each mention in its role, but with no joins chosen yet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.plans.model import Comparison, Period

Position = Literal["anywhere", "start", "end"]
ShownAs = Literal["growth", "difference", "pair"]


@dataclass(frozen=True)
class Values:
    noun: Mention
    values: tuple[bool | int | str, ...]
    # The word between the values, if there are several: "and", "or", "versus" or "both".
    joint: str = ""


@dataclass(frozen=True)
class Bounds:
    """Compares with numbers, with another column, or with an aggregate such as the average."""

    noun: Mention
    bounds: tuple[tuple[Comparison, Decimal | Mention], ...]
    # Where the noun is an aggregate, what it is taken for: the customers who have over 5 orders.
    subject: Mention | None = None
    # The rows that an aggregate on the other side is taken over.
    among: tuple["Condition", ...] = ()


@dataclass(frozen=True)
class Contains:
    noun: Mention
    texts: tuple[str, ...]
    position: Position


@dataclass(frozen=True)
class Blank:
    noun: Mention


@dataclass(frozen=True)
class Within:
    # A time column, a year, a table whose usual date is meant, or a period that stands alone.
    noun: Mention
    periods: tuple[Period, ...]
    joint: str = ""


@dataclass(frozen=True)
class Related:
    """There is a row in the noun's table that passes these conditions."""

    noun: Mention
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True)
class Combined:
    """With "both", each part may be met by a different related row."""

    how: Literal["not", "or", "both"]
    parts: tuple["Condition", ...]

    @property
    def noun(self) -> Mention:
        return self.parts[0].noun


Condition = Values | Bounds | Contains | Blank | Within | Related | Combined


def leaves(condition: Condition) -> Iterator[Condition]:
    if not isinstance(condition, Combined):
        yield condition
    for part in condition.parts if isinstance(condition, Combined | Related) else ():
        yield from leaves(part)


@dataclass(frozen=True)
class Ranking:
    descending: bool
    # None sorts without cutting.
    count: int | None
    # None ranks by the request's first measure.
    by: Mention | None
    # What is ranked. Other groups are ranked within.
    subject: Mention | None = None
    # "Top 5 by revenue" shows the revenue; "which has the most revenue" only names it.
    shows_measure: bool = True


@dataclass(frozen=True)
class Sorting:
    # A noun, an axis, a unit of time or a bare aggregate.
    by: Mention | None
    descending: bool | None
    # "Alphabetically" and "newest first" are about the groups, not their numbers.
    by_label: bool = False


@dataclass(frozen=True)
class Change:
    """A measure against itself, one `unit` earlier."""

    unit: str | None
    shown_as: ShownAs
    # The measure itself is shown too.
    keeps_figure: bool = False
    # Words such as "growth", whose places say which measures are meant.
    words: tuple[Mention, ...] = ()


@dataclass
class Query:
    measures: list[Mention] = field(default_factory=list)
    # What is grouped by or, where nothing is measured, listed.
    columns: list[Mention] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    # Tables that are named only to say which rows are meant: "revenue from customers in Peru".
    context: list[Mention] = field(default_factory=list)
    ranking: Ranking | None = None
    sortings: list[Sorting] = field(default_factory=list)
    # The words for a share.
    shares: list[Mention] = field(default_factory=list)
    # Where the verb stands in "what share of orders are online", and the conditions after it.
    share_verb: int | None = None
    claimed: list[Condition] = field(default_factory=list)
    change: Change | None = None
    chart: str | None = None
    # Kinds of keyword that were seen and tell how the rest is meant, with their meanings.
    cues: set[str] = field(default_factory=set)
    # What a follow-up takes off the page: conditions, columns and settings.
    dropped: list[Mention] = field(default_factory=list)
    way: str = ""
    # Words that changed nothing, though they are no plain filler.
    passed_over: list[Mention] = field(default_factory=list)
    # What was taken for granted, for the reading.
    notes: list[str] = field(default_factory=list)
    cost: float = 0.0
    # It holds something that the user did not say, so it may only be offered.
    is_guess: bool = False

    @property
    def share(self) -> Mention | None:
        return self.shares[0] if self.shares else None
