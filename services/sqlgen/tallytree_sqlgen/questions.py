"""Gives a planner everything that a request in words needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from tallytree.errors import InvalidArgument
from tallytree_runtime.identity import Principal
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.pages.library import Pages
from tallytree_sqlgen.planning.outcomes import Component, Decision, Fact, Request
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.sources.model import Source
from tallytree_sqlgen.sources.registry import Sources


@dataclass(frozen=True)
class Question:
    text: str
    source: str
    now: datetime
    previous_page_id: str = ""
    facts: Sequence[Fact] = ()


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
        previous = await self._previous(principal, question.previous_page_id, source)
        request = Request(question.text, catalog, question.now, previous, tuple(question.facts))
        return source, await self._planner.plan(request)

    async def _previous(
        self, principal: Principal, page_id: str, source: Source
    ) -> tuple[Component, ...]:
        if not page_id:
            return ()
        page = await self._pages.get(principal, page_id)
        if page.source_id != source.source_id:
            return ()
        return tuple(artifact.component for artifact in page.artifacts)
