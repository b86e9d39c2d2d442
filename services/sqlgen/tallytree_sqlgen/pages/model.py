"""A stored page, and the immutable record of each of its queries, and one as it is to run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tallytree_sqlgen.pages.filters.targets import Target
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.plans.periods import DayRange
from tallytree_sqlgen.queries import Query


@dataclass(frozen=True)
class Artifact:
    artifact_id: str
    component: Component
    shown_sql: str
    parameters: Mapping[str, object]
    # What each of the page's filters that reach this query acts on, by filter id.
    filter_targets: Mapping[str, Target]
    request_text: str
    catalog_fingerprint: str


@dataclass(frozen=True)
class Sharing:
    """Who may see a page besides its owner, within the owner's tenant."""

    everyone: bool = False
    users: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    page_id: str
    source_id: str
    title: str
    page_json: str
    created_at: int
    # Left out of lists.
    artifacts: tuple[Artifact, ...] = ()
    # Set once it is stored.
    owner: str = ""
    # Filled in only for its owner.
    sharing: Sharing = field(default_factory=Sharing)
    # How many components a viewer's rights rule out.
    omitted_components: int = 0


@dataclass(frozen=True)
class Requery:
    artifact: Artifact
    query: Query
    title: str
    reading: str
    mode: Literal["original", "rebuild", "generate_json"] = "original"
    days: DayRange | None = None
    # The page-wide values that it has no field for.
    unapplied: tuple[str, ...] = ()
    # By filter id: how a title names the condition that it replaced, and the new one.
    swaps: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # For SQL: what the model must write into it, and the texts that would show that it had.
    conditions: tuple[tuple[str, list[str]], ...] = ()
