"""Finds the theme that a request names, and what the page is to be about."""

import re
from dataclasses import dataclass, replace
from datetime import date

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.naming import singular_words
from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.drafts import Draft, Part
from tallytree_sqlgen.planning.fields import is_timeline
from tallytree_sqlgen.planning.filters import without_comparison
from tallytree_sqlgen.planning.outcomes import Refusal
from tallytree_sqlgen.planning.page_words import any_of, essence, outside_quotes, pattern
from tallytree_sqlgen.planning.themes.binding import Binder
from tallytree_sqlgen.planning.themes.library import Library, Theme
from tallytree_sqlgen.planning.themes.measures import main_subject
from tallytree_sqlgen.planning.themes.timing import in_the_later_period
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import period_tests

_SHORT_SUBJECT = 2


@dataclass(frozen=True)
class Route:
    name: str
    theme: Theme
    # The request without the theme's word.
    rest: str


def route(text: str, library: Library, catalog: Catalog) -> Route | None:
    """The longest word wins, so "regional overview" is no plain overview."""
    found = [
        (name, match)
        for name, theme in library.themes.items()
        for match in outside_quotes(_words(theme.words), text)
        if not is_in_the_data(match[0], catalog)
    ]
    if not found:
        return None
    # "Regional sales overview" is regional: an overview is what any theme may be called.
    name, _ = max(found, key=lambda entry: (entry[0] != "overview", len(entry[1][0])))
    spans = [match.span() for other, match in found if other in (name, "overview")]
    marked = "".join(
        "\0" if any(a <= n < b for a, b in spans) else letter for n, letter in enumerate(text)
    )
    around = (
        r"(?:<article> )?(?:<theme_filler> )*\0[\0 ]*(?:<theme_filler> ?)*(?:<theme_link>(?= ))?"
    )
    rest = essence(pattern(around).sub(_keep_preposition, marked))
    rest = pattern(r"^(?:<article>(?: |$))?(?:<everything>(?= <preposition>|$))?").sub("", rest)
    return Route(name, library.themes[name], rest.strip())


def themed_drafts(found: Route, text: str, asker: Asker) -> list[Draft]:
    """None if the request is a plain question after all. Raises Declined for an unknown subject."""
    subjects = _subjects(found.rest, asker)
    is_plain = not subjects or any(
        part.plan.dimensions or part.plan.having or part.plan.steps for part in subjects
    )
    if is_plain and asker.readings(text):
        return []
    if any(slot.compare for slot in found.theme.components):
        subjects = [_left_to_the_theme(part, asker.request.now.date()) for part in subjects]
    if not subjects or not all(_can_be_themed(part.plan) for part in subjects):
        if readings := asker.readings(found.rest):
            return [Draft((part,), label=part.label, is_exact=False) for part in readings]
        if isinstance(asker.verdict(found.rest).outcome, Refusal):
            raise asker.declined(found.rest)
        # "Churn overview" asks for data that is not there. A longer sentence is more likely talk.
        if len(found.rest.split()) > _SHORT_SUBJECT:
            return []
        raise asker.declined(f"total {found.rest}")
    return [Binder(found.name, found.theme, part, asker).draft() for part in subjects]


def _left_to_the_theme(part: Part, today: date) -> Part:
    """A theme that compares brings in the period before by itself."""
    plan = not _can_be_themed(part.plan) and in_the_later_period(part.plan, today)
    return replace(part, query=plan) if plan else part


def _can_be_themed(plan: m.Plan) -> bool:
    """A theme's totals would add up the two sides of "this year vs last year"."""
    is_compared = len(period_tests(plan)) > 1 and any(map(is_timeline, plan.dimensions))
    return not (plan.having or plan.steps or is_compared)


def _subjects(rest: str, asker: Asker) -> list[Part]:
    main = Part(main_subject(asker.catalog))
    if not rest:
        return [main]
    bare = pattern("^for ").sub("", rest)
    named: list[tuple[str, Part | None]] = [(bare, None), (f"number of {bare}", None)]
    filtered = [(rest, main), (f"only {bare}", main)]
    is_filter = pattern("<preposition>|<grouping>|<cadence>$").match(rest)
    for text, refining in [*filtered[:1], *named, *filtered] if is_filter else [*named, *filtered]:
        if _measures(readings := asker.readings(text, refining)):
            return [replace(part, query=without_comparison(part.plan)) for part in readings]
    return []


def _measures(readings: list[Part]) -> bool:
    return bool(readings) and all(part.plan.measures for part in readings)


def _keep_preposition(removed: re.Match[str]) -> str:
    """ "Overview for March" is filtered, where "overview of sales" only names its subject."""
    return " for" if removed[0].lower().endswith(" for") else " "


def _words(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(any_of(words), re.IGNORECASE)


def is_in_the_data(word: str, catalog: Catalog) -> bool:
    """With a column called "ranking", that word asks for no theme."""
    wanted = singular_words(word)
    if len(wanted) != 1:
        return False
    return any(
        singular_words(table.name) == wanted
        or any(
            wanted[0] in singular_words(column.name)
            or (column.role == "category" and word.capitalize() in column.values)
            for column in table.columns
        )
        for table in catalog.tables
    )
