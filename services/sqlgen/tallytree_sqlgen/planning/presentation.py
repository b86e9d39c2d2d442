"""Makes a component of a plan: its title, its chart, and the line that says how it was read."""

from datetime import datetime

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.component_types import charts_for
from tallytree_sqlgen.planning.localising import local_remarks
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.planning.reading import describe
from tallytree_sqlgen.planning.titles import title_for
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans.model import Plan
from tallytree_sqlgen.queries import prepare


def present(
    component_id: str,
    plan: Plan,
    catalog: Catalog,
    now: datetime,
    chart: str | None = None,
    title: str | None = None,
    language: str = "en",
) -> Component:
    """Raises InvalidArgument for a plan that does not compile."""
    notes = list(prepare(plan, catalog, now).notes)
    usable = charts_for(plan, catalog)
    if chart and chart not in usable:
        notes.append(wording()("reading.other_chart", chart=chart, instead=usable[0]))
    remarks = (local_remarks(note, language) for note in notes)
    return Component(
        component_id,
        title or title_for(plan, language),
        chart if chart in usable else usable[0],
        plan,
        " ".join([describe(plan, catalog, now, language), *remarks]),
    )
