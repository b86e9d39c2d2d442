"""Everything that a user can do with their memories, and the limits of each."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence

from tallytree.errors import InvalidArgument
from tallytree_memory.embedding.model import EmbeddingModel
from tallytree_memory.embedding.vectors import pooled
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.learning.learner import Learner
from tallytree_memory.memories import (
    MAX_TEXT_LENGTH,
    Draft,
    Memory,
    Selection,
    require_length,
    require_memory_id,
    require_text,
)
from tallytree_memory.search import Found, Search
from tallytree_memory.store import reading, writing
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
        indexer: Indexer,
        learner: Learner,
        on_change: Callable[[Principal], None],
        max_message_length: int,
    ) -> None:
        self._database = database
        self._model = model
        self._indexer = indexer
        self._learner = learner
        self._search = Search(database, model, indexer)
        self._on_change = on_change
        # Any message that the agent accepts can be searched for.
        self._max_message_length = max(max_message_length, MAX_TEXT_LENGTH)

    @property
    def model_name(self) -> str:
        return self._model.name

    async def add(
        self, owner: Principal, drafts: Sequence[Draft], key: RequestKey | None
    ) -> list[Memory]:
        _require_count(len(drafts), "memories", MAX_BATCH)
        stored = await self._database.write_for(owner, writing.add, owner, drafts, key)
        self._on_change(owner)
        return stored

    async def check(self, owner: Principal, drafts: Sequence[Draft]) -> None:
        _require_count(len(drafts), "memories", MAX_BATCH)
        await self._database.read(lambda connection: writing.Batch(connection, owner, drafts))

    async def update(
        self, owner: Principal, memory_id: str, changes: dict[str, str], key: RequestKey | None
    ) -> Memory:
        require_memory_id(memory_id)
        if not changes:
            raise InvalidArgument("INVALID_SELECTION", "Give the new text, metadata or both.")
        # A draft checks both.
        Draft(changes.get("text", "-"), metadata_json=changes.get("metadata_json", ""))
        changes = {name: value or "{}" for name, value in changes.items()}
        memory = await self._database.write_for(
            owner, writing.update, owner, memory_id, changes, key
        )
        self._on_change(owner)
        return memory

    async def history(self, owner: Principal, memory_id: str, paging: Paging) -> Paged[Memory]:
        require_memory_id(memory_id)
        return await self._database.read(reading.history, owner, memory_id, paging)

    async def index(self, owner: Principal) -> AsyncIterator[tuple[int, int]]:
        """How many of the missing memories are embedded, and of how many."""
        revision, kinds_held = await self._database.read(reading.holdings, owner)
        if not kinds_held:
            return
        steps: asyncio.Queue[tuple[int, int] | None] = asyncio.Queue()

        def report(done: int, total: int) -> None:
            steps.put_nowait((done, total))

        work = asyncio.create_task(
            self._indexer.retrying(lambda: self._indexer.vectors(owner, revision, report))
        )
        work.add_done_callback(lambda _: steps.put_nowait(None))
        try:
            while step := await steps.get():
                yield step
            work.result()
        finally:
            work.cancel()

    async def search(self, owner: Principal, query: str, selection: Selection, top_k: int) -> Found:
        require_text(query, "The query", self._max_message_length)
        if not 0 <= top_k <= MAX_TOP_K:
            raise InvalidArgument(
                "INVALID_TOP_K", f"top_k must be from 1 to {MAX_TOP_K}, not {top_k}."
            )
        await self._learner.caught_up(owner)
        return await self._search.find(owner, query, selection, top_k or DEFAULT_TOP_K)

    async def get(self, owner: Principal, memory_id: str) -> Memory:
        require_memory_id(memory_id)
        return await self._database.read(reading.get, owner, memory_id)

    async def page(self, owner: Principal, selection: Selection, paging: Paging) -> Paged[Memory]:
        await self._learner.caught_up(owner)
        return await self._database.read(reading.page, owner, selection, paging)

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
        count = await self._database.write_for(owner, writing.forget, owner, chosen, key)
        await self._database.erase_deleted()
        self._on_change(owner)
        return count

    async def forgotten_among(self, owner: Principal, node_ids: Sequence[str]) -> list[str]:
        if not node_ids:
            return []
        _require_count(len(node_ids), "ids", MAX_BATCH)
        return await self._database.read(reading.forgotten_among, owner, node_ids)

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
