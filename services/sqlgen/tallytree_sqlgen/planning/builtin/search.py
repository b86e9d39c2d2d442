"""Searches a request for plans, and decides whether to answer, ask or decline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.planning.builtin.candidates import Candidate, Search
from tallytree_sqlgen.planning.builtin.confidence import is_confident
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.explaining import explain, owned_up
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.builtin.links.fitting import fit
from tallytree_sqlgen.planning.builtin.links.linking import link
from tallytree_sqlgen.planning.builtin.triage import asks_to_write, is_about_data
from tallytree_sqlgen.planning.builtin.vocabulary import vocabulary_of
from tallytree_sqlgen.planning.outcomes import (
    Choice,
    Clarification,
    Component,
    NotAboutData,
    Outcome,
    Proposal,
    Refusal,
    Request,
    refuse_to_write,
)

PLANNER = "builtin"

_MAX_CHOICES = 4
_MAX_TOKENS = 80
_MAX_NAMED_WORDS = 6


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    # Every word was linked as written, and one plan clearly leads.
    is_exact: bool = False
    # The tables that the request's words point to, likeliest first.
    tables: tuple[str, ...] = ()
    # Lines that say which words linked to what, and which plans were weighed.
    explanation: tuple[str, ...] = ()
    # The likeliest plan is the last page's, changed.
    is_follow_up: bool = False


def plan_builtin(request: Request) -> Verdict:
    try:
        search = prepare_search(request)
    except InvalidArgument as impossible:  # A period such as "since 5000 years ago".
        return Verdict(Refusal("CANNOT_COMBINE", impossible.message))
    links = search.links
    named = sorted((m for m in links.mentions if m.table), key=lambda m: (not m.is_noun, m.cost))
    tables = tuple(dict.fromkeys(mention.table for mention in named))
    if asks_to_write(links, search.language):
        return Verdict(refuse_to_write(), is_exact=True, tables=tables)
    if not is_about_data(links, has_page=bool(request.previous)):
        return Verdict(NotAboutData(), tables=tables)
    search.run()
    outcome, is_exact = _decide(search)
    is_follow_up = any(candidate.is_follow_up for candidate, _ in search.found[:1])
    return Verdict(outcome, is_exact, tables, explain(search), is_follow_up)


def prepare_search(request: Request) -> Search:
    language = english()
    vocabulary = vocabulary_of(request.catalog, language)
    links = link(request.text, vocabulary, language, request.now.date(), _MAX_TOKENS)
    page = {c.query.source for c in request.previous if not isinstance(c.query, str)}
    return Search(request, fit(links, request.catalog, language, page), language)


def _decide(search: Search) -> tuple[Outcome, bool]:
    if not search.found:
        return _decline(search), False
    best = search.found[0][0]
    leaders = [
        (candidate, _propose(candidate, component))
        for candidate, component in search.found[:_MAX_CHOICES]
        if best.query.is_guess or candidate.cost < best.cost + Cost.LEAD
    ]
    if len(leaders) > 1 or best.query.is_guess or not is_confident(search):
        return _ask(leaders), False
    is_loose = best.query.passed_over or any(m.taken_for for m in best.reading.mentions)
    return leaders[0][1], not is_loose


def _propose(candidate: Candidate, component: Component) -> Proposal:
    reading = " ".join([component.reading, *owned_up(candidate)])
    return Proposal(component.title, (replace(component, reading=reading),), PLANNER)


def _ask(leaders: Sequence[tuple[Candidate, Proposal]]) -> Clarification:
    def places(candidate: Candidate) -> list[str]:
        things = (m.target for m in candidate.reading.mentions if m.table)
        said = (english().words_of(f"{thing.table} {thing.column or ''}") for thing in things)
        return list(dict.fromkeys([*map(" ".join, said), *candidate.places]))

    common = set.intersection(*(set(places(candidate)) for candidate, _ in leaders))
    labels = []
    for candidate, proposal in leaders:
        own = ", ".join(place for place in places(candidate) if place not in common)
        is_told_apart = sum(other.title == proposal.title for _, other in leaders) == 1
        labels.append(proposal.title if is_told_apart else f"{proposal.title}: {own}")
    if len(set(labels)) < len(labels):
        labels = [proposal.components[0].reading for _, proposal in leaders]
    question = (
        "Which do you mean?"
        if len(leaders) > 1
        else " ".join([*_doubts(leaders[0][0]), "Do you mean this?"])
    )
    choices = (
        Choice(label, proposal) for label, (_, proposal) in zip(labels, leaders, strict=True)
    )
    return Clarification(question, tuple(choices))


def _doubts(candidate: Candidate) -> list[str]:
    """A question names the words that its one choice changed or left out."""
    return [line for line in owned_up(candidate) if line not in candidate.query.notes]


def _decline(search: Search) -> Refusal:
    links = search.links
    if links.is_cut:
        message = f"Without a language model I read requests of up to {_MAX_TOKENS} words."
        return Refusal("NOT_UNDERSTOOD", message)
    first = search.misfits[0] if search.misfits else None
    word = first.word if first else None
    if links.unknown():
        return _name_unknown_words(links.unknown_phrases(guesses=False))
    if word and word.kind in ("guess", "verb", "vague", "member", "text", "way"):
        return _name_unknown_words([word.text])
    if hint := next((misfit.hint for misfit in search.misfits if misfit.hint), None):
        return Refusal("CANNOT_COMBINE", hint)
    what = f'how "{word.text[:60]}" fits with the rest' if word else "how they fit together"
    return Refusal(
        "NOT_UNDERSTOOD", f"I know each of those words, but not {what}. Try a simpler wording."
    )


def _name_unknown_words(unknown: list[str]) -> Refusal:
    named = [phrase[:60] for phrase in unknown[:_MAX_NAMED_WORDS]]
    listed = " or ".join(f'"{phrase}"' for phrase in named)
    message = f"I can't find {listed} in this data, and I won't answer by leaving words out."
    return Refusal("NO_SUCH_DATA", message, tuple(named))
