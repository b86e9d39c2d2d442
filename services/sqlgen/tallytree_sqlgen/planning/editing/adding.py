"""Follow-ups that put a component on a page: "add revenue by country"."""

from dataclasses import replace

from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.drafts import Draft, Part
from tallytree_sqlgen.planning.editing.page import Page
from tallytree_sqlgen.planning.fields import fields_of, is_earlier_value
from tallytree_sqlgen.planning.filters import (
    carry,
    filters_of,
    is_period,
    periods_of,
    with_comparison,
    with_filters,
)
from tallytree_sqlgen.planning.finishing import shared_scope
from tallytree_sqlgen.planning.labels import relabelled
from tallytree_sqlgen.planning.measuring import names_no_measure, with_measure_of
from tallytree_sqlgen.planning.page_words import chart_named, pattern
from tallytree_sqlgen.planning.splitting import Splitter
from tallytree_sqlgen.planning.themes.library import Library
from tallytree_sqlgen.planning.themes.routing import route, themed_drafts
from tallytree_sqlgen.planning.titles import scope_of, title_for
from tallytree_sqlgen.plans.model import Plan

_WRAPPER = (
    r"(?:<new_row> |the )?(?:(?P<chart><charts>) ?)?(?:<component> )?(?:of|for|with|showing) "
    r"(?P<rest>.+)"
)
_STATISTIC = "<grouping>|<ranking>|<trend>|<cadence>|<total>|<share>|<charts>|<component>"


def addition(text: str, page: Page, asker: Asker, library: Library) -> list[Draft]:
    """None if the words ask for no statistic, as "add a customer" does not."""
    found = pattern(r"<add> (?P<what>.+)").fullmatch(text)
    if found is None:
        return []
    what, chart = found["what"], None
    is_statistic = bool(pattern(_STATISTIC).search(what))
    if not is_statistic and pattern(r"<new_row> |[0-9]|.* (?:to|into) ").match(what):
        return []
    if wrapped := pattern(_WRAPPER).fullmatch(what):
        what, chart = wrapped["rest"], chart_named(wrapped["chart"] or "")
    lender = next((p.query for p in page.parts if isinstance(p.query, Plan)), None)
    theme = route(what, library, asker.catalog)
    if theme and not names_no_measure(what) and (themed := themed_drafts(theme, what, asker)):
        return [_added(draft.parts, draft.label, page, asker) for draft in themed]
    splitter = Splitter(what, asker)
    if splitter.lists_charts() and (several := splitter.drafts()):
        return [_added(draft.parts, draft.label, page, asker) for draft in several]
    if lender and lender.measures and names_no_measure(what):
        readings = with_measure_of(lender, what, asker)
    else:
        readings = asker.readings(what)
    if not readings and is_statistic:
        raise asker.declined(what)
    return [_added((replace(p, chart=chart or p.chart),), p.label, page, asker) for p in readings]


def _added(parts: tuple[Part, ...], label: str, page: Page, asker: Asker) -> Draft:
    notes: list[str] = []
    fitted = [_like_the_others(part, page, asker, notes) for part in parts]
    figures = [part for part in fitted if part.chart == "kpi"]
    charts = [part for part in fitted if part.chart != "kpi"]
    # Figures join the row of figures at the top, if there is one.
    first_chart = next((n for n, part in enumerate(page.parts) if part.chart != "kpi"), 0)
    row = first_chart or len(page.parts)
    return page.edited([*page.parts[:row], *figures, *page.parts[row:], *charts], label, notes)


def _like_the_others(part: Part, page: Page, asker: Asker, notes: list[str]) -> Part:
    """Under the page's filters, unless it has its own on the same thing."""
    plans, say, catalog = [page.parts[n].plan for n in page.planned], asker.say, asker.catalog
    if not plans:
        return part
    plan, origin, shared = part.plan, plans[0], shared_scope(plans, catalog, say)
    own, tests = filters_of(plan), []
    for test in filters_of(origin):
        is_replaced = is_period(test, origin, catalog) and periods_of(plan, catalog)
        if is_replaced or not set(scope_of([test], origin, catalog, say)) <= set(shared):
            continue
        carried = carry(test, origin, plan, catalog)
        if carried is None:
            title = title_for(relabelled(plan, catalog, say.language), catalog, say.language)
            notes.append(say("notes.unfiltered", part=title))
        elif fields_of(carried) not in map(fields_of, own):
            tests.append(carried)
    plan = with_filters(plan, [*tests, *own])
    figures = (other for other in plans if not other.dimensions)
    if part.chart == "kpi" and any(is_earlier_value(x, p) for p in figures for x in p.measures):
        plan = with_comparison(plan)
    return replace(part, query=plan)
