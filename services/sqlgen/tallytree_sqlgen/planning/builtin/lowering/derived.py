"""Turns a plan's measures into shares, ratios or changes."""

from collections.abc import Sequence

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.mentions import Misfit
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, substitute

Tests = Sequence[tuple[q.Condition, m.Predicate]]


def derive(
    plan: m.Plan, query: q.Query, tests: Tests, related: Sequence[m.Predicate] = ()
) -> m.Plan:
    if not plan.measures and (query.change or query.share):
        raise Misfit('Say what to count or add up, as in "revenue share by city".')
    if query.is_ratio:
        top, bottom, *rest = plan.measures if len(plan.measures) > 1 else plan.measures * 2
        ratio = _renamed(
            top,
            m.Arithmetic(operator="/", left=top.of, right=bottom.of),
            f"per {bottom.label.lower()}",
        )
        plan = plan.model_copy(update={"measures": (ratio, *rest)})
    if query.change:
        return _changed(plan, query.change)
    if query.share and (query.share.meaning == "fraction" or not plan.dimensions):
        return _shared(plan, query, tests, related)
    return plan


def _changed(plan: m.Plan, change: q.Change) -> m.Plan:
    measures: list[m.Measure] = []
    for now in plan.measures:
        before = m.Shift.model_validate({"of": now.of, "unit": change.unit})
        difference = m.Arithmetic(operator="-", left=now.of, right=before)
        if change.shown_as == "pair":
            measures += [now, _renamed(now, before, "before")]
        elif change.shown_as == "difference":
            measures.append(_renamed(now, difference, "change"))
        else:
            measures.append(
                _renamed(now, m.Arithmetic(operator="/", left=difference, right=before), "growth")
            )
    return plan.model_copy(update={"measures": tuple(measures)})


def _shared(plan: m.Plan, query: q.Query, tests: Tests, related: Sequence[m.Predicate]) -> m.Plan:
    first, *rest = plan.measures
    if isinstance(first.of, m.Aggregate) and first.of.function in ("avg", "min", "max"):
        raise Misfit(
            f"The {first.label.lower()} of the parts does not add up, so it has no shares."
        )
    part = _part(query, tests, bool(plan.dimensions)) + list(related)
    if part:
        where = all_of(
            [test for test in conjuncts(plan.where) if not any(test in conjuncts(p) for p in part)]
        )

        def limited(node: m.Node) -> m.Node | None:
            if not isinstance(node, m.Aggregate):
                return None
            return node.model_copy(update={"where": all_of([*conjuncts(node.where), *part])})

        share = m.Arithmetic(operator="/", left=substitute(first, limited).of, right=first.of)
        return plan.model_copy(
            update={"measures": (_renamed(first, share, "share"), *rest), "where": where}
        )
    if not plan.dimensions:
        raise Misfit('Say what the share is of, as in "revenue share by city".')
    # Over time, each period is a whole of its own.
    within = tuple(d.name for d in plan.dimensions if d.grain) if len(plan.dimensions) > 1 else ()
    share_of = _renamed(first, m.Share(of=first.of, within=within), "share")
    return plan.model_copy(update={"measures": (share_of, *rest)})


def _part(query: q.Query, tests: Tests, is_grouped: bool) -> list[m.Predicate]:
    """The conditions that pick the part. The others, and periods, set the whole."""
    assert query.share
    word, noun = query.share.start, query.measures[0].start if query.measures else 0
    plain = [(test, predicate) for test, predicate in tests if not isinstance(test, q.Within)]
    # "Retail share of revenue".
    if leading := [p for test, p in plain if test.noun.end == word]:
        return leading
    if not is_grouped:
        return [
            predicate for _, predicate in sorted(plain or tests, key=lambda t: t[0].noun.start)
        ][-1:]
    # "Percent of orders over 50 by city" is a rate within each city. A value limits the whole,
    # as in "share of Oslo's orders by channel", unless it is the "percent of" something.
    group = min((n.start for n in query.columns if n.start > noun), default=noun)
    is_rate = not query.share.text.lower().startswith("share")
    return [
        predicate
        for test, predicate in plain
        if word < test.noun.start < (noun * is_rate if isinstance(test, q.Values) else group)
    ]


def _renamed(old: m.Measure, of: m.Expression, ending: str) -> m.Measure:
    name = f"{old.name}_{ending.replace(' ', '_')}"
    return m.Measure(name=name, label=f"{old.label} {ending}", of=of, hidden=old.hidden)
