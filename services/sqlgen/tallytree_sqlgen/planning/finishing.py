"""Turns drafts into proposals: labels, titles and readings, in the user's language."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.drafts import MAX_COMPONENTS, Declined, Draft, Part
from tallytree_sqlgen.planning.fields import fields_of, table_at
from tallytree_sqlgen.planning.filters import filters_of
from tallytree_sqlgen.planning.labels import local_word, relabelled
from tallytree_sqlgen.planning.outcomes import (
    Choice,
    Clarification,
    Component,
    Proposal,
    Request,
)
from tallytree_sqlgen.planning.presentation import present
from tallytree_sqlgen.planning.titles import heading_for, label_of, scope_of
from tallytree_sqlgen.planning.wording import Wording, capitalised, wording
from tallytree_sqlgen.plans.model import Plan

_MEASURES_IN_A_TITLE = 3


def conclude(drafts: Sequence[Draft], request: Request) -> Proposal | Clarification:
    """Raises InvalidArgument for a plan that does not compile."""
    proposals = [_finish(draft, request) for draft in drafts]
    if len(drafts) == 1 and not drafts[0].label:
        return proposals[0]
    say = wording(request.language)
    candidates = [
        [draft.label for draft in drafts],
        [proposal.title for proposal in proposals],
        _told_apart(proposals, request),
        [" ".join(c.reading for c in proposal.components) for proposal in proposals],
    ]
    # The built-in planner's own labels are in English.
    is_foreign = request.language != "en" and any(d.label.isascii() for d in drafts)
    usable = (c for c in candidates[is_foreign:] if len(set(c)) == len(c))
    labels = next(usable, candidates[0])
    question = say("choices.which" if len(drafts) > 1 else "choices.this")
    return Clarification(question, tuple(map(Choice, labels, proposals)))


def _finish(draft: Draft, request: Request) -> Proposal:
    say, catalog = wording(request.language), request.catalog
    if len(draft.parts) > MAX_COMPONENTS:
        raise Declined("CANNOT_COMBINE", say("refusals.too_many", count=MAX_COMPONENTS))
    parts = [
        replace(part, query=relabelled(part.query, catalog, request.language))
        if isinstance(part.query, Plan)
        else part
        for part in draft.parts
    ]
    shared = shared_scope([part.query for part in parts], catalog, say) if len(parts) > 1 else []
    # The id of a removed component is not given to the one that is added with it.
    taken = [p.component_id for p in parts] + [c.component_id for c in request.previous]
    is_edit = any(part.component_id for part in parts)
    numbers = [int(name[1:]) for name in taken if name[1:].isdecimal() and len(name) < 9]
    fresh = (f"c{number}" for number in count(max(numbers, default=0) + 1 if is_edit else 1))
    components = tuple(
        _component(part, part.component_id or next(fresh), shared, request) for part in parts
    )
    title = components[0].title
    if len(parts) > 1:
        title = say.listed([draft.title or subject_of(parts, say), *shared], "comma")
    return Proposal(title, components, "builtin", request.language, theme=draft.theme)


def shared_scope(queries: Sequence[Plan | str], catalog: Catalog, say: Wording) -> list[str]:
    """The filters that every component has, which the page's title says once for all."""
    scopes = [
        scope_of(filters_of(q), q, catalog, say) if isinstance(q, Plan) else [] for q in queries
    ]
    return [text for text in scopes[0] if all(text in scope for scope in scopes)]


def subject_of(parts: Sequence[Part], say: Wording) -> str:
    plans = [part.query for part in parts if isinstance(part.query, Plan)]
    labels = list(dict.fromkeys(label_of(plan.measures[0]) for plan in plans if plan.measures))
    # "Share of revenue" adds nothing to "revenue".
    plain = [label for label in labels if not any(x != label and x in label for x in labels)]
    return capitalised(say.listed(plain[:_MEASURES_IN_A_TITLE]) or say("titles.page"))


def _component(part: Part, component_id: str, shared: list[str], request: Request) -> Component:
    if isinstance(plan := part.query, str):
        return Component(component_id, part.title, part.chart or "table", plan, part.remarks)
    say, catalog = wording(request.language), request.catalog
    own = [text for text in scope_of(filters_of(plan), plan, catalog, say) if text not in shared]
    title = say.listed([part.title or heading_for(plan, say), *own], "comma")
    return present(replace(part, title=title, component_id=component_id), request)


def _told_apart(proposals: Sequence[Proposal], request: Request) -> list[str]:
    """Each title, and the columns that only its own page reads."""

    def places(proposal: Proposal) -> list[str]:
        found = []
        for plan in (c.query for c in proposal.components if isinstance(c.query, Plan)):
            for field in fields_of(plan):
                table = table_at(field.path, plan, request.catalog)
                links = [request.catalog.relationship(h.relationship) for h in field.path[-1:]]
                twins = [x for x in links if request.catalog.links_between(x.table, x.target)[1:]]
                names = [*(x.columns[0] for x in twins), table.name if table else "", field.column]
                found.append(" · ".join(local_word(n, request.language) for n in names if n))
        return list(dict.fromkeys(found))

    read = [places(proposal) for proposal in proposals]
    return [
        f"{proposal.title}: {', '.join(p for p in own if not all(p in other for other in read))}"
        for proposal, own in zip(proposals, read, strict=True)
    ]
