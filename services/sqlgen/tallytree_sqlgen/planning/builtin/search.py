"""Searches every reading for plans, and decides whether to answer, ask or decline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.planning.builtin.binding import Candidate, bind
from tallytree_sqlgen.planning.builtin.follow_ups import is_follow_up, refine
from tallytree_sqlgen.planning.builtin.intent import Intent
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.builtin.linking import Links, link
from tallytree_sqlgen.planning.builtin.mentions import Cost, Misfit
from tallytree_sqlgen.planning.builtin.pieces import Scope
from tallytree_sqlgen.planning.builtin.readings import Reading, readings
from tallytree_sqlgen.planning.builtin.roles import intents
from tallytree_sqlgen.planning.builtin.triage import asks_to_write, is_about_data
from tallytree_sqlgen.planning.builtin.vocabulary import vocabulary_of
from tallytree_sqlgen.planning.outcomes import (
    Choice,
    Clarification,
    NotAboutData,
    Outcome,
    Proposal,
    Refusal,
    Request,
    refuse_to_write,
)
from tallytree_sqlgen.planning.presentation import present
from tallytree_sqlgen.plans.model import Plan

PLANNER = "builtin"

_MAX_CHOICES = 4
_MAX_TOKENS = 80
_MAX_NAMED_WORDS = 6
# When the plain reading of a request fails, a far-fetched one that works is no answer.
_MAX_STRETCH = 1.5


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    # Every word was linked as written, and one plan clearly leads.
    is_exact: bool = False
    # The tables that the request's words point to, likeliest first.
    tables: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Found:
    candidate: Candidate
    reading: Reading
    chart: str | None


@dataclass
class _Search:
    request: Request
    misfits: list[Misfit] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)

    def leaders(self, links: Links) -> list[tuple[_Found, Proposal]]:
        """The best plan that compiles, and those that are too close to it to be ruled out."""
        found = sorted(self._all(links), key=lambda f: (f.candidate.is_guess, f.candidate.cost))
        leaders: list[tuple[_Found, Proposal]] = []
        seen = set()
        for one in found:
            best = leaders[0][0].candidate if leaders else one.candidate
            if not best.is_guess and (
                one.candidate.is_guess or one.candidate.cost >= best.cost + Cost.LEAD
            ):
                break
            meaning = _meaning(one.candidate)
            if meaning not in seen and len(leaders) < _MAX_CHOICES:
                seen.add(meaning)
                try:
                    leaders.append((one, self._propose(one)))
                except InvalidArgument as clash:
                    self.clashes.append(clash.message)
        return leaders

    def _all(self, links: Links) -> Iterator[_Found]:
        ranked = readings(links)
        for reading in ranked:
            if reading.cost > ranked[0].cost + _MAX_STRETCH:
                return
            try:
                for intent in intents(reading, self.request.catalog):
                    yield from self._bound(intent, reading)
            except Misfit as misfit:
                self.misfits.append(misfit)

    def _bound(self, intent: Intent, reading: Reading) -> Iterator[_Found]:
        request = self.request
        scope = Scope(request.catalog, english(), "", request.now.date())
        try:
            if not (request.previous and is_follow_up(intent)):
                for candidate in bind(intent, scope, self.misfits):
                    yield _Found(candidate, reading, intent.chart)
                return
            last = request.previous[0]
            if len(request.previous) > 1 or not isinstance(last.query, Plan):
                raise Misfit("I can't change that page without a language model. Ask in full.")
            for candidate in refine(last.query, intent, scope):
                same_groups = candidate.plan.dimensions == last.query.dimensions
                kept = last.chart if same_groups and not intent.ranking else None
                yield _Found(candidate, reading, intent.chart or kept)
        except Misfit as misfit:
            self.misfits.append(misfit)
        except InvalidArgument as outdated:
            self.clashes.append(outdated.message)

    def _propose(self, found: _Found) -> Proposal:
        request = self.request
        component = present("c1", found.candidate.plan, request.catalog, request.now, found.chart)
        taken = [
            f'Took "{m.text}" as "{m.taken_for}".' for m in found.reading.mentions if m.taken_for
        ]
        component = replace(component, reading=" ".join([component.reading, *taken]))
        return Proposal(component.title, (component,), PLANNER)


def plan_builtin(request: Request) -> Verdict:
    language = english()
    vocabulary = vocabulary_of(request.catalog, language)
    links = link(request.text, vocabulary, language, request.now.date(), _MAX_TOKENS)
    named = sorted((m for m in links.mentions if m.targets), key=lambda m: (not m.is_noun, m.cost))
    tables = tuple(dict.fromkeys(target.table for m in named for target in m.targets))
    if asks_to_write(links, language):
        return Verdict(refuse_to_write(), is_exact=True, tables=tables)
    if not is_about_data(links, has_page=bool(request.previous)):
        return Verdict(NotAboutData(), tables=tables)
    if links.is_cut:
        message = f"Without a language model I read requests of up to {_MAX_TOKENS} words."
        return Verdict(Refusal("NOT_UNDERSTOOD", message), tables=tables)
    if unknown := links.unknown_phrases():
        return Verdict(_name_unknown_words(unknown), tables=tables)

    search = _Search(request)
    leaders = search.leaders(links)
    if not leaders:
        return Verdict(_explain_failure(search), tables=tables)
    best, proposal = leaders[0]
    if len(leaders) > 1 or best.candidate.is_guess:
        return Verdict(_ask(leaders), tables=tables)
    return Verdict(proposal, not any(m.taken_for for m in best.reading.mentions), tables)


def _meaning(candidate: Candidate) -> object:
    """Equal for plans that differ only in what their columns are called."""
    plan = candidate.plan
    groups = [(d.of, d.grain) for d in (*plan.dimensions, *plan.details)]
    rest = (plan.source, plan.where, bool(plan.having), plan.top and plan.top.count)
    return (*groups, *(measure.of for measure in plan.measures), *rest)


def _ask(leaders: Sequence[tuple[_Found, Proposal]]) -> Clarification:
    common = set.intersection(*(set(found.candidate.places) for found, _ in leaders))
    labels = []
    for found, proposal in leaders:
        own = [place for place in found.candidate.places if place not in common]
        is_told_apart = sum(other.title == proposal.title for _, other in leaders) == 1
        labels.append(proposal.title if is_told_apart else f"{proposal.title}: {', '.join(own)}")
    if len(set(labels)) < len(labels):
        labels = [proposal.components[0].reading for _, proposal in leaders]
    question = "Which do you mean?" if len(leaders) > 1 else "Do you mean this?"
    choices = (
        Choice(label, proposal) for label, (_, proposal) in zip(labels, leaders, strict=True)
    )
    return Clarification(question, tuple(choices))


def _name_unknown_words(unknown: list[str]) -> Refusal:
    named = [phrase[:60] for phrase in unknown[:_MAX_NAMED_WORDS]]
    listed = " or ".join(f'"{phrase}"' for phrase in named)
    message = f"I can't find {listed} in this data, and I won't answer by leaving words out."
    return Refusal("NO_SUCH_DATA", message, tuple(named))


def _explain_failure(search: _Search) -> Refusal:
    hints = [*search.clashes, *(misfit.hint for misfit in search.misfits if misfit.hint)]
    if hints:
        return Refusal("CANNOT_COMBINE", hints[0])
    message = "I know each of those words, but not how they fit together. Try a simpler wording."
    return Refusal("NOT_UNDERSTOOD", message)
