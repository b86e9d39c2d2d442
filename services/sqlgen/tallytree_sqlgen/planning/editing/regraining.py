"""Keeps a page's trend readable when a follow-up changes its period."""

from dataclasses import replace
from datetime import date

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.drafts import Draft, Part
from tallytree_sqlgen.planning.editing.page import Page
from tallytree_sqlgen.planning.fields import is_timeline
from tallytree_sqlgen.planning.themes.timing import period_of, timeline_of
from tallytree_sqlgen.plans.model import Plan


def regrained(draft: Draft, page: Page, catalog: Catalog, today: date) -> Draft:
    """Months suit a year, but leave one point of "last month"."""
    # A page with no key figures is no overview, so its grain was asked for.
    if not any(part.chart == "kpi" for part in page.parts):
        return draft
    before = {part.component_id: part.query for part in page.parts}
    parts = (_refit(part, before.get(part.component_id), catalog, today) for part in draft.parts)
    return replace(draft, parts=tuple(parts))


def _refit(part: Part, old: Plan | str | None, catalog: Catalog, today: date) -> Part:
    plan = part.query
    if not isinstance(plan, Plan) or not isinstance(old, Plan) or plan.top or plan.order:
        return part
    times = list(filter(is_timeline, plan.dimensions))
    if len(times) != 1 or times[0].grain not in (d.grain for d in old.dimensions):
        return part
    timeline, time = timeline_of(old, catalog), times[0]
    if timeline is None or time.grain != timeline.grain(period_of(old), today):
        return part
    grain = timeline.grain(period_of(plan), today)
    if grain == time.grain:
        return part
    fitted = time.model_copy(update={"name": grain, "label": "", "grain": grain})
    dimensions = tuple(fitted if d == time else d for d in plan.dimensions)
    return replace(part.changed(dimensions=dimensions), title="")
