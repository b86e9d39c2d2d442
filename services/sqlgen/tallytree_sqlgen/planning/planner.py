"""Chooses who plans a request: the built-in planner, the model, or one after the other."""

import asyncio

import structlog

from tallytree.errors import FailedPrecondition, TallytreeError
from tallytree_runtime.model.client import connect_model
from tallytree_runtime.peers import Peers
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.planning.builtin.search import Verdict
from tallytree_sqlgen.planning.builtin.similar import SimilarNames
from tallytree_sqlgen.planning.by_model.planner import plan_with_model
from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import Decision, NotAboutData, Outcome, Refusal, Request
from tallytree_sqlgen.planning.suggestions import suggest_questions

log = structlog.get_logger()


class Planner:
    def __init__(self, settings: Settings, peers: Peers) -> None:
        self._settings = settings
        self._model = None if settings.planner == "builtin" else connect_model(settings)
        self._similar = SimilarNames(peers)
        if settings.planner == "model" and self._model is None:
            raise FailedPrecondition(
                "NO_MODEL",
                "TALLYTREE_PLANNER is model, but no model is set. "
                "Give TALLYTREE_MODEL_URL and TALLYTREE_MODEL.",
            )

    async def close(self) -> None:
        if self._model:
            await self._model.close()

    async def plan(self, request: Request) -> Decision:
        notes: list[str] = []
        verdict = await asyncio.to_thread(plan_page, request)
        outcome = await self._ask_model(request, verdict, notes)
        outcome = outcome or await self._offer_similar(request, verdict, notes) or verdict.outcome
        if isinstance(outcome, Refusal | NotAboutData):
            return Decision(
                outcome, tuple(notes), await asyncio.to_thread(suggest_questions, request)
            )
        return Decision(outcome, tuple(notes))

    async def _ask_model(
        self, request: Request, verdict: Verdict, notes: list[str]
    ) -> Outcome | None:
        if self._model is None or (
            self._settings.planner == "auto" and _is_settled(request, verdict)
        ):
            return None
        try:
            budget = self._settings.model_input_tokens
            return await plan_with_model(self._model, request, verdict.tables, budget)
        except TallytreeError as failure:
            log.warning("the model could not plan", reason=failure.reason)
            if not isinstance(verdict.outcome, NotAboutData):
                notes.append(f"The built-in planner stood in for the model. {failure.message}")
            return None

    async def _offer_similar(
        self, request: Request, verdict: Verdict, notes: list[str]
    ) -> Outcome | None:
        refusal = verdict.outcome
        if not (isinstance(refusal, Refusal) and refusal.unknown_words and verdict.tables):
            return None
        try:
            return await self._similar.suggest(request, refusal.unknown_words)
        except TallytreeError as failure:
            log.warning("no embeddings", reason=failure.reason)
            notes.append("Memory is down, so I could not look for words of similar meaning.")
            return None


def _is_settled(request: Request, verdict: Verdict) -> bool:
    """Whether a model could add nothing to the built-in planner's verdict."""
    if isinstance(verdict.outcome, NotAboutData):
        # The built-in planner can tell only in English, and "no, the other one" may be a follow-up.
        is_latin = all(ord(letter) < 0x250 for letter in request.text if letter.isalpha())
        return is_latin and not request.previous
    # A remembered definition may change what the words mean, and only the model reads those.
    return verdict.is_exact and (isinstance(verdict.outcome, Refusal) or not request.facts)
