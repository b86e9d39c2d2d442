"""Turns a plan's measures into shares, and decides which conditions pick the part.

The other conditions limit the whole. Where the words leave that open, each way is a plan.
"""

import math
from collections.abc import Sequence

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.hints import ASK_ONE_AT_A_TIME
from tallytree_sqlgen.planning.builtin.lowering.coverage import covered_by
from tallytree_sqlgen.planning.builtin.lowering.outputs import renamed
from tallytree_sqlgen.planning.builtin.lowering.predicates import Test, Tests
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import Misfit
from tallytree_sqlgen.planning.fields import fields_of
from tallytree_sqlgen.planning.titles import label_of, rate_label
from tallytree_sqlgen.planning.wording import capitalised, wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, substitute


def shared(
    plan: m.Plan, query: q.Query, tests: Tests, related: Sequence[m.Predicate], scope: Scope
) -> m.Plan:
    covered = _covered(plan, query, scope)
    for measure in covered:
        if not _adds_up(measure):
            raise Misfit(
                f"The {measure.label.lower()} of the parts does not add up, so it has no shares."
            )
    has_figures = "figure_and_share" in query.cues
    # In "what share of customers in Oslo have orders", having them is all that picks the part.
    is_settled = related and query.share_verb is not None and not query.claimed
    parts: list[Tests] = [[]] if is_settled else _parts(plan, query, tests)
    chosen = scope.choices.pick([(part, _name(part)) for part in parts])
    if part := [*(predicate for _, predicate in chosen), *related]:
        if has_figures or any(x not in covered and not x.hidden for x in plan.measures):
            # A figure beside the share might be the part's or the whole's.
            raise Misfit(ASK_ONE_AT_A_TIME, is_final=True)
        whole = [t for t in conjuncts(plan.where) if not any(t in conjuncts(p) for p in part)]
        rates = tuple(_rate(x, part) if x in covered else x for x in plan.measures)
        return plan.model_copy(update={"measures": rates, "where": all_of(whole)})
    if not plan.dimensions:
        raise Misfit('Say what the share is of, as in "revenue share by city".')
    # Over time, each period is a whole of its own.
    within = tuple(d.name for d in plan.dimensions if d.grain) if len(plan.dimensions) > 1 else ()
    shares = {x: renamed(x, m.Share(of=x.of, within=within), "share") for x in covered}
    if has_figures:
        return plan.model_copy(update={"measures": (*plan.measures, *shares.values())})
    return plan.model_copy(update={"measures": tuple(shares.get(x, x) for x in plan.measures)})


def _covered(plan: m.Plan, query: q.Query, scope: Scope) -> list[m.Measure]:
    """The measures that are wanted as shares."""
    if len(query.measures) < 2:
        shown = [x for x in plan.measures if not x.hidden]
        return list(plan.measures[:1]) if query.measures or not shown else shown
    options = covered_by(query.shares, query.measures, plan, scope)
    usable = [option for option in options if all(map(_adds_up, option))] or options[:1]
    return scope.choices.pick(
        [(option, "the share of " + " and ".join(map(label_of, option))) for option in usable]
    )


def _adds_up(measure: m.Measure) -> bool:
    """An average, an extreme or a ratio is no sum of its parts."""
    match measure.of:
        case m.Aggregate(function="avg" | "min" | "max"):
            return False
        case m.Arithmetic(operator="/", right=divisor):
            return isinstance(divisor, m.Constant)
    return True


def _rate(whole: m.Measure, part: Sequence[m.Predicate]) -> m.Measure:
    def limited(node: m.Node) -> m.Node | None:
        if not isinstance(node, m.Aggregate):
            return None
        # A name may be given twice, in two languages.
        tests = list(dict.fromkeys([*conjuncts(node.where), *part]))
        return node.model_copy(update={"where": all_of(tests)})

    ratio = m.Arithmetic(operator="/", left=substitute(whole, limited).of, right=whole.of)
    rate = renamed(whole, ratio, "share")
    label = rate_label(ratio, whole.label.lower(), wording())
    return rate.model_copy(update={"label": capitalised(label)}) if label else rate


def _parts(plan: m.Plan, query: q.Query, tests: Tests) -> list[Tests]:
    """Each set of conditions that may pick the part. With an empty one, the groups are parts."""
    assert query.share
    plain = _without_periods(tests)
    # "Retail share of revenue".
    if leading := [pair for pair in plain if pair[0].noun.end == query.share.start]:
        return [leading]
    if claimed := [pair for pair in tests if pair[0] in query.claimed]:
        return _of_claims(plan, query, claimed)
    if not plan.dimensions:
        return _each_or_all(plain or tests)
    return _beside_groups(plan, query, plain)


def _of_claims(plan: m.Plan, query: q.Query, claimed: Tests) -> list[Tests]:
    """In "share of orders by city that are online" the last words may also limit the whole."""
    assert query.share
    assert query.share_verb is not None
    plain = _without_periods(claimed)
    follows_group = any(query.share.start < n.start < query.share_verb for n in query.columns)
    is_open = plan.dimensions and (follows_group or not plain)
    return [*_each_or_all(plain or claimed), *([[]] if is_open else [])]


def _beside_groups(plan: m.Plan, query: q.Query, tests: Tests) -> list[Tests]:
    """A part makes it a rate within each group: "percent of orders over 50 by city"."""
    assert query.share
    word, noun = query.share, query.measures[0].start if query.measures else 0
    group = min((n.start for n in query.columns if n.start > noun), default=math.inf)
    grouped = {field for dimension in plan.dimensions for field in fields_of(dimension)}
    is_over_time = all(dimension.grain for dimension in plan.dimensions)
    is_percent = not word.text.lower().startswith("share")
    sure: list[Test] = []
    doubtful: list[Test] = []
    for pair in tests:
        test, said = pair[0], pair[0].noun
        is_inside = word.start < said.start < group
        if not all(isinstance(leaf, q.Values) for leaf in q.leaves(test)):
            sure += [pair] * is_inside
        elif said.text.endswith("'s") or query.chart == "pie" or grouped & {*fields_of(pair[1])}:
            continue  # "Share of Oslo's orders by channel".
        elif isinstance(test, q.Values) and said.way == "from" and is_over_time:
            sure.append(pair)  # "Percentage of revenue from Oslo by month".
        elif is_inside and is_percent and said.start < noun:
            sure.append(pair)  # "Percentage of online orders by city".
        elif is_inside and (is_percent or is_over_time or said.start < noun or said.way == "from"):
            doubtful.append(pair)  # But "share of orders in Oslo by channel" is of Oslo's orders.
    if not doubtful:
        return _each_or_all(sure)
    return [sure, *([pair] for pair in doubtful)]


def _each_or_all(tests: Tests) -> list[Tests]:
    return [*([pair] for pair in tests), tests] if len(tests) > 1 else [tests]


def _without_periods(tests: Tests) -> Tests:
    return [pair for pair in tests if not isinstance(pair[0], q.Within)]


def _name(part: Tests) -> str:
    return "the share of " + (" and ".join(test.noun.text for test, _ in part) or "each group")
