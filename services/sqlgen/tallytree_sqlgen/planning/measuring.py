"""Lends a measure to words that name none: "top 5 artists", "the share by genre", "by week"."""

from dataclasses import replace

from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.drafts import Part
from tallytree_sqlgen.planning.filters import filters_of, under_filters_of
from tallytree_sqlgen.planning.page_words import chart_named, pattern
from tallytree_sqlgen.planning.titles import label_of
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of

_ARTICLE = r"^(?:<article> )?"
_RANKING = _ARTICLE + r"(?P<rest><ranking> (?!.*\bby\b).+)"
_SHARE = _ARTICLE + r"<share> (?:<grouping>|of each) (?P<rest>.+)"
_GROUPS = (
    _ARTICLE + r"(?:(?P<chart><charts>) )?(?:<component> |split )?(?P<rest><grouping> .+|over time)"
)
_TREND = _ARTICLE + r"(?:(?P<cadence><cadence>) )?<trend>(?P<rest> <preposition> .+| by .+)?$"


def names_no_measure(text: str) -> bool:
    return any(pattern(shape).match(text) for shape in (_RANKING, _SHARE, _GROUPS, _TREND))


def totals_of(plan: m.Plan) -> m.Plan:
    """A plan's first measure and its filters, with no groups."""
    measure = plan.measures[0]
    if isinstance(measure.of, m.Share):
        name = measure.name.removesuffix("_share").removeprefix("share_of_")
        measure = m.Measure(name=name, of=measure.of.of)
    where = all_of(filters_of(plan))
    return m.Plan(steps=plan.steps, source=plan.source, measures=(measure,), where=where)


def as_shares(plan: m.Plan) -> m.Plan:
    [measure] = plan.measures
    share = m.Measure(
        name=f"{measure.name}_share",
        label=f"Share of {label_of(measure)}",
        of=m.Share(of=measure.of),
    )
    order = (m.Order(by=share.name, descending=True),)
    top = plan.top and plan.top.model_copy(update={"by": share.name})
    return plan.model_copy(update={"measures": (share,), "order": order, "top": top})


def with_measure_of(lender: m.Plan, text: str, asker: Asker) -> list[Part]:
    """The readings of `text` with the lender's measure and filters."""
    totals, chart, shares = totals_of(lender), None, False
    if found := pattern(_SHARE).match(text):
        text, shares = f"by {found['rest']}", True
    elif found := pattern(_TREND).match(text):
        rest = found["rest"] or ""
        text = f"{found['cadence'] or ('' if rest.startswith(' by') else 'over time')}{rest}"
    elif found := pattern(_GROUPS).match(text):
        text, chart = found["rest"], chart_named(found["chart"] or "")
    elif found := pattern(_RANKING).match(text):
        text = found["rest"]
    refined = asker.readings(text.strip(), Part(totals))
    parts = [p for p in refined if p.plan.measures == totals.measures and p.plan.dimensions]
    parts = parts or _spelled_out(totals, text.strip(), asker)
    if shares:
        parts = [replace(p, query=as_shares(p.plan), chart=None) for p in parts]
    return [replace(part, chart=chart or part.chart) for part in parts]


def _spelled_out(totals: m.Plan, text: str, asker: Asker) -> list[Part]:
    """Says the measure in words, for what the planner does not take as a follow-up."""
    [measure] = totals.measures
    is_count = isinstance(measure.of, m.Aggregate) and measure.of.of is None
    name = "number of " * is_count + measure.name.replace("_", " ").removeprefix("number of ")
    is_ranking = pattern(_RANKING).match(text)
    parts = []
    for part in asker.readings(f"{text} by {name}" if is_ranking else f"{name} {text}"):
        plan = under_filters_of(totals, part.plan, asker.catalog)
        if plan and plan.dimensions and len(plan.measures) == 1:
            parts.append(replace(part, query=plan))
    return parts
