"""Builds the plan for a request that stands by itself."""

from collections.abc import Sequence
from dataclasses import replace

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.hints import (
    SAY_WHAT_TO_MEASURE,
    SAY_WHAT_TO_RANK_BY,
    SAY_WHAT_TO_SHARE,
)
from tallytree_sqlgen.planning.builtin.lowering import checks, outputs
from tallytree_sqlgen.planning.builtin.lowering.by_value import negated_by_value, twin
from tallytree_sqlgen.planning.builtin.lowering.derived import derive
from tallytree_sqlgen.planning.builtin.lowering.ordering import Shown, rank, sort
from tallytree_sqlgen.planning.builtin.lowering.predicates import Predicates, over_groups
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.routes import fans_out
from tallytree_sqlgen.planning.builtin.schema import labels_of
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, walk

_NAME_THE_PERIOD = 'Name the period, as in "last month" or "March 2025".'


def build(query: q.Query, scope: Scope) -> m.Plan:
    by = query.ranking.by if query.ranking else None
    if query.measures or (by and by.is_measure):
        return _aggregated(query, scope)
    if query.ranking and by is None:
        raise Misfit(SAY_WHAT_TO_RANK_BY)
    if (query.share and query.share.meaning == "fraction") or query.change:
        raise Misfit(SAY_WHAT_TO_SHARE)
    if (
        query.columns
        and all(noun.marker in ("by", "split", "add") for noun in query.columns)
        and not query.chart
    ):
        raise Misfit(SAY_WHAT_TO_MEASURE)
    return _listed(query, scope)


def _aggregated(query: q.Query, scope: Scope) -> m.Plan:
    ranking = query.ranking
    extra = [ranking.by] if ranking and ranking.by and ranking.by.is_measure else []
    nouns = [*query.measures, *extra]
    scope = scope.at(_source(nouns[0], query, scope))
    groups = _groups(query.columns, scope, is_two_steps=any(noun.outer for noun in nouns))
    shown = Shown([*groups, *((noun, outputs.measure(noun, scope)) for noun in query.measures)])
    predicates = Predicates(scope, query)
    on_groups = [test for test in query.conditions if _is_about_groups(test, query)]
    having = []
    for test in on_groups:
        assert isinstance(test, q.Bounds)
        name = shown.add(test.noun, outputs.measure(test.noun, scope), hidden=True)
        having.append(predicates.compared(m.Output(name=name), test))
    tests = [(test, predicates.of(test)) for test in query.conditions if test not in on_groups]
    if extra and ranking:
        shown.add(extra[0], outputs.measure(extra[0], scope), hidden=not ranking.shows_measure)
    plan = m.Plan(
        source=scope.source,
        dimensions=shown.dimensions(),
        measures=shown.measures(),
        where=all_of([predicate for _, predicate in tests]),
        having=all_of(having),
    )
    checks.check_measures(plan, query, tests, scope)
    related = _related(plan, query, scope)
    plan = _narrowed(plan, related)
    if outer := next((noun.outer for noun in nouns if noun.outer), None):
        return _two_steps(plan, outer, groups, query)
    plan = derive(plan, query, tests, scope, related)
    if ranking and ranking.by and not ranking.by.is_measure:
        if ranking.count not in (1, None):
            raise Misfit("Aggregating over a top list needs a language model.")
        plan = _of_extreme(plan, ranking, query, scope)
    elif ranking:
        plan = rank(plan, ranking, shown, scope)
    return sort(plan, query, shown, scope)


def _groups(
    nouns: list[Mention], scope: Scope, is_two_steps: bool
) -> list[tuple[Mention, m.Dimension]]:
    """In "average revenue per order by channel", the channel does not stand for the order."""
    are_apart = is_two_steps and all(noun.marker for noun in nouns)
    batches = [[noun] for noun in nouns] if are_apart else [nouns]
    return [pair for batch in batches for pair in outputs.columns(batch, scope, is_grouped=True)]


def _of_extreme(plan: m.Plan, ranking: q.Ranking, query: q.Query, scope: Scope) -> m.Plan:
    """ "The latest month" is all of that month, and not only its latest rows."""
    if not _ranks_periods(ranking, query) or len(plan.dimensions) != 1:
        return _narrowed(plan, [_extreme(ranking, query, scope)])
    if ranking.by and ranking.by.text.lower() == "last":
        # "Last month" is a period, and not the latest month that has rows.
        raise Misfit(word=ranking.by)
    period = plan.dimensions[0]
    top = m.Top(count=1, by=period.name, descending=ranking.descending)
    return _narrowed(plan, [m.Not(of=m.IsNull(of=period.of))]).model_copy(update={"top": top})


