"""Tries the readings of a request, cheapest first, and collects the plans that they lead to."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Metric
from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.hints import ASK_IN_FULL, SAY_WHAT_TO_RANK_BY
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.linking import Links
from tallytree_sqlgen.planning.builtin.lowering.follow_ups import is_follow_up, refine
from tallytree_sqlgen.planning.builtin.lowering.plans import build
from tallytree_sqlgen.planning.builtin.lowering.scope import Choices, Scope, every_way
from tallytree_sqlgen.planning.builtin.mentions import PASSABLE, Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.passes.counts import ROWS
from tallytree_sqlgen.planning.builtin.passes.pipeline import interpret
from tallytree_sqlgen.planning.builtin.readings import Reading, readings
from tallytree_sqlgen.planning.builtin.units_sold import with_units_sold
from tallytree_sqlgen.planning.drafts import Part
from tallytree_sqlgen.planning.fields import fields_of
from tallytree_sqlgen.planning.outcomes import Component, Request
from tallytree_sqlgen.planning.presentation import present
from tallytree_sqlgen.plans import model as m

_MOST_GUESSES = 3


@dataclass(frozen=True)
class Candidate:
    plan: m.Plan
    cost: float
    reading: Reading
    query: q.Query
    chart: str | None
    # The ways that were picked among equals.
    places: tuple[str, ...] = ()
    # It changes the last page's plan.
    is_follow_up: bool = False

    @property
    def meaning(self) -> object:
        """Equal for plans that differ only in what their columns are called, or in their order."""
        plan = self.plan
        outputs: tuple[m.Dimension | m.Measure, ...] = (
            *plan.dimensions,
            *plan.details,
            *plan.measures,
        )
        by_name = {o.name: (o.of, getattr(o, "grain", None), o.hidden) for o in outputs}
        order = [(by_name.get(o.by), o.descending) for o in plan.order if self.query.sortings]
        top = plan.top and (by_name.get(plan.top.by), plan.top.count)
        return frozenset(by_name.values()), plan.source, plan.where, bool(plan.having), top, *order


@dataclass
class Search:
    request: Request
    links: Links
    language: Language
    misfits: list[Misfit] = field(default_factory=list)
    # Every plan that compiled, cheapest first.
    found: list[tuple[Candidate, Component]] = field(default_factory=list)
    # Of the likeliest reading that passes over no word, whether or not it led to a plan.
    least_cost: float = 0.0

    def run(self) -> None:
        """Stops at the first reading that is too dear to rival the best plan."""
        if self.links.is_cut or self.links.unknown():
            return
        ranked = readings(self.links, self.request.catalog)
        if not ranked:
            return
        whole = (r for r in ranked if not any(x.kind in PASSABLE for x in r.mentions))
        self.least_cost = next(whole, ranked[0]).cost
        seen: dict[object, float] = {}
        most = ranked[0].cost + Cost.MOST_STRETCH
        for reading in ranked:
            firm = (c.cost + Cost.LEAD for c, _ in self.found)
            if reading.cost >= min([most, *firm]):
                break
            for candidate in self._candidates(reading):
                meaning = candidate.meaning
                if candidate.cost < seen.get(meaning, float("inf")):
                    seen[meaning] = candidate.cost
                    self.found = [pair for pair in self.found if pair[0].meaning != meaning]
                    self._compile(candidate)
            if not self.found and any(misfit.is_final for misfit in self.misfits):
                most = min(most, reading.cost + Cost.MOST_DODGE)
        self.found.sort(key=lambda pair: pair[0].cost)

    def _compile(self, candidate: Candidate) -> None:
        part = Part(candidate.plan, candidate.chart, component_id="c1")
        try:
            self.found.append((candidate, present(part, self.request)))
        except InvalidArgument as clash:
            self.misfits.append(Misfit(clash.message, is_final=clash.reason == "DOUBLE_COUNTING"))

    def _candidates(self, reading: Reading) -> Iterator[Candidate]:
        request = self.request
        try:
            query = interpret(reading, self.links, request, self.language)
            if request.previous and is_follow_up(query):
                yield from self._lowered(query, reading, self._last_page())
                return
            for meant in with_units_sold(query, reading, request.catalog, self.language):
                for variant in self._with_measure(meant):
                    yield from self._lowered(variant, reading, None)
        except Misfit as misfit:
            self.misfits.append(misfit)
        except InvalidArgument as outdated:
            self.misfits.append(Misfit(outdated.message))

    def _last_page(self) -> Part:
        last, *others = self.request.previous
        if others or isinstance(last.query, str):
            raise Misfit(ASK_IN_FULL)
        return Part(last.query, last.chart)

    def _lowered(self, query: q.Query, reading: Reading, last: Part | None) -> Iterator[Candidate]:
        things = [mention for mention in reading.mentions if mention.table]
        named = frozenset(name for x in things for name in (x.table, x.target.via) if name)
        dated = [*(c.noun for c in query.conditions if isinstance(c, q.Within)), *query.columns]
        time = next((n for n in dated if n.kind == "time" or (n.grain and n.target.column)), None)
        catalog, today = self.request.catalog, self.request.now.date()

        def lower(choices: Choices) -> m.Plan:
            scope = Scope(catalog, self.language, today, choices, named, query.way, time=time)
            return refine(last.plan, query, scope) if last else build(query, scope)

        for plan, choices in every_way(lower, self.misfits):
            cost = reading.cost + query.cost
            if last and last.plan.where and plan.where and query.conditions:
                # A new value is likelier to be for a column that the page already filters by.
                cost += Cost.PAIRED * ({*fields_of(plan.where)} == {*fields_of(last.plan.where)})
            chart = _chart(plan, query, last)
            yield Candidate(plan, cost, reading, query, chart, tuple(choices.places), bool(last))

    def _with_measure(self, query: q.Query) -> Iterator[q.Query]:
        """What "top 5 products" might rank by: a metric, or how many rows refer to each."""
        ranking, metrics = query.ranking, self.request.catalog.metrics
        is_bare = (
            query.share
            and query.measures == [ROWS]
            and not query.context
            and all(n.marker == "by" for n in query.columns)
        )
        if is_bare and metrics and not query.chart:
            # "Share by genre" is of the main metric.
            metric = self._metric(metrics[0])
            yield replace(
                query,
                measures=[metric],
                notes=[*query.notes, f"No measure was named, so it is {metric.text}."],
            )
            return
        if query.measures or not ranking or ranking.by or not ranking.subject:
            yield query
            return
        self.misfits.append(Misfit(SAY_WHAT_TO_RANK_BY))
        subject, links = ranking.subject, self.request.catalog.relationships
        children = [link.table for link in links if link.target == subject.table]
        counted = [subject.table] if subject.target.column else dict.fromkeys(children)
        for by in [*map(self._metric, metrics), *map(self._count, counted)][:_MOST_GUESSES]:
            yield replace(
                query,
                ranking=replace(ranking, by=by, shows_measure=True),
                is_guess=True,
                cost=query.cost + Cost.GUESS,
            )

    def _metric(self, metric: Metric) -> Mention:
        target = Target(metric.table, self.language.words_of(metric.name), metric=metric)
        return Mention(0, 0, " ".join(target.words), "metric", target=target)

    def _count(self, table: str) -> Mention:
        target = Target(table, self.language.words_of(table))
        return Mention(0, 0, " ".join(target.words), "table", target=target, function="count")


def _chart(plan: m.Plan, query: q.Query, last: Part | None) -> str | None:
    chart = query.chart or ("pie" if _is_split_whole(plan, query) else None)
    if last and not (chart or query.ranking) and plan.dimensions == last.plan.dimensions:
        chart = last.chart
    return "bar" if chart == "histogram" and plan.measures else chart


def _is_split_whole(plan: m.Plan, query: q.Query) -> bool:
    is_rate = any(isinstance(measure.of, m.Arithmetic) for measure in plan.measures[:1])
    is_split = len(plan.dimensions + plan.details[1:]) == 1
    is_one_figure = sum(not measure.hidden for measure in plan.measures) < 2
    return bool(query.share) and is_split and is_one_figure and not is_rate
