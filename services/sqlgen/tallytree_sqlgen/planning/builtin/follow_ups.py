"""Refines the branch's last plan with a request that measures nothing of its own: "by week"."""

from collections.abc import Iterator
from dataclasses import replace

from tallytree_sqlgen.planning.builtin.binding import Candidate, bindings, check_measure
from tallytree_sqlgen.planning.builtin.intent import Intent, PeriodFilter
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.pieces import Scope
from tallytree_sqlgen.planning.builtin.shaping import shape, with_unique_names
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, walk


def is_follow_up(intent: Intent) -> bool:
    if intent.measures or (intent.having and intent.groups):
        return False
    # "Only online orders" narrows the page; "online orders" starts a new one.
    only_context = (
        intent.refines and intent.filters and all(n.kind == "table" for n in intent.details)
    )
    changes = intent.groups or intent.filters or intent.ranking or intent.sorting or intent.chart
    return bool(changes and not intent.having and (only_context or not intent.details))


def refine(plan: m.Plan, intent: Intent, scope: Scope) -> Iterator[Candidate]:
    if intent.groups and not plan.measures:
        raise Misfit('Say what to count or add up, as in "orders by month".')
    scope = replace(scope, source=plan.source)
    intent = _on_the_same_date(
        replace(intent, context=intent.context + intent.details), plan, scope
    )
    for binding in bindings(intent, scope, (), intent.groups):
        for measure in plan.measures:
            check_measure(measure, binding, intent, scope)
        added = [option.piece for option in binding.filters]
        kept = [
            old for old in conjuncts(plan.where) if not any(_replaces(new, old) for new in added)
        ]
        refined = plan
        if groups := [option.piece for option in binding.groups]:
            refined = _regroup(plan, groups, intent.adds_groups)
            dropped = set(plan.dimensions) - set(refined.dimensions)
            # A ranking had left out the blanks of a group that is now gone.
            blanks = {m.Not(of=m.IsNull(of=(d.keys or (d.of,))[0])) for d in dropped}
            kept = [test for test in kept if test not in blanks]
        refined = with_unique_names(refined.model_copy(update={"where": all_of(kept + added)}))
        ranked_by = plan.top.by if plan.top else next((x.name for x in plan.measures), None)
        yield binding.candidate(shape(refined, intent, scope, ranked_by), intent)


def _on_the_same_date(intent: Intent, plan: m.Plan, scope: Scope) -> Intent:
    """A new period or grain is about the date that the page already uses."""
    used = [node.field for node in walk(plan) if isinstance(node, m.During)]
    used += [d.of for d in plan.dimensions if d.grain and isinstance(d.of, m.Field)]
    if not used:
        return intent
    table = scope.catalog.destination(plan.source, used[0].path).name
    via = next((hop.relationship for hop in used[0].path[-1:] if not hop.reverse), None)
    time = Mention(0, 0, table, "time", targets=(Target(table, (), used[0].column, via=via),))
    return replace(
        intent,
        groups=[
            replace(g, noun=time) if g.noun is None and not intent.ranking else g
            for g in intent.groups
        ],
        filters=[
            replace(test, time=test.time or time) if isinstance(test, PeriodFilter) else test
            for test in intent.filters
        ],
    )


def _replaces(new: m.Predicate, old: m.Predicate) -> bool:
    """ "And Chile?" replaces Peru. "Except Chile" adds to what is there."""
    fields = [{node for node in walk(test) if isinstance(node, m.Field)} for test in (new, old)]
    return fields[0] == fields[1] and not isinstance(new, m.Not)


def _regroup(plan: m.Plan, groups: list[m.Dimension], adds: bool) -> m.Plan:
    """A new grain takes the place of the old grain. Other groups take the place of them all."""
    is_regrain = all(g.grain for g in groups) and any(d.grain for d in plan.dimensions)
    kept = [d for d in plan.dimensions if (not d.grain if is_regrain else adds)]
    dimensions = tuple(dict.fromkeys([*kept, *groups]))
    if dimensions == plan.dimensions:
        return plan
    return plan.model_copy(
        update={"dimensions": dimensions, "top": None, "order": (), "having": None}
    )
