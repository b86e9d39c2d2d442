"""Prepares a stored page's queries again, for today's data and the filters' values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.date_filter import DATE_RANGE, with_dates
from tallytree_sqlgen.pages.drafting import MAX_COMPONENTS
from tallytree_sqlgen.pages.layout import filter_ids
from tallytree_sqlgen.pages.model import Artifact, Page
from tallytree_sqlgen.plans.model import Dates, Plan
from tallytree_sqlgen.queries import Query, prepare

# By filter id. None leaves a filter as it was saved.
Values = Mapping[str, Dates | None]


@dataclass(frozen=True)
class Wanted:
    artifact_id: str
    local_values: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Requery:
    artifact: Artifact
    query: Query
    rebuilt: bool


def prepare_page(
    page: Page, wanted: Sequence[Wanted], values: Values, catalog: Catalog, now: datetime
) -> list[Requery]:
    """All of them before any runs, so that a refusal never follows half a page."""
    artifacts = {artifact.artifact_id: artifact for artifact in page.artifacts}
    if len(wanted) > MAX_COMPONENTS:
        raise InvalidArgument("TOO_MANY_QUERIES", f"Ask for up to {MAX_COMPONENTS} at a time.")
    known = filter_ids(page.page_json)
    prepared = []
    for one in wanted or [Wanted(artifact_id) for artifact_id in artifacts]:
        if one.artifact_id not in artifacts:
            raise NotFound(
                "ARTIFACT_NOT_FOUND",
                f"The page has no artifact {one.artifact_id[:40]!r}. Its dataSources list them.",
            )
        merged = {**values, **one.local_values}
        if unknown := sorted(merged.keys() - known):
            raise InvalidArgument(
                "FILTER_NOT_FOUND",
                f"The page has no filter {unknown[0][:40]!r}. "
                f"It has: {', '.join(sorted(known)) or 'none'}.",
            )
        prepared.append(_requery(artifacts[one.artifact_id], merged.get(DATE_RANGE), catalog, now))
    return prepared


def _requery(artifact: Artifact, dates: Dates | None, catalog: Catalog, now: datetime) -> Requery:
    asked = _filtered(artifact, dates) if dates else artifact.component.query
    try:
        return Requery(artifact, prepare(asked, catalog, now), rebuilt=dates is not None)
    except InvalidArgument as refusal:
        if dates:
            _requery(artifact, None, catalog, now)
            raise _cannot_filter(artifact, refusal.message) from None
        # It passed when it was stored, so the data is what has changed.
        raise FailedPrecondition(
            "SOURCE_CHANGED",
            f"{_name(artifact)} no longer fits its data. {refusal.message} Ask for the page again.",
            artifact_id=artifact.artifact_id,
        ) from None


def _filtered(artifact: Artifact, dates: Dates) -> Plan:
    plan = artifact.component.query
    if isinstance(plan, str):
        raise _cannot_filter(artifact, "It is written as SQL. Ask for it again with the dates.")
    if DATE_RANGE not in artifact.filter_fields:
        raise _cannot_filter(artifact, "Its rows have no date. Query it without the filter.")
    changed = with_dates(plan, artifact.filter_fields[DATE_RANGE], dates)
    if changed is None:
        raise _cannot_filter(artifact, "It uses several periods. Ask for it again with the dates.")
    return changed


def _cannot_filter(artifact: Artifact, why: str) -> FailedPrecondition:
    message = f"{_name(artifact)} can't take a date range. {why}"
    return FailedPrecondition("CANNOT_FILTER", message, artifact_id=artifact.artifact_id)


def _name(artifact: Artifact) -> str:
    return f'"{artifact.component.title[:100] or artifact.component.component_id}"'
