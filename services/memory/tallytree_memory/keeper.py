"""Everything that a user can do with their memories, and the limits of each."""

import asyncio
from collections.abc import Callable, Sequence

from tallytree.errors import InvalidArgument
from tallytree_memory import store
from tallytree_memory.embedding.model import EmbeddingModel
from tallytree_memory.embedding.vectors import pooled
from tallytree_memory.language.extractor import extract_facts
from tallytree_memory.memories import (
    MAX_TEXT_LENGTH,
    Draft,
    Kind,
    Memory,
    require_length,
    require_memory_id,
    require_source,
    require_text,
)
from tallytree_memory.search import Match, Search
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey

MAX_BATCH = 1000
MAX_EMBED_BATCH = 512
DEFAULT_TOP_K = 5
MAX_TOP_K = 100


class Keeper:
    def __init__(
        self,
        database: Database,
        model: EmbeddingModel,
        search: Search,
        on_change: Callable[[Principal], None],
        max_message_length: int,
    ) -> None:
        self._database = database
        self._model = model
        self._search = search
        self._on_change = on_change
        # Any message that the agent accepts can be searched for and learned from.
        self._max_message_length = max(max_message_length, MAX_TEXT_LENGTH)

    @property
    def model_name(self) -> str:
        return self._model.name

    async def add(
        self, owner: Principal, drafts: Sequence[Draft], key: RequestKey | None
    ) -> list[Memory]:
        _require_count(len(drafts), "memories", MAX_BATCH)
        return await self.keep(owner, drafts, key)

    async def facts_in(self, message: str, graph_id: str, node_id: str) -> list[Draft]:
        """The facts that a user's message holds. Nothing is read or stored."""
        require_text(message, "The message", self._max_message_length)
        require_source(graph_id, node_id)
        facts = await asyncio.to_thread(extract_facts, message)
        return [Draft(fact, source_graph_id=graph_id, source_node_id=node_id) for fact in facts]

    async def keep(
        self, owner: Principal, drafts: Sequence[Draft], key: RequestKey | None
    ) -> list[Memory]:
        """Like `add`, for the facts of a message, which may be none."""
        if not drafts and key is None:
            return []
        stored = await self._database.write(store.add, owner, drafts, key)
        if stored:
            self._on_change(owner)
        return stored

    async def search(
        self, owner: Principal, query: str, kind: Kind | None, top_k: int
    ) -> list[Match]:
        require_text(query, "The query", self._max_message_length)
        if not 0 <= top_k <= MAX_TOP_K:
            raise InvalidArgument(
                "INVALID_TOP_K", f"top_k must be from 1 to {MAX_TOP_K}, not {top_k}."
            )
        return await self._search.find(owner, query, kind, top_k or DEFAULT_TOP_K)

    async def get(self, owner: Principal, memory_id: str) -> Memory:
        require_memory_id(memory_id)
        return await self._database.read(store.get, owner, memory_id)

    async def page(self, owner: Principal, kind: Kind | None, paging: Paging) -> Paged[Memory]:
        return await self._database.read(store.page, owner, kind, paging)

    async def forget(
        self, owner: Principal, memory_ids: Sequence[str], everything: bool, key: RequestKey | None
    ) -> int:
        if everything == bool(memory_ids):
            raise InvalidArgument(
                "INVALID_SELECTION", "Say what to forget: either memory_ids or all, and not both."
            )
        if memory_ids:
            _require_count(len(memory_ids), "ids", MAX_BATCH)
        for memory_id in memory_ids:
            require_memory_id(memory_id)
        chosen = None if everything else memory_ids
        count = await self._database.write(store.forget, owner, chosen, key)
        self._on_change(owner)
        return count

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        _require_count(len(texts), "texts", MAX_EMBED_BATCH)
        for text in texts:
            require_length(text, "A text to embed", MAX_TEXT_LENGTH)
        return list(map(pooled, await self._model.embed(texts)))


def _require_count(count: int, what: str, limit: int) -> None:
    if not 1 <= count <= limit:
        raise InvalidArgument(
            "INVALID_BATCH_SIZE", f"Give from 1 to {limit} {what} in one call, not {count}."
        )
