"""Refines the branch's last plan with a request that measures nothing of its own: "by week"."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.hints import ASK_IN_FULL, SAY_WHAT_TO_MEASURE
from tallytree_sqlgen.planning.builtin.lowering import checks, outputs
from tallytree_sqlgen.planning.builtin.lowering.derived import derive
from tallytree_sqlgen.planning.builtin.lowering.ordering import Output, Shown, rank, sort
from tallytree_sqlgen.planning.builtin.lowering.predicates import Predicates
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import NOWHERE, Mention, Misfit, Target
from tallytree_sqlgen.planning.fields import fields_of, metric_of
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, part_of, period_tests, walk


def is_follow_up(query: q.Query) -> bool:
    if query.dropped:
        return True
    ranking = query.ranking
    # "Only online orders" narrows the page; "online orders" starts a new one.
    is_narrowed = "refine" in query.cues and bool(query.conditions)
    own = [n for n in query.measures if not (is_narrowed and n.kind == "table")]
    if own or (ranking and ranking.by and ranking.subject):
        return False
    listed = [noun for noun in query.columns if not _is_group(noun, query)]
    if any(n.kind != "table" or not is_narrowed for n in listed):
        return False
    changes = (
        query.columns,
        query.conditions,
        ranking,
        query.sortings,
        query.chart,
        query.share,
        query.change,
    )
    return any(changes)


def _is_group(noun: Mention, query: q.Query) -> bool:
    subject = query.ranking.subject if query.ranking else None
    return bool(noun.marker or noun.grain or (subject and noun.start == subject.start))


def refine(plan: m.Plan, query: q.Query, scope: Scope) -> m.Plan:
    if plan.steps:
        raise Misfit(ASK_IN_FULL)
    scope = replace(scope, source=plan.source, time=scope.time or _page_time(plan, scope))
    nouns = [noun for noun in query.columns if _is_group(noun, query)]
    if nouns and not plan.measures:
        raise Misfit(SAY_WHAT_TO_MEASURE)
    for dropped in query.dropped:
        plan = _without(plan, dropped, query, scope)
    predicates = Predicates(scope, query)
    tests = [(test, predicates.of(test)) for test in query.conditions]
    added = [predicate for _, predicate in tests]
    _require_the_same_part(plan, added, scope)
    kept = [old for old in conjuncts(plan.where) if not any(_replaces(new, old) for new in added)]
    groups = list(outputs.columns(nouns, scope, is_grouped=True))
    if groups:
        regrouped = _regroup(plan, [group for _, group in groups], "group:add" in query.cues)
        # A ranking had left out the blanks of a group that is now gone.
        gone = set(plan.dimensions) - set(regrouped.dimensions)
        blanks = {m.Not(of=m.IsNull(of=(d.keys or (d.of,))[0])) for d in gone}
        plan, kept = regrouped, [test for test in kept if test not in blanks]
    plan = outputs.with_unique_names(plan.model_copy(update={"where": all_of(kept + added)}))
    checks.check_measures(plan, query, tests, scope)
    asked = {group.of: noun for noun, group in groups}
    every: list[Output] = [*plan.dimensions, *plan.details, *plan.measures]
    shown = Shown(
        ((asked.get(o.of) or _mention_of(o, scope), o) for o in every), bool(plan.details)
    )
    plan = derive(plan, query, tests, scope)
    if query.ranking:
        plan = _reranked(plan, query.ranking, shown, scope)
    return sort(plan, query, shown, scope)


def _require_the_same_part(plan: m.Plan, added: list[m.Predicate], scope: Scope) -> None:
    """After Oslo's share, "and Cork?" does not ask how much of Cork is in Oslo."""
    own = (x.of for x in plan.measures if not metric_of(x.of, plan, scope.catalog))
    if any(_replaces(new, old) for share in own for old in part_of(share) for new in added):
        raise Misfit(ASK_IN_FULL, is_final=True)


def _reranked(plan: m.Plan, ranking: q.Ranking, shown: Shown, scope: Scope) -> m.Plan:
    if ranking.by and ranking.by.is_measure:
        shown.add(ranking.by, outputs.measure(ranking.by, scope))
        return rank(shown.put_into(plan), ranking, shown, scope)
    if plan.top and ranking.by is None and ranking.count:
        top = plan.top.model_copy(update={"count": ranking.count, "descending": ranking.descending})
        measures = tuple(
            x.model_copy(update={"hidden": x.hidden and x.name != top.by}) for x in plan.measures
        )
        return plan.model_copy(update={"top": top, "measures": measures})
    return rank(plan, ranking, shown, scope)