def _ranks_periods(ranking: q.Ranking, query: q.Query) -> bool:
    by = ranking.by
    return bool(
        by and by.kind == "time" and any(n.grain and n.start == by.end for n in query.columns)
    )


def _source(first: Mention, query: q.Query, scope: Scope) -> str:
    if first.kind != "rows":
        return outputs.home_of(first, scope)
    # A bare count is of the finest table that is mentioned.
    nouns = [
        first,
        *query.columns,
        *query.context,
        *query.measures,
        *(c.noun for c in query.conditions if not isinstance(c, q.Combined)),
    ]
    if not any(noun.table for noun in nouns) and len(scope.catalog.tables) == 1:
        return scope.catalog.tables[0].name
    try:
        return outputs.finest_table(nouns, scope)
    except Misfit:
        return outputs.finest_table([first, *query.columns], scope)


def _is_about_groups(test: q.Condition, query: q.Query) -> bool:
    if not (isinstance(test, q.Bounds) and test.noun.is_measure and query.columns):
        return False
    if test.subject is None or test.subject.kind == "grain":
        return True
    return len(query.columns) == 1 and query.columns[0].same_as(test.subject)


def _two_steps(
    plan: m.Plan, outer: m.Function, groups: list[tuple[Mention, m.Dimension]], query: q.Query
) -> m.Plan:
    """ "Average orders per customer, by city": by both groups, and then by the city alone."""
    if (
        not groups
        or len(plan.measures) > 1
        or query.ranking
        or query.sortings
        or query.share
        or query.change
        # "Average revenue by channel" wants a figure for each channel, but of what is not said.
        or (len(groups) == 1 and groups[0][0].marker == "by" and _is_of_metric(query, groups[0][0]))
    ):
        raise Misfit('Say what to take it over, as in "average orders per customer".')
    first = next((n for n, (noun, _) in enumerate(groups) if noun.marker == "each"), 0)
    dimensions = (plan.dimensions[first], *(d for n, d in enumerate(plan.dimensions) if n != first))
    plan = plan.model_copy(update={"dimensions": dimensions})
    in_time = tuple(m.Order(by=d.name) for d in dimensions[1:] if d.grain)
    return over_groups(plan, outer, len(dimensions) - 1).model_copy(update={"order": in_time})


def _is_of_metric(query: q.Query, group: Mention) -> bool:
    return not group.grain and any(noun.kind == "metric" for noun in query.measures)


def _listed(query: q.Query, scope: Scope) -> m.Plan:
    """Rows of a table, or the different values of some columns."""
    ranking = query.ranking
    if ranking and _ranks_periods(ranking, query):
        raise Misfit(_NAME_THE_PERIOD, is_final=True)
    nouns = query.columns or [replace(noun, is_owner=False) for noun in query.context[:1]]
    keys = [s.by for s in query.sortings if s.by and s.by.target.column and not s.by.is_measure]
    keys += [ranking.by] if ranking and ranking.by and ranking.count != 1 else []
    last = max((noun.start for noun in nouns), default=0)
    owners = [noun for noun in query.context if noun.is_owner and noun.start < last + 6]
    scope = scope.at(outputs.finest_table([*nouns, *keys], scope, owners[:1]))
    table = scope.catalog.table(scope.source)
    is_rows = _is_rows(nouns, query, scope)
    groups = list(outputs.columns(nouns, scope, is_grouped=False))
    is_whole = len(nouns) == 1 and nouns[0].kind == "table" and nouns[0].table == table.name
    extreme = ranking.by if ranking and ranking.count == 1 else None
    if ranking and extreme and len(nouns) == 1 and nouns[0].same_as(extreme):
        # "The age of the oldest" is one figure, however many tie.
        figure = replace(nouns[0], function="max" if ranking.descending else "min")
        return _aggregated(replace(query, measures=[figure], columns=[], ranking=None), scope)
    if is_whole and ("details" in query.cues or not labels_of(table, scope.language)):
        groups = [(nouns[0], column) for column in outputs.every_column(scope)]
    shown = Shown(groups, is_rows)
    tests = _tests_of_list(nouns[0] if len(nouns) == 1 and not is_rows else None, query, scope)
    if ranking and ranking.by and _keeps_extremes(ranking, query):
        tests.append(_extreme(ranking, query, scope))
        ranking = None
    plan = shown.put_into(m.Plan(source=table.name, where=all_of(tests)))
    plan = _narrowed(plan, _related(plan, query, scope))
    if ranking:
        plan = rank(plan, ranking, shown, scope)
    return sort(plan, query, shown, scope)


