"""Turns a plan's measures into shares or changes."""

from collections.abc import Sequence

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.hints import SAY_WHAT_TO_SHARE
from tallytree_sqlgen.planning.builtin.lowering.coverage import covered_by
from tallytree_sqlgen.planning.builtin.lowering.outputs import renamed
from tallytree_sqlgen.planning.builtin.lowering.predicates import Tests
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.lowering.shares import shared
from tallytree_sqlgen.planning.builtin.mentions import Misfit
from tallytree_sqlgen.plans import model as m


def derive(
    plan: m.Plan, query: q.Query, tests: Tests, scope: Scope, related: Sequence[m.Predicate] = ()
) -> m.Plan:
    if not plan.measures and (query.change or query.share):
        raise Misfit(SAY_WHAT_TO_SHARE)
    change, figures = query.change, []
    if change and change.words and query.measures[1:] and not query.share:
        # "Revenue growth and orders" leaves the orders as they are.
        changed = covered_by(change.words, query.measures, plan, scope)[0]
        figures = [x for x in plan.measures if x not in changed and not x.hidden]
    is_claimed = query.claimed and query.chart != "pie"
    if query.share and (query.share.meaning == "fraction" or is_claimed or not plan.dimensions):
        plan = shared(plan, query, tests, related, scope)
    return _changed(plan, change, figures) if change else plan


def _changed(plan: m.Plan, change: q.Change, figures: Sequence[m.Measure]) -> m.Plan:
    measures: list[m.Measure] = []
    for now in plan.measures:
        before = m.Shift.model_validate({"of": now.of, "unit": change.unit})
        difference = m.Arithmetic(operator="-", left=now.of, right=before)
        if now in figures or change.keeps_figure:
            measures.append(now)
        if now in figures:
            continue
        if change.shown_as == "pair":
            measures.append(renamed(now, before, "before"))
        elif change.shown_as == "difference":
            measures.append(renamed(now, difference, "change"))
        else:
            measures.append(
                renamed(now, m.Arithmetic(operator="/", left=difference, right=before), "growth")
            )
    return plan.model_copy(update={"measures": tuple(measures)})
