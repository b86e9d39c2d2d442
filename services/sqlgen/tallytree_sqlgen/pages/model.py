"""A stored page, and the immutable record of each of its queries."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tallytree_sqlgen.pages.filters.targets import Target
from tallytree_sqlgen.planning.outcomes import Component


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