def _tests_of_list(value: Mention | None, query: q.Query, scope: Scope) -> list[m.Predicate]:
    """`value` is the one noun whose different values are listed, if that is what is asked."""
    predicates = Predicates(scope, query)
    counted = [
        t for t in query.conditions if isinstance(t, q.Bounds) and t.noun.is_measure and t.subject
    ]
    moved = [other for test in counted for other in predicates.shared_with(test)]
    tests = [
        (value and twin(test, value, query, scope)) or predicates.of(test)
        for test in query.conditions
        if test not in moved
    ]
    return negated_by_value(tests, value, scope) if value and value.target.column else tests


def _is_rows(nouns: Sequence[Mention], query: q.Query, scope: Scope) -> bool:
    if query.ranking and query.ranking.count != 1:
        return True
    if any(not any(s.by.same_as(n) for n in nouns) for s in query.sortings if s.by and s.by.table):
        return not any(s.by and s.by.is_measure for s in query.sortings)
    tests = [test for condition in query.conditions for test in (condition, *q.leaves(condition))]
    is_about_values = any(
        (isinstance(t, q.Bounds) and t.subject and t.subject.target.column)
        or (isinstance(t, q.Combined) and t.how == "both")
        or (isinstance(t, q.Values | q.Within) and t.joint == "both")
        for t in tests
    )
    if is_about_values or (
        any(noun.grain or noun.target.via for noun in nouns) and len(nouns) == 1
    ):
        return False
    if "distinct" in query.cues:
        return any(noun.kind == "table" and noun.table == scope.source for noun in nouns)
    has_table = any(noun.kind == "table" for noun in nouns) or any(
        n.is_owner or n.end == nouns[0].start for n in query.context
    )
    return has_table or len(nouns) > 1 or any(noun.kind != "attribute" for noun in nouns)


def _keeps_extremes(ranking: q.Ranking, query: q.Query) -> bool:
    """ "The oldest" are all who tie, where nothing says how many or within what."""
    is_within = any(noun.marker for noun in query.columns)
    return ranking.count in (1, None) and not is_within


def _extreme(ranking: q.Ranking, query: q.Query, scope: Scope) -> m.Predicate:
    assert ranking.by
    if _ranks_periods(ranking, query):
        raise Misfit(_NAME_THE_PERIOD, is_final=True)
    there = scope.at(ranking.by.table)
    top = outputs.measure(
        replace(ranking.by, function="max" if ranking.descending else "min"), there
    )
    where = all_of([Predicates(there, query).of(test) for test in query.conditions])
    plan = m.Plan(source=there.source, measures=(top,), where=where)
    plan = _narrowed(plan, _related(plan, query, there))
    return m.Compare(
        left=scope.field(ranking.by, as_number=True), operator="=", right=m.Scalar(plan=plan)
    )


def _related(plan: m.Plan, query: q.Query, scope: Scope) -> list[m.Predicate]:
    """A table that is named but not read must have a row: "customers with orders"."""
    read = {hop.relationship for hop in walk(plan) if isinstance(hop, m.Hop)}
    inside = {node.plan.source for node in walk(plan) if isinstance(node, m.Among | m.Scalar)}
    tests: list[m.Predicate] = []
    for noun in query.context:
        path = scope.path(noun)
        is_unread = any(hop.reverse and hop.relationship not in read for hop in path)
        if is_unread and noun.table not in inside:
            if scope.route(noun).is_sideways and fans_out(scope.catalog, path) and noun.is_owner:
                raise Misfit(word=noun)
            tests.append(m.Exists(path=path))
    return list(dict.fromkeys(tests))


def _narrowed(plan: m.Plan, tests: Sequence[m.Predicate]) -> m.Plan:
    if not tests:
        return plan
    return plan.model_copy(update={"where": all_of([*conjuncts(plan.where), *tests])})
