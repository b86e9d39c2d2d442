"""Makes a component of a plan: its title, its chart, and the line that says how it was read."""

from tallytree_sqlgen.planning.component_types import charts_for
from tallytree_sqlgen.planning.drafts import Part
from tallytree_sqlgen.planning.localising import as_written, local_remarks
from tallytree_sqlgen.planning.outcomes import Component, Request
from tallytree_sqlgen.planning.reading import describe
from tallytree_sqlgen.planning.titles import title_for
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans.model import Plan
from tallytree_sqlgen.queries import prepare


def present(part: Part, request: Request) -> Component:
    """Raises InvalidArgument for a plan that does not compile."""
    plan, catalog, now, language = part.plan, request.catalog, request.now, request.language
    notes = [note for note in prepare(plan, catalog, now).notes if note not in part.remarks]
    usable = charts_for(plan, catalog)
    if part.chart and part.chart not in usable:
        notes.append(wording()("reading.other_chart", chart=part.chart, instead=usable[0]))
    remarks = local_remarks(
        " ".join([*notes, part.remarks]), language, lambda said: as_written(said, request)
    )
    return Component(
        part.component_id,
        part.title or title_for(plan, catalog, language),
        part.chart if part.chart in usable else usable[0],
        plan,
        f"{describe(plan, catalog, now, language)} {remarks}".strip(),
    )


def remarks_in(component: Component, request: Request) -> str:
    """What the reading of a plan says after describing it."""
    assert isinstance(component.query, Plan)
    described = describe(component.query, request.catalog, request.now, request.language)
    return component.reading.removeprefix(described).strip()
