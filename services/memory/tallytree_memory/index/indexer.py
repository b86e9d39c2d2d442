"""Brings the indexes up to date with SQL.

It compares entry ids and keeps no log, so a new memory, another process's write, a crash, a lost
index and a new model are all the same case: embed what is missing, and drop what is left over.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar
from weakref import WeakValueDictionary

import structlog

from tallytree.errors import Unavailable
from tallytree_memory.embedding.model import EmbeddingModel
from tallytree_memory.embedding.vectors import pooled
from tallytree_memory.index.interface import Entry, IndexLost, ModelStamp, VectorIndex
from tallytree_memory.index.keywords import KeywordIndex
from tallytree_memory.index.transient import TransientIndex
from tallytree_memory.language.terms import terms_of_each, when_said
from tallytree_memory.memories import Kind, Memory
from tallytree_memory.store import reading
from tallytree_runtime.identity import Principal
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import Database

_PROBE = "Which model made these vectors? 这些向量来自哪个模型？ Какая модель их создала?"
_BATCH = 128
# Keyword indexes are dropped, least recently searched first, beyond this many memories in all.
_KEYWORD_ENTRIES_KEPT = 200_000
# How often a process whose vectors are in RAM tries the index on disk again.
_DISK_RETRY_SECONDS = 600

FOLDER = "memory-index"

Owner = tuple[str, str]
T = TypeVar("T")

log = structlog.get_logger()


@dataclass
class _Vectors:
    index: VectorIndex
    revisions: dict[Owner, int] = field(default_factory=dict)
    tried_at: float = 0

    @property
    def is_due_for_disk(self) -> bool:
        in_ram = isinstance(self.index, TransientIndex)
        return in_ram and time.monotonic() - self.tried_at >= _DISK_RETRY_SECONDS


@dataclass
class _Keywords:
    index: KeywordIndex = field(default_factory=KeywordIndex)
    revision: int = -1


class Indexer:
    def __init__(self, database: Database, model: EmbeddingModel, settings: Settings) -> None:
        self._database = database
        self._model = model
        self._settings = settings
        self._opening = asyncio.Lock()
        self._vectors: _Vectors | None = None
        self._keywords: OrderedDict[Owner, _Keywords] = OrderedDict()
        self._turns: WeakValueDictionary[Owner, asyncio.Lock] = WeakValueDictionary()

    async def vectors(
        self,
        principal: Principal,
        revision: int,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> VectorIndex:
        """The vector index, holding this user's memories as of `revision` or later."""
        vectors, owner = await self._open(), (principal.tenant, principal.subject)
        index = vectors.index
        async with self._turns.setdefault(owner, asyncio.Lock()):
            if vectors.revisions.get(owner, -1) < revision:
                # In this order, what another replica adds to a shared index is never left over.
                held = await index.entry_ids(principal)
                wanted = await self._database.read(reading.entry_ids, principal)
                await index.remove(principal, held - wanted)
                missing, done = wanted - held, 0
                async for batch in self._read(principal, missing):
                    embedded = await self._model.embed([memory.text for memory in batch])
                    pairs = zip(batch, embedded, strict=True)
                    await index.put(principal, [Entry(m.entry_id, m.kind, v) for m, v in pairs])
                    done += len(batch)
                    progress(done, len(missing))
                    if len(missing) > _BATCH:
                        log.info("embedding memories", done=done, total=len(missing))
                vectors.revisions[owner] = revision
        return index

    async def retrying(self, work: Callable[[], Awaitable[T]]) -> T:
        """Do work that uses the vector index, and once more on a new index if that one is lost."""
        for _attempt in range(2):
            try:
                return await work()
            except IndexLost as lost:
                self.discard(lost.index)
        raise Unavailable(
            "MEMORY_INDEX_UNAVAILABLE",
            "Can't search memories: their index failed again after it was rebuilt. The memories "
            "are safe. Check that the disk of TALLYTREE_HOME, or the Qdrant server, has room.",
        )

    async def keywords(self, principal: Principal, revision: int) -> KeywordIndex:
        """This user's keyword index, as of `revision` or later."""
        owner = (principal.tenant, principal.subject)
        async with self._turns.setdefault(owner, asyncio.Lock()):
            keywords = self._keywords.setdefault(owner, _Keywords())
            self._keywords.move_to_end(owner)
            index = keywords.index
            if keywords.revision < revision:
                wanted = await self._database.read(reading.entry_ids, principal)
                held = set(index.documents)
                for entry_id in held - wanted:
                    index.remove(entry_id)
                async for batch in self._read(principal, wanted - held):
                    found = await terms_of_each(list(map(_searchable, batch)))
                    for memory, terms in zip(batch, found, strict=True):
                        index.add(memory, terms)
                keywords.revision = revision
                self._trim_keywords()
        return index

    async def catch_up(self, principal: Principal) -> None:
        """Bring the vectors up to date, and the keywords if they are held."""
        revision = await self._database.read(reading.revision, principal)
        if (principal.tenant, principal.subject) in self._keywords:
            await self.keywords(principal, revision)
        await self.vectors(principal, revision)

    async def warm_up(self) -> None:
        await self._open()

    def discard(self, lost: VectorIndex) -> None:
        """Let the next use open a new index, unless another search has already seen to that."""
        if self._vectors and self._vectors.index is lost:
            self._vectors = None

    async def close(self) -> None:
        async with self._opening:
            vectors, self._vectors = self._vectors, None
            if vectors:
                await vectors.index.close()

    async def _open(self) -> _Vectors:
        if self._vectors and not self._vectors.is_due_for_disk:
            return self._vectors
        (probe,) = await self._model.embed([_PROBE])
        async with self._opening:
            vectors = self._vectors
            if vectors is None or vectors.is_due_for_disk:
                if index := await self._connect(ModelStamp(self._model.name, pooled(probe))):
                    vectors = _Vectors(index)
                self._vectors = vectors = vectors or _Vectors(TransientIndex())
                vectors.tried_at = time.monotonic()
            return vectors

    async def _connect(self, stamp: ModelStamp) -> VectorIndex | None:
        if self._settings.qdrant_url:
            from tallytree_memory.index.server import ServerIndex

            return await ServerIndex.open(self._settings, stamp)

        from tallytree_memory.index.edge import EdgeIndex

        return await EdgeIndex.open(self._settings.home / FOLDER, stamp)

    async def _read(self, principal: Principal, entry_ids: set[str]) -> AsyncIterator[list[Memory]]:
        ordered = sorted(entry_ids)
        for start in range(0, len(ordered), _BATCH):
            chosen = ordered[start : start + _BATCH]
            if batch := await self._database.read(reading.by_entry, principal, chosen):
                yield batch

    def _trim_keywords(self) -> None:
        total = sum(len(keywords.index) for keywords in self._keywords.values())
        while total > _KEYWORD_ENTRIES_KEPT and len(self._keywords) > 1:
            total -= len(self._keywords.popitem(last=False)[1].index)


def _searchable(memory: Memory) -> str:
    if memory.kind is not Kind.TURN:
        return memory.text
    return f"{memory.text} {when_said(memory.said_at, memory.text)}"
