"""Puts questions about one component at a time to the built-in planner."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.search import Verdict, plan_builtin
from tallytree_sqlgen.planning.drafts import Declined, Part
from tallytree_sqlgen.planning.localising import local_refusal
from tallytree_sqlgen.planning.outcomes import (
    Clarification,
    Component,
    Proposal,
    Refusal,
    Request,
)
from tallytree_sqlgen.planning.presentation import remarks_in
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans.model import Plan


class Asker:
    """`request` is in English words, but has the user's language."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.catalog = request.catalog
        self.say = wording(request.language)
        self._verdicts: dict[tuple[str, Part | None], Verdict] = {}

    def verdict(self, text: str, refining: Part | None = None) -> Verdict:
        if (text, refining) not in self._verdicts:
            previous = (
                (Component("c1", refining.title, refining.chart or "", refining.query),)
                if refining
                else ()
            )
            asked = replace(self.request, text=text, previous=previous, language="en")
            self._verdicts[text, refining] = plan_builtin(asked)
        return self._verdicts[text, refining]

    def readings(self, text: str, refining: Part | None = None) -> list[Part]:
        """One if the words are clear, several or a labelled one if not, none if they fail."""
        return self.parts_of(self.verdict(text, refining))

    def parts_of(self, verdict: Verdict) -> list[Part]:
        match verdict.outcome:
            case Proposal(components=(component,)):
                return [replace(self._part(component), is_exact=verdict.is_exact)]
            case Clarification(choices=choices):
                return [
                    replace(self._part(c.proposal.components[0]), label=c.label, is_exact=False)
                    for c in choices
                ]
        return []

    def declined(self, text: str, refining: Part | None = None, before: str = "") -> Declined:
        """Why these words have no reading."""
        outcome = self.verdict(text, refining).outcome
        if not isinstance(outcome, Refusal):
            outcome = Refusal("NOT_UNDERSTOOD", wording()("refusals.NOT_UNDERSTOOD"))
        refusal = local_refusal(outcome, self.request)
        return Declined(
            refusal.reason, f"{before} {refusal.message}".strip(), refusal.unknown_words
        )

    def _part(self, component: Component) -> Part:
        assert isinstance(component.query, Plan)
        remarks = remarks_in(component, replace(self.request, language="en"))
        return Part(component.query, component.chart, remarks=remarks)