def _mention_of(output: Output, scope: Scope) -> Mention:
    """How a request would have named an output of the page."""
    field = next((node for node in walk(output.of) if isinstance(node, m.Field)), None)
    if field is None:
        return Mention(0, 0, output.label, "rows", function="count")
    table = scope.catalog.destination(scope.source, field.path).name
    function = output.of.function if isinstance(output.of, m.Aggregate) else None
    return Mention(
        0, 0, output.label, "attribute", target=Target(table, (), field.column), function=function
    )


def _page_time(plan: m.Plan, scope: Scope) -> Mention | None:
    """A new period or grain is about the date that the page already uses."""
    used = [test.field for test in period_tests(plan)]
    used += [d.of for d in plan.dimensions if d.grain and isinstance(d.of, m.Field)]
    if not used:
        return None
    table = scope.catalog.destination(plan.source, used[0].path).name
    via = next((hop.relationship for hop in used[0].path[-1:] if not hop.reverse), None)
    return Mention(
        0, 0, table, "time", target=replace(NOWHERE, table=table, column=used[0].column, via=via)
    )


def _replaces(new: m.Predicate, old: m.Predicate) -> bool:
    """ "And Chile?" replaces Peru. "Except Chile" adds to what is there."""
    return {*fields_of(new)} == {*fields_of(old)} and not isinstance(new, m.Not)


def _without(plan: m.Plan, dropped: Mention, query: q.Query, scope: Scope) -> m.Plan:
    if dropped.kind == "rank" or dropped.meaning == "top":
        return plan.model_copy(update={"top": None, "limit": None})
    tests = conjuncts(plan.where)
    gone = [test for test in tests if _is_about(test, dropped, scope)]
    if gone:
        return plan.model_copy(update={"where": all_of([t for t in tests if t not in gone])})
    if "exclude" in query.cues and dropped.kind == "condition":
        excluded = m.Not(of=Predicates(scope, query).of(dropped.meaning))
        return plan.model_copy(update={"where": all_of([*tests, excluded])})
    raise Misfit(f'The page has no filter on "{dropped.text}" to take off.')


def _is_about(test: m.Predicate, dropped: Mention, scope: Scope) -> bool:
    places = [
        (scope.catalog.destination(scope.source, f.path).name, scope.column(f))
        for f in fields_of(test)
    ]
    if dropped.meaning == "filter":
        return True
    if dropped.kind in ("setting", "grain") or isinstance(dropped.meaning, q.Within):
        return any(c.role == "time" or "year" in scope.language.words_of(c.name) for _, c in places)
    if isinstance(dropped.meaning, q.Values):
        held = {node.value for node in walk(test) if isinstance(node, m.Constant)}
        return held.issuperset(dropped.meaning.values)
    said = dropped.target.words[-1:]
    return any(
        (table == dropped.table and dropped.target.column in (None, column.name))
        or scope.language.words_of(column.name)[-1:] == said
        for table, column in places
    )


def _regroup(plan: m.Plan, groups: list[m.Dimension], adds: bool) -> m.Plan:
    """A new grain takes the place of the old grain. Other groups take the place of them all."""
    is_regrain = all(g.grain for g in groups) and any(d.grain for d in plan.dimensions)
    # Without its time, "this year vs last year" would add the two years together.
    is_compared = len(period_tests(plan)) > 1
    # And "online vs retail" the two channels.
    listed = [t.of for t in conjuncts(plan.where) if isinstance(t, m.In) and t.values[1:]]
    kept = [
        d
        for d in plan.dimensions
        if (not d.grain if is_regrain else adds or (is_compared and d.grain) or d.of in listed)
    ]
    dimensions = tuple(dict.fromkeys([*kept, *groups]))
    if [(d.of, d.grain) for d in dimensions] == [(d.of, d.grain) for d in plan.dimensions]:
        return plan
    measures = tuple(x.model_copy(update={"hidden": False}) for x in plan.measures)
    changes = {
        "dimensions": dimensions,
        "measures": measures,
        "top": None,
        "order": (),
        "having": None,
    }
    return plan.model_copy(update=changes)
