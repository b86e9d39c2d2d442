"""Learns from a user's message: at once by the built-in extractor, and afterwards by the model."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from heapq import nlargest

import sqlalchemy as sa
import structlog

from tallytree.errors import TallytreeError
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.language.claims import complete, is_elliptic
from tallytree_memory.language.extractor import extract_facts, sentences, without_greeting
from tallytree_memory.language.languages import is_first_person
from tallytree_memory.language.terms import are_short, terms_of
from tallytree_memory.learning.by_model import draw_facts, statements_in
from tallytree_memory.memories import (
    MAX_TEXT_LENGTH,
    Draft,
    Kind,
    Memory,
    require_source,
    require_text,
)
from tallytree_memory.store import reading, unread, writing
from tallytree_memory.tables import receipts
from tallytree_runtime.identity import Principal
from tallytree_runtime.model.client import connect_model
from tallytree_runtime.pacing import compute
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey

_RECENT_FACTS = 30
_RELATED_FACTS = 15
# A search waits this long for the model to finish, and then goes on with what is stored.
_PATIENCE_SECONDS = 30
# After this, the replica that took a message may have died. If both read it, the first one counts.
_LEFT_TO_OTHERS_SECONDS = 10
_POLL_SECONDS = 0.1

log = structlog.get_logger()


@dataclass(frozen=True)
class Statement:
    # As the user wrote it, and as it stands alone.
    written: str
    fact: str


class Learner:
    def __init__(
        self,
        database: Database,
        indexer: Indexer,
        settings: Settings,
        on_change: Callable[[Principal], None],
    ) -> None:
        self._database = database
        self._indexer = indexer
        self._settings = settings
        self._on_change = on_change
        self._model = connect_model(settings)
        self._readers: dict[tuple[str, str], asyncio.Task[None]] = {}

    async def statements(self, owner: Principal, message: unread.Message) -> list[Statement]:
        """What the built-in extractor finds. Nothing is stored."""
        limit = max(self._settings.max_message_characters, MAX_TEXT_LENGTH)
        require_text(message.text, "The message", limit)
        require_source(message.source_graph_id, message.source_node_id)
        is_short = are_short([message.text])
        facts, elliptic = await compute(lambda: _scan(message.text), is_brief=is_short)
        found = [Statement(fact, fact) for fact in facts]
        if elliptic:
            recent = await self._database.read(reading.newest_facts, owner, _RECENT_FACTS)
            earlier = [*reversed(facts), *(memory.text for memory in recent)]
            is_fresh = facts or (recent and recent[0].source_graph_id == message.source_graph_id)
            for sentence in elliptic:
                if fact := complete(sentence, earlier, earlier[0] if is_fresh else None):
                    found.append(Statement(sentence, without_greeting(fact)))
        return found

    async def remember(
        self, owner: Principal, message: unread.Message, builtin_only: bool, key: RequestKey | None
    ) -> tuple[list[Memory], list[Memory]]:
        """The facts that are stored now, and those that they replaced."""
        drafts = [message.draft(s.fact) for s in await self.statements(owner, message)]
        # Most messages are requests for data, and are not worth a call to the model.
        is_personal = drafts or is_first_person(statements_in(message.text))
        queued = bool(self._model and not builtin_only and is_personal)
        if not drafts and not queued and key is None:
            return [], []

        def keep(connection: sa.Connection) -> tuple[list[Memory], list[Memory]]:
            def work() -> list[int]:
                if queued:
                    unread.put(connection, owner, message)
                return writing.insert(connection, owner, drafts)

            stored = reading.at_positions(
                connection, owner, receipts.once(connection, owner, key, work)
            )
            fresh = [m.memory_id for m in stored if m.source_node_id == message.source_node_id]
            return stored, reading.replaced_by(connection, owner, fresh)

        stored, superseded = await self._database.write_for(owner, keep)
        if stored:
            self._on_change(owner)
        if queued:
            self._read_later(owner)
        return stored, superseded

    async def caught_up(self, owner: Principal) -> None:
        """Wait until the model has read the user's messages, through whichever replica."""
        name = (owner.tenant, owner.subject)
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while self._model and self._database.is_shared and name not in self._readers:
                    waited = await self._database.read(unread.seconds_waited, owner)
                    if waited is None:
                        break
                    if waited > _LEFT_TO_OTHERS_SECONDS:
                        self._read_later(owner)
                    else:
                        await asyncio.sleep(_POLL_SECONDS)
                if reader := self._readers.get(name):
                    await asyncio.wait([reader])

    async def start(self) -> None:
        """Take up the messages that an earlier process left unread."""
        if self._model:
            for owner in await self._database.read(unread.waiting_owners):
                self._read_later(owner)

    async def stop(self) -> None:
        if readers := list(self._readers.values()):
            await asyncio.wait(readers, timeout=self._settings.shutdown_grace_seconds)
            for reader in readers:
                reader.cancel()
            await asyncio.wait(readers)
        if self._model:
            await self._model.close()

    def _read_later(self, owner: Principal) -> None:
        name = (owner.tenant, owner.subject)
        work = self._read_all(owner, after=self._readers.get(name))
        reader = self._readers[name] = asyncio.create_task(work)
        reader.add_done_callback(
            lambda _: self._readers.get(name) is reader and self._readers.pop(name)
        )

    async def _read_all(self, owner: Principal, after: asyncio.Task[None] | None) -> None:
        """One at a time and in order, since a message may correct the one before."""
        if after:
            await after
        try:
            while message := await self._database.read(unread.oldest, owner):
                facts = await self._ask_model(owner, message)
                await self._database.write_for(owner, unread.settle, owner, message, facts)
                self._on_change(owner)
        except TallytreeError as failure:
            log.warning("messages wait to be read", reason=failure.reason)

    async def _ask_model(self, owner: Principal, message: unread.Message) -> list[Draft]:
        assert self._model
        revision = await self._database.read(reading.revision, owner)
        scores = (await self._indexer.keywords(owner, revision)).scores(terms_of(message.text))
        closest = nlargest(_RELATED_FACTS, scores, key=scores.__getitem__)
        related = await self._database.read(reading.by_entry, owner, closest)
        recent = await self._database.read(reading.newest_facts, owner, _RECENT_FACTS)
        known = [m for m in dict.fromkeys(recent[:5] + related + recent) if m.kind is Kind.FACT]
        try:
            return await draw_facts(self._model, self._settings, message, known)
        except TallytreeError as failure:
            # The built-in extractor has read it already.
            log.warning("the model could not read a message", reason=failure.reason)
            return []


def _scan(text: str) -> tuple[list[str], list[str]]:
    elliptic = [
        s.strip(" .!。！")
        for s in sentences(text)
        if is_elliptic(s) and not s.endswith(("?", "？"))
    ]
    return extract_facts(text), elliptic
