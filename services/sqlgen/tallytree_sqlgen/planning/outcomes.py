"""What a planner is given, and what it can answer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.plans.model import Plan

CHARTS = ("kpi", "table", "bar", "line", "area", "pie", "scatter", "histogram", "heatmap")


@dataclass(frozen=True)
class Component:
    component_id: str
    title: str
    chart: str
    # A plan or, for what no plan can say, SQL.
    query: Plan | str
    reading: str = ""


@dataclass(frozen=True)
class Proposal:
    title: str
    components: tuple[Component, ...]
    planner: str
    language: str = "en"
    used_memory_ids: tuple[str, ...] = ()
    # The template that it follows. Empty for a free page.
    theme: str = ""


@dataclass(frozen=True)
class Choice:
    label: str
    proposal: Proposal


@dataclass(frozen=True)
class Clarification:
    question: str
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Refusal:
    reason: str
    message: str
    unknown_words: tuple[str, ...] = ()


def refuse_to_write() -> Refusal:
    return Refusal("READ_ONLY", "I only read your data, and never change it. Nothing was changed.")


@dataclass(frozen=True)
class NotAboutData:
    pass


Outcome = Proposal | Clarification | Refusal | NotAboutData


def is_read_only(outcome: Outcome) -> bool:
    return isinstance(outcome, Refusal) and outcome.reason == "READ_ONLY"


@dataclass(frozen=True)
class Fact:
    memory_id: str
    text: str


@dataclass(frozen=True)
class Example:
    """A request, and the page that its user confirmed for it."""

    memory_id: str
    text: str
    proposal: Proposal


@dataclass(frozen=True)
class Request:
    text: str
    catalog: Catalog
    now: datetime
    # The components of the branch's last page, which a follow-up refines.
    previous: tuple[Component, ...] = ()
    facts: tuple[Fact, ...] = ()
    # The user's language, for titles and replies.
    language: str = "en"
    previous_title: str = ""
    # `text` was rendered from another language, so the planner asks for more certainty.
    is_translated: bool = False
    examples: tuple[Example, ...] = ()
    # Where `text` is a translation: gives the user's own words for phrases of it.
    own_words: Callable[[Iterable[str]], tuple[str, ...]] = field(default=tuple, compare=False)


@dataclass(frozen=True)
class Extraction:
    """What was picked out of a request."""

    times: tuple[str, ...]
    places: tuple[str, ...]
    theme: str
    measures: tuple[str, ...]
    components: tuple[str, ...]


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    notes: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    language: str = "en"
    extraction: Extraction | None = None
    explanation: tuple[str, ...] = ()
