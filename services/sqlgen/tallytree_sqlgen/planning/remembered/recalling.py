"""Plans a request with no model in the light of what the user said and confirmed before."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.planning.composing import PageVerdict
from tallytree_sqlgen.planning.drafts import Part
from tallytree_sqlgen.planning.outcomes import (
    Clarification,
    Fact,
    NotAboutData,
    Outcome,
    Proposal,
    Refusal,
    Request,
    is_read_only,
)
from tallytree_sqlgen.planning.presentation import present, remarks_in
from tallytree_sqlgen.planning.remembered import fiscal
from tallytree_sqlgen.planning.remembered.definitions import definition_in
from tallytree_sqlgen.planning.remembered.examples import confirmed_page
from tallytree_sqlgen.planning.remembered.words import languages, plain
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans.model import Plan
from tallytree_sqlgen.plans.paths import walk

PlanPage = Callable[[Request], PageVerdict]

_MAX_REWORDINGS = 9


def plan_recalling(request: Request, plan: PlanPage) -> PageVerdict:
    verdict = _with_fiscal_year(request, lambda asked: _with_definitions(asked, plan))
    with suppress(InvalidArgument):  # The schema has changed under the example.
        if not verdict.is_edit and (confirmed := confirmed_page(request)):
            return replace(verdict, outcome=confirmed, is_exact=True, notes=(), explanation=())
    return verdict


def _with_definitions(request: Request, plan: PlanPage) -> PageVerdict:
    texts, used = [plain(request.text)], []
    for definition in filter(None, map(definition_in, request.facts)):
        if definition.term.search(texts[0]):
            reworded = (new for text in texts for new in definition.rewordings(text))
            texts = list(islice(reworded, _MAX_REWORDINGS))
            used.append(definition.fact)
    literal = plan(request)
    # "What is my region?" asks for the fact itself.
    if not used or (isinstance(literal.outcome, NotAboutData) and _is_no_follow_up(request)):
        return literal
    for text in texts:
        verdict = plan(replace(request, text=text))
        if isinstance(verdict.outcome, Proposal | Clarification):
            outcome = _each_proposal(verdict.outcome, lambda proposal: _using(proposal, used))
            return replace(verdict, outcome=outcome, language=literal.language)
    if isinstance(literal.outcome, NotAboutData) or is_read_only(literal.outcome):
        return literal
    # Answering without the definition would be answering another question.
    message = languages()[literal.language].unusable.format(fact=used[0].text)
    return replace(literal, outcome=Refusal("NOT_UNDERSTOOD", message), is_exact=False)


def _is_no_follow_up(request: Request) -> bool:
    return not request.previous or request.text.rstrip().endswith(("?", "？"))


def _with_fiscal_year(request: Request, plan: PlanPage) -> PageVerdict:
    ordinary = fiscal.on_the_calendar(request.text)
    if ordinary == request.text or _has_fiscal_columns(request):
        return plan(request)
    verdict = plan(replace(request, text=ordinary))
    if not isinstance(verdict.outcome, Proposal | Clarification):
        return verdict
    words = languages()[verdict.language]
    known = next(((f, month) for f in request.facts if (month := fiscal.first_month(f))), None)
    if known is None:
        return replace(
            verdict, outcome=Refusal("NO_SUCH_DATA", words.no_fiscal_year), is_exact=False
        )
    fact, month = known
    is_numbered = bool(re.search(r"\d{4}", ordinary))
    is_relative = not is_numbered and fiscal.says_relative_year(ordinary)
    latest_by = None if is_numbered or is_relative else request.now.date()
    ahead = int(is_relative and request.now.month >= month)
    kept = {node for c in request.previous if isinstance(c.query, Plan) for node in walk(c.query)}

    def move(proposal: Proposal) -> Proposal:
        components, asked = list(proposal.components), replace(request, language=proposal.language)
        for number, old in enumerate(components):
            if (
                isinstance(old.query, Plan)
                and (new := fiscal.moved(old.query, month, latest_by, kept, ahead)) != old.query
            ):
                title = old.title if len(components) > 1 else ""
                part = Part(new, old.chart, title, old.component_id, remarks_in(old, asked))
                components[number] = present(part, asked)
        if month != 1 and tuple(components) == proposal.components:
            raise InvalidArgument("CANNOT_COMBINE", words.no_fiscal_use)
        title = proposal.title if components[1:] else components[0].title
        # The name of a period may have said so already.
        if wording(proposal.language)("periods.fiscal", name="") not in title:
            title = words.marked.format(title=title)
        return _using(replace(proposal, title=title, components=tuple(components)), [fact])

    try:
        return replace(verdict, outcome=_each_proposal(verdict.outcome, move))
    except InvalidArgument as misfit:
        return replace(verdict, outcome=Refusal("CANNOT_COMBINE", misfit.message), is_exact=False)


def _has_fiscal_columns(request: Request) -> bool:
    names = (c.name.replace("_", " ") + " " for t in request.catalog.tables for c in t.columns)
    return any(fiscal.on_the_calendar(name) != name for name in names)


def _each_proposal(
    outcome: Proposal | Clarification, change: Callable[[Proposal], Proposal]
) -> Outcome:
    if isinstance(outcome, Proposal):
        return change(outcome)
    choices = (replace(choice, proposal=change(choice.proposal)) for choice in outcome.choices)
    return replace(outcome, choices=tuple(choices))


def _using(proposal: Proposal, facts: Sequence[Fact]) -> Proposal:
    used = (*proposal.used_memory_ids, *(fact.memory_id for fact in facts))
    return replace(proposal, used_memory_ids=tuple(dict.fromkeys(used)))
