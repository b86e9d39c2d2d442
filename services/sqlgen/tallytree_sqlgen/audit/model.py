"""One query that a user ran, or tried to."""

from dataclasses import dataclass
from typing import Literal

Route = Literal["preview", "build", "page", "filter_options"]
Outcome = Literal["succeeded", "refused", "failed", "cancelled"]


@dataclass(frozen=True)
class Entry:
    tenant: str
    subject: str
    started_at: int
    entry_id: str
    source_id: str
    source_name: str
    route: Route
    page_id: str
    query_text: str
    restricted: bool
    outcome: Outcome
    reason: str
    row_count: int
    duration_micros: int
    request_id: str


@dataclass(frozen=True)
class Search:
    """An empty field keeps every entry."""

    user: str = ""
    source: str = ""
    outcome: str = ""
    since: int | None = None
    until: int | None = None
