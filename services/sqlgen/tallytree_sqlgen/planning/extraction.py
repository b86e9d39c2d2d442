"""What a proposal took from its request: times, places, theme, measures and components."""

from collections.abc import Iterator
from datetime import datetime

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.fields import is_earlier_value, table_labelled_by
from tallytree_sqlgen.planning.filters import periods_of
from tallytree_sqlgen.planning.outcomes import Extraction, Proposal
from tallytree_sqlgen.planning.period_names import dated_name
from tallytree_sqlgen.planning.themes.names import has, words_of
from tallytree_sqlgen.planning.titles import label_of, scope_of
from tallytree_sqlgen.planning.wording import Wording, wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk


def extract(proposal: Proposal, catalog: Catalog, now: datetime) -> Extraction:
    say = wording(proposal.language)
    plans = [c.query for c in proposal.components if isinstance(c.query, m.Plan)]
    measures = (
        label_of(x) for plan in plans for x in plan.measures if not is_earlier_value(x, plan)
    )
    plans += [step.plan for plan in plans for step in plan.steps]
    return Extraction(
        times=tuple(dict.fromkeys(t for plan in plans for t in _times(plan, catalog, now, say))),
        places=tuple(dict.fromkeys(place for plan in plans for place in _places(plan, catalog))),
        theme=proposal.theme,
        measures=tuple(dict.fromkeys(measures)),
        components=tuple(component.title for component in proposal.components),
    )


def _times(plan: m.Plan, catalog: Catalog, now: datetime, say: Wording) -> Iterator[str]:
    for node in walk(plan):
        if isinstance(node, m.During):
            yield dated_name(node.period, now.date(), say)
    years = [test for test in periods_of(plan, catalog) if isinstance(test, m.Compare)]
    yield from scope_of(years, plan, catalog, say)


def _places(plan: m.Plan, catalog: Catalog) -> Iterator[str]:
    for node in walk(plan):
        if isinstance(node, m.In) and isinstance(field := node.of, m.Field):
            name = table_labelled_by(field, plan, catalog) or field.column
            if has("place", words_of(name)):
                yield from (str(value.value) for value in node.values)
