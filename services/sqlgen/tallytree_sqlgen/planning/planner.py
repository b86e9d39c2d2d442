"""Chooses who plans a request: the built-in planner, the model, or one after the other."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

import structlog

from tallytree.errors import FailedPrecondition, TallytreeError
from tallytree_runtime.model.client import connect_model
from tallytree_runtime.model.endpoint import read_endpoint
from tallytree_runtime.peers import Peers
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry import metrics
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.similar import SimilarNames
from tallytree_sqlgen.planning.by_model.planner import plan_with_model
from tallytree_sqlgen.planning.by_model.rewriting import rewrite_sql
from tallytree_sqlgen.planning.composing import PageVerdict, ask_in_own_language, plan_page
from tallytree_sqlgen.planning.extraction import extract
from tallytree_sqlgen.planning.outcomes import (
    Clarification,
    Decision,
    NotAboutData,
    Outcome,
    Proposal,
    Refusal,
    Request,
)
from tallytree_sqlgen.planning.patience import DispensableModel
from tallytree_sqlgen.planning.remembered.recalling import plan_recalling
from tallytree_sqlgen.planning.suggestions import suggest_questions
from tallytree_sqlgen.planning.wording import wording

log = structlog.get_logger()

_OUTCOMES = {Proposal: "page", Clarification: "question", Refusal: "refusal", NotAboutData: "chat"}


class Planner:
    def __init__(self, settings: Settings, peers: Peers) -> None:
        self._settings = settings
        self._model = None if settings.planner == "builtin" else connect_model(settings)
        endpoint = read_endpoint(settings) if self._model else None
        self._dispensable = DispensableModel(endpoint, settings) if endpoint else None
        self._similar = SimilarNames(peers)
        if settings.planner == "model" and self._model is None:
            raise FailedPrecondition(
                "NO_MODEL",
                "TALLYTREE_PLANNER is model, but no model is set. "
                "Give TALLYTREE_MODEL_URL and TALLYTREE_MODEL.",
            )

    async def close(self) -> None:
        for model in (self._model, self._dispensable):
            if model:
                await model.close()

    async def plan(self, request: Request) -> Decision:
        with_themes = partial(plan_page, own_themes=self._settings.folder("themes"))
        verdict = await asyncio.to_thread(plan_recalling, request, with_themes)
        request = replace(request, language=verdict.language)
        notes: list[str] = []
        outcome = await self._ask_model(request, verdict, notes)
        planner = "model" if outcome else "builtin"
        outcome = outcome or await self._offer_similar(request, verdict, notes)
        decision = Decision(outcome or verdict.outcome, tuple(notes), language=request.language)
        metrics.PLANS.add(planner, _OUTCOMES[type(decision.outcome)])
        if outcome is None:
            notes += verdict.notes
            decision = replace(decision, notes=tuple(notes), explanation=verdict.explanation)
        if isinstance(decision.outcome, Proposal):
            proposal = _naming_memories(decision.outcome, request)
            extraction = extract(proposal, request.catalog, request.now)
            return replace(decision, outcome=proposal, extraction=extraction)
        if isinstance(decision.outcome, Refusal | NotAboutData):
            suggestions = await asyncio.to_thread(suggest_questions, request)
            return replace(decision, suggestions=suggestions)
        return decision

    async def rewrite_sql(
        self,
        catalog: Catalog,
        now: datetime,
        request_text: str,
        sql: str,
        conditions: Sequence[str],
    ) -> str:
        """SQL that obeys `conditions`, which are English sentences, and has passed the guard.

        Raises FailedPrecondition (CANNOT_FILTER). The model client's errors pass through.
        """
        if self._model is None:
            raise FailedPrecondition(
                "CANNOT_FILTER",
                "This component is SQL, and only a language model can write it again for other "
                "filter values. Configure a model, or ask again with the filter in words.",
            )
        return await rewrite_sql(
            self._model, self._settings, catalog, now, request_text, sql, conditions
        )

    async def _ask_model(
        self, request: Request, verdict: PageVerdict, notes: list[str]
    ) -> Outcome | None:
        if self._model is None or (
            self._settings.planner == "auto" and _is_settled(request, verdict)
        ):
            return None
        try:
            if self._dispensable and isinstance(verdict.outcome, Proposal | Clarification):
                return await self._dispensable.plan(request, verdict)
            return await plan_with_model(self._model, request, verdict.tables, self._settings)
        except TallytreeError as failure:
            log.warning("the model could not plan", reason=failure.reason)
            metrics.FALLBACKS.add(failure.reason)
            if not isinstance(verdict.outcome, NotAboutData):
                notes.append(wording(request.language)("notes.model_down", why=failure.message))
            return None

    async def _offer_similar(
        self, request: Request, verdict: PageVerdict, notes: list[str]
    ) -> Outcome | None:
        refusal = verdict.outcome
        if not (isinstance(refusal, Refusal) and refusal.unknown_words and verdict.tables):
            return None
        translated, unknown = verdict.translated or request, refusal.unknown_words
        try:
            guess = await self._similar.suggest(replace(translated, language="en"), unknown)
        except TallytreeError as failure:
            log.warning("no embeddings", reason=failure.reason)
            notes.append(wording(request.language)("notes.memory_down"))
            return None
        if guess is None or request.language == "en":
            return guess
        return await asyncio.to_thread(ask_in_own_language, guess, unknown, translated)


def _is_settled(request: Request, verdict: PageVerdict) -> bool:
    """Whether a model could add nothing to the built-in planner's verdict."""
    if isinstance(verdict.outcome, NotAboutData):
        # The built-in planner knows few foreign words, and "no, the other one" may be a follow-up.
        is_latin = all(ord(letter) < 0x250 for letter in request.text if letter.isalpha())
        return is_latin and not request.previous
    outcome = verdict.outcome
    if isinstance(outcome, Proposal) and outcome.theme:
        return True  # The model knows no templates.
    # A fact in words that only the model can read may change what the request means.
    is_informed = isinstance(outcome, Proposal) and outcome.used_memory_ids
    is_fixed = isinstance(outcome, Refusal) or verdict.is_edit or is_informed or not request.facts
    return verdict.is_exact and bool(is_fixed)


def _naming_memories(proposal: Proposal, request: Request) -> Proposal:
    used = [fact.text for fact in request.facts if fact.memory_id in proposal.used_memory_ids]
    if not used:
        return proposal
    say = wording(request.language)
    facts = say.quoted((" ".join(text.split())[:200] for text in used), "comma")
    sentence = say("notes.memories", facts=facts)
    components = (replace(c, reading=f"{c.reading} {sentence}") for c in proposal.components)
    return replace(proposal, components=tuple(components))
