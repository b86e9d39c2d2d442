"""Keeps a page that the built-in planner can make from waiting on a model that hangs."""

import time
from dataclasses import replace

from tallytree.errors import DeadlineExceeded
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.endpoint import Endpoint
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.planning.by_model.planner import plan_with_model
from tallytree_sqlgen.planning.composing import PageVerdict
from tallytree_sqlgen.planning.outcomes import Outcome, Request

_REST_SECONDS = 60


class DispensableModel:
    """It gets less time to begin its reply, and after a silence it is left alone for a while."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        if settings.planner == "auto" and settings.fallback_seconds < endpoint.timeout_seconds:
            endpoint = replace(
                endpoint,
                timeout_seconds=settings.fallback_seconds,
                timeout_setting="TALLYTREE_FALLBACK_SECONDS",
            )
        self._endpoint = endpoint
        self._settings = settings
        self._model = ModelClient(endpoint)
        self._rests_until = 0.0

    async def plan(self, request: Request, verdict: PageVerdict) -> Outcome | None:
        if time.monotonic() < self._rests_until:
            raise self._endpoint.timed_out()
        try:
            return await plan_with_model(self._model, request, verdict.tables, self._settings)
        except DeadlineExceeded:
            self._rests_until = time.monotonic() + _REST_SECONDS
            raise

    async def close(self) -> None:
        await self._model.close()
