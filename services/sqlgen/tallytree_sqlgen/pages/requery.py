"""Prepares a stored page's queries again, for today's data and the filters' values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.captions import (
    component_title,
    page_title,
    reading_of,
    with_notes,
)
from tallytree_sqlgen.pages.drafting import MAX_COMPONENTS
from tallytree_sqlgen.pages.filters.applying import Applied, apply_value
from tallytree_sqlgen.pages.filters.choosing import saved_dates
from tallytree_sqlgen.pages.filters.targets import Unfilterable
from tallytree_sqlgen.pages.filters.values import (
    DATE_RANGE,
    Unrestricted,
    Value,
    in_words,
    invalid_value,
    type_of,
)
from tallytree_sqlgen.pages.layout import filter_types, language_of
from tallytree_sqlgen.pages.model import Artifact, Page
from tallytree_sqlgen.plans.model import Dates, During, Period, Plan
from tallytree_sqlgen.plans.periods import DayRange, resolve
from tallytree_sqlgen.queries import Query, prepare

# By filter id. None leaves a filter as it was saved.
Values = Mapping[str, Value | None]
Mode = Literal["original", "rebuild", "generate_json"]


@dataclass(frozen=True)
class Wanted:
    artifact_id: str
    local_values: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Requery:
    artifact: Artifact
    query: Query
    title: str
    reading: str
    mode: Mode = "original"
    days: DayRange | None = None
    # The page-wide values that it has no field for.
    unapplied: tuple[str, ...] = ()
    changes: Mapping[str, Applied] = field(default_factory=dict)
    # For SQL: what the model must write into it, and the texts that would show that it had.
    conditions: tuple[tuple[str, list[str]], ...] = ()


def prepare_page(
    page: Page, wanted: Sequence[Wanted], values: Values, catalog: Catalog, now: datetime
) -> tuple[str, list[Requery]]:
    """The page's title and every query, so that a refusal never follows half a page."""
    artifacts = {artifact.artifact_id: artifact for artifact in page.artifacts}
    if len(wanted) > MAX_COMPONENTS:
        raise InvalidArgument("TOO_MANY_QUERIES", f"Ask for up to {MAX_COMPONENTS} at a time.")
    types = filter_types(page.page_json)
    _check_values(values, types)
    today = _Today(catalog, now, language_of(page.page_json))
    prepared, page_wide = [], []
    for one in wanted or [Wanted(artifact_id) for artifact_id in artifacts]:
        if one.artifact_id not in artifacts:
            raise NotFound(
                "ARTIFACT_NOT_FOUND",
                f"The page has no artifact {one.artifact_id[:40]!r}. Its dataSources list them.",
            )
        _check_values(one.local_values, types)
        requery = today.requery(artifacts[one.artifact_id], values, one.local_values)
        prepared.append(requery)
        page_wide += [c for key, c in requery.changes.items() if key not in one.local_values]
    if len(artifacts) == 1 and page.title == page.artifacts[0].component.title:
        return prepared[0].title, prepared
    return page_title(page.title, page_wide, today.catalog, today.language), prepared


def require_filter(filter_id: str, types: Mapping[str, str]) -> str:
    if filter_id not in types:
        raise InvalidArgument(
            "FILTER_NOT_FOUND",
            f"The page has no filter {filter_id[:40]!r}. It has: {', '.join(types) or 'none'}.",
        )
    return types[filter_id]


def cannot_filter(artifact: Artifact, why: str) -> FailedPrecondition:
    message = f"{_name(artifact)} can't take the filter. {why}"
    return FailedPrecondition("CANNOT_FILTER", message, artifact_id=artifact.artifact_id)


@contextmanager
def as_source_changed(artifact: Artifact) -> Iterator[None]:
    """For what passed when the page was stored, where the data must be what has changed."""
    try:
        yield
    except InvalidArgument as refusal:
        if refusal.reason == "INVALID_FILTER_VALUE":
            raise
        raise FailedPrecondition(
            "SOURCE_CHANGED",
            f"{_name(artifact)} no longer fits its data. {refusal.message} Ask for the page again.",
            artifact_id=artifact.artifact_id,
        ) from None


