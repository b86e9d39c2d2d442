"""Prepares a stored page's queries again, for today's data and the filters' values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.captions import (
    needs_new_title,
    page_title,
    reading_of,
    swap_of,
    with_notes,
)
from tallytree_sqlgen.pages.drafting import MAX_COMPONENTS
from tallytree_sqlgen.pages.filters.applying import apply_value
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
from tallytree_sqlgen.pages.model import Artifact, Page, Requery
from tallytree_sqlgen.pages.patterns import Filtered, Patterns
from tallytree_sqlgen.planning.titles import title_for
from tallytree_sqlgen.plans.model import Dates, During, Period, Plan
from tallytree_sqlgen.plans.periods import resolve
from tallytree_sqlgen.queries import prepare

# By filter id. None leaves a filter as it was saved.
Values = Mapping[str, Value | None]


@dataclass(frozen=True)
class Wanted:
    artifact_id: str
    local_values: Values = field(default_factory=dict)


class NoPattern(Exception):
    """A query has not been prepared for such values before."""


def prepare_page(
    page: Page,
    wanted: Sequence[Wanted],
    values: Values,
    catalog: Catalog,
    now: datetime,
    *,
    only_by_pattern: bool = False,
) -> tuple[str, list[Requery]]:
    """The page's title and every query, so that a refusal never follows half a page.

    With `only_by_pattern` it is brief, or else raises NoPattern.
    """
    artifacts = {artifact.artifact_id: artifact for artifact in page.artifacts}
    if len(wanted) > MAX_COMPONENTS:
        raise InvalidArgument("TOO_MANY_QUERIES", f"Ask for up to {MAX_COMPONENTS} at a time.")
    types = filter_types(page.page_json)
    _check_values(values, types)
    language = language_of(page.page_json)
    today = _Today(catalog, now, language, Patterns(catalog, now, language), only_by_pattern)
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
        page_wide += [swap for key, swap in requery.swaps.items() if key not in one.local_values]
    if len(artifacts) == 1 and page.title == page.artifacts[0].component.title:
        return prepared[0].title, prepared
    return page_title(page.title, page_wide), prepared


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
    patterns: Patterns
    only_by_pattern: bool

    def requery(self, artifact: Artifact, page_values: Values, local_values: Values) -> Requery:
        merged = {key: value for key, value in {**page_values, **local_values}.items() if value}
        values = {key: value for key, value in merged.items() if key in artifact.filter_targets}
        unapplied = tuple(sorted(merged.keys() - values.keys()))
        if missed := [key for key in unapplied if key in local_values]:
            raise cannot_filter(artifact, f"Its rows have no field for {missed[0]!r}.")
        requery = self.patterns.find(artifact, values) or self._afresh(artifact, values)
        return requery if unapplied == requery.unapplied else replace(requery, unapplied=unapplied)

    def _afresh(self, artifact: Artifact, values: Mapping[str, Value]) -> Requery:
        if self.only_by_pattern:
            raise NoPattern
        query, dates = artifact.component.query, values.get(DATE_RANGE)
        with as_source_changed(artifact):
            if isinstance(query, str):
                requery = self._of_sql(artifact, query, values)
            else:
                requery = self.patterns.learn(
                    artifact, values, partial(self._of_plan, artifact, query)
                )
        if isinstance(dates, Dates):
            return replace(requery, days=resolve(dates, self.now.date()))
        return requery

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

    def _of_plan(self, artifact: Artifact, saved: Plan, values: Mapping[str, Value]) -> Filtered:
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
        component, catalog, language = artifact.component, self.catalog, self.language
        is_retitled = needs_new_title(component, saved, changes.values(), catalog, language)
        period = None if DATE_RANGE in values else self._saved_period(artifact, saved)
        requery = Requery(
            artifact,
            query,
            title_for(plan, catalog, language) if is_retitled else component.title,
            reading_of(artifact, plan, query, catalog, self.now, language),
            mode="rebuild" if changes else "original",
            days=resolve(period, self.now.date()) if period else None,
            swaps={key: swap_of(c, catalog, language) for key, c in changes.items() if c.before},
        )
        return Filtered(plan, requery, is_retitled)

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
