"""Turns a plan's measures into shares or changes."""

from collections.abc import Sequence

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.hints import SAY_WHAT_TO_SHARE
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
    if query.change:
        return _changed(plan, query.change)
    if query.share is None:
        return plan
    is_claimed = query.claimed and query.chart != "pie"
    if query.share.meaning == "fraction" or is_claimed or not plan.dimensions:
        return shared(plan, query, tests, related, scope)
    return plan


def _changed(plan: m.Plan, change: q.Change) -> m.Plan:
    measures: list[m.Measure] = []
    for now in plan.measures:
        before = m.Shift.model_validate({"of": now.of, "unit": change.unit})
        difference = m.Arithmetic(operator="-", left=now.of, right=before)
        if change.shown_as == "pair":
            measures += [now, renamed(now, before, "before")]
        elif change.shown_as == "difference":
            measures.append(renamed(now, difference, "change"))
        else:
            measures.append(
                renamed(now, m.Arithmetic(operator="/", left=difference, right=before), "growth")
            )
    return plan.model_copy(update={"measures": tuple(measures)})