@dataclass(frozen=True)
class _Today:
    catalog: Catalog
    now: datetime
    language: str

    def requery(self, artifact: Artifact, page_values: Values, local_values: Values) -> Requery:
        merged = {key: value for key, value in {**page_values, **local_values}.items() if value}
        values = {key: value for key, value in merged.items() if key in artifact.filter_targets}
        unapplied = tuple(sorted(merged.keys() - values.keys()))
        if missed := [key for key in unapplied if key in local_values]:
            raise cannot_filter(artifact, f"Its rows have no field for {missed[0]!r}.")
        query = artifact.component.query
        with as_source_changed(artifact):
            if isinstance(query, str):
                requery = self._of_sql(artifact, query, values)
            else:
                requery = self._of_plan(artifact, query, values)
        if isinstance(dates := values.get(DATE_RANGE), Dates):
            requery = replace(requery, days=resolve(dates, self.now.date()))
        return replace(requery, unapplied=unapplied)

    def _of_sql(self, artifact: Artifact, sql: str, values: Mapping[str, Value]) -> Requery:
        component, targets = artifact.component, artifact.filter_targets
        conditions = tuple(
            in_words(value, targets[key].in_words(), targets[key].column_in(self.catalog))
            for key, value in sorted(values.items())
            if not isinstance(value, Unrestricted) or targets[key].column.lower() in sql.lower()
        )
        query = prepare(sql, self.catalog, self.now)
        reading = with_notes(component.reading, query.notes, self.language)
        return Requery(artifact, query, component.title, reading, conditions=conditions)

    def _of_plan(self, artifact: Artifact, saved: Plan, values: Mapping[str, Value]) -> Requery:
        plan, changes = saved, {}
        try:
            for key, value in sorted(values.items()):
                target = artifact.filter_targets[key]
                applied = apply_value(plan, target, value, self.catalog, self.now.date())
                if applied is None:
                    raise InvalidArgument("INVALID_PLAN", f"It can't reach {target.in_words()}.")
                plan, changes[key] = applied.plan, applied
        except Unfilterable as why:
            raise cannot_filter(artifact, f"{why} Ask for it again with the value.") from None
        try:
            query = prepare(plan, self.catalog, self.now)
        except InvalidArgument as refusal:
            prepare(saved, self.catalog, self.now)
            raise cannot_filter(artifact, refusal.message) from None
        period = None if DATE_RANGE in values else self._saved_period(artifact, saved)
        return Requery(
            artifact,
            query,
            component_title(
                artifact.component, saved, list(changes.values()), self.catalog, self.language
            ),
            reading_of(artifact, plan, query, self.catalog, self.now, self.language),
            mode="rebuild" if changes else "original",
            days=resolve(period, self.now.date()) if period else None,
            changes=changes,
        )

    def _saved_period(self, artifact: Artifact, plan: Plan) -> Period | None:
        target = artifact.filter_targets.get(DATE_RANGE)
        try:
            said = saved_dates(plan, target, self.catalog, self.now.date()) if target else ()
        except InvalidArgument:
            # The date has gone from the data, and the plan itself does without it.
            return None
        return said[0].period if len(said) == 1 and isinstance(said[0], During) else None


def _check_values(values: Values, types: Mapping[str, str]) -> None:
    for filter_id, value in sorted(values.items()):
        wanted = require_filter(filter_id, types)
        if value and not isinstance(value, Unrestricted) and type_of(value) != wanted:
            raise invalid_value(
                f"The filter {filter_id!r} takes a {wanted}, not a {type_of(value)}."
            )


def _name(artifact: Artifact) -> str:
    return f'"{artifact.component.title[:100] or artifact.component.component_id}"'
