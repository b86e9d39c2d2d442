"""Titles and readings that stay true when a filter, or the day, has changed a query."""

from collections.abc import Iterable
from datetime import datetime

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.filters.applying import Applied
from tallytree_sqlgen.pages.model import Artifact
from tallytree_sqlgen.planning.localising import local_remarks
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.planning.reading import describe
from tallytree_sqlgen.planning.titles import scope_of, title_for
from tallytree_sqlgen.planning.unfinished import ComparedPeriods
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans.model import Plan
from tallytree_sqlgen.plans.paths import conjuncts
from tallytree_sqlgen.queries import Query


def needs_new_title(
    component: Component, saved: Plan, changes: Iterable[Applied], catalog: Catalog, language: str
) -> bool:
    """Whether the saved title may name a condition that has been replaced."""
    if not component.title or not any(change.before for change in changes):
        return False
    return component.title != title_for(saved.model_copy(update={"where": None}), catalog, language)


def swap_of(change: Applied, catalog: Catalog, language: str) -> tuple[str, str]:
    say = wording(language)
    old, new = (
        say.listed(scope_of(tests, change.plan, catalog, say), "comma")
        for tests in (change.before, conjuncts(change.after))
    )
    return old, new


def page_title(title: str, swaps: Iterable[tuple[str, str]]) -> str:
    for old, new in dict(swaps).items():
        head, found, tail = title.rpartition(old) if old else ("", "", "")
        if found:
            title = (head + new + tail) if new else (head.rstrip(",， ") + tail or title)
    return title


def reading_of(
    artifact: Artifact, plan: Plan, query: Query, catalog: Catalog, now: datetime, language: str
) -> str:
    if query.shown_sql == artifact.shown_sql:
        comparison = ComparedPeriods.of(plan, catalog, now.date())
        return comparison.owned_up_to(artifact.component.reading, wording(language))
    return plan_reading(plan, query, catalog, now, language)


def plan_reading(plan: Plan, query: Query, catalog: Catalog, now: datetime, language: str) -> str:
    return with_notes(describe(plan, catalog, now, language), query.notes, language)


def with_notes(reading: str, notes: Iterable[str], language: str) -> str:
    """Adds those that it lacks: a query may come from an edit, which no planner has described."""
    for note in notes:
        local = local_remarks(note, language)
        if note not in reading and local not in reading:
            reading = f"{reading} {local}".strip()
    return reading
