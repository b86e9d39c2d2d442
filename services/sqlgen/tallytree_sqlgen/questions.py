"""Gives a planner everything that a request in words needs."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from tallytree.errors import InvalidArgument
from tallytree_runtime.identity import Principal
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.library import Pages
from tallytree_sqlgen.planning.outcomes import Component, Decision, Example, Fact, Proposal, Request
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.planning.suggestions import suggest_questions
from tallytree_sqlgen.queries import are_at_hand, prepare
from tallytree_sqlgen.sources.model import Source
from tallytree_sqlgen.sources.registry import Sources

_SUGGESTIONS = 4
_MOST_SUGGESTIONS = 12


@dataclass(frozen=True)
class Question:
    text: str
    source: str
    now: datetime
    previous_page_id: str = ""
    facts: Sequence[Fact] = ()
    # What the user turned down. `text` is then the reason, and refines this instead of the page.
    rejected: Proposal | None = None
    examples: Sequence[Example] = ()


def check_length(text: str, settings: Settings) -> None:
    if len(text) > settings.max_message_characters:
        raise InvalidArgument(
            "MESSAGE_TOO_LONG",
            f"The request has {len(text)} characters, and the limit is "
            f"{settings.max_message_characters}. Make it shorter.",
        )


class Questions:
    def __init__(
        self, settings: Settings, planner: Planner, sources: Sources, pages: Pages
    ) -> None:
        self._settings = settings
        self._planner = planner
        self._sources = sources
        self._pages = pages

    async def plan(self, principal: Principal, question: Question) -> tuple[Source, Decision]:
        if not question.text.strip():
            raise InvalidArgument(
                "EMPTY_MESSAGE", 'The request is empty. Ask something, such as "revenue by month".'
            )
        check_length(question.text, self._settings)
        source, catalog = await self._sources.open(principal, question.source)
        request = Request(
            question.text,
            catalog,
            question.now,
            facts=tuple(question.facts),
            examples=tuple(question.examples),
        )
        previous = question.rejected or await self._page(principal, question, source, catalog)
        if previous and (components := await _runnable(previous, request)):
            request = replace(
                request,
                previous=components,
                previous_title=previous.title,
                language=previous.language,
            )
        return source, await self._planner.plan(request)

    async def suggest(
        self, principal: Principal, named: str, language: str, count: int, now: datetime
    ) -> tuple[Source, tuple[str, ...]]:
        if count < 0:
            raise InvalidArgument("INVALID_COUNT", "count can't be negative.")
        source, catalog = await self._sources.open(principal, named)
        code = re.split("[-_]", language.lower())[0]
        request = Request("", catalog, now, language=code if code in ("zh", "ru") else "en")
        wanted = min(count or _SUGGESTIONS, _MOST_SUGGESTIONS)
        return source, await asyncio.to_thread(suggest_questions, request, wanted)

    async def _page(
        self, principal: Principal, question: Question, source: Source, catalog: Catalog
    ) -> Proposal | None:
        if not question.previous_page_id:
            return None
        stored = await self._pages.stored(principal, question.previous_page_id)
        if stored.source_id not in source.ids:
            return None
        page = await self._pages.as_seen(principal, stored, catalog, question.now)
        components = tuple(artifact.component for artifact in page.artifacts)
        return Proposal(page.title, components, "", json.loads(page.page_json)["language"])


async def _runnable(previous: Proposal, request: Request) -> tuple[Component, ...]:
    """None of them if the schema has changed under one: such a page can only be asked for anew."""
    plans = [each.query for each in previous.components if not isinstance(each.query, str)]
    catalog, now = request.catalog, request.now
    try:
        if not are_at_hand(plans, catalog, now):
            await asyncio.to_thread(lambda: [prepare(plan, catalog, now) for plan in plans])
    except InvalidArgument:
        return ()
    return previous.components
