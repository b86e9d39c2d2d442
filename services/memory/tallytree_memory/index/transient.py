"""A vector index in memory, for a process that finds the one on disk in use, or its disk full."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from heapq import nlargest

from tallytree_memory.embedding.vectors import Vectors
from tallytree_memory.index.interface import Entry
from tallytree_memory.memories import Kind
from tallytree_runtime.identity import Principal


class TransientIndex:
    """A `VectorIndex` that starts empty and compares the query with each of an owner's entries."""

    def __init__(self) -> None:
        self._owners: defaultdict[tuple[str, str], dict[str, Entry]] = defaultdict(dict)

    async def entry_ids(self, owner: Principal) -> set[str]:
        return set(self._entries(owner))

    async def put(self, owner: Principal, entries: Sequence[Entry]) -> None:
        self._entries(owner).update((entry.entry_id, entry) for entry in entries)

    async def remove(self, owner: Principal, entry_ids: Collection[str]) -> None:
        for entry_id in entry_ids:
            self._entries(owner).pop(entry_id, None)

    async def nearest(
        self, owner: Principal, query: Vectors, kinds: Collection[Kind], limit: int
    ) -> dict[str, float]:
        chosen = [e.entry_id for e in self._entries(owner).values() if e.kind in kinds]
        cosines = await self.cosines(owner, query, chosen)
        return dict(nlargest(limit, cosines.items(), key=lambda item: item[1]))

    async def cosines(
        self, owner: Principal, query: Vectors, entry_ids: Collection[str]
    ) -> dict[str, float]:
        entries = filter(None, map(self._entries(owner).get, entry_ids))
        return {entry.entry_id: float((entry.passages @ query.T).max()) for entry in entries}

    async def close(self) -> None:
        self._owners.clear()

    def _entries(self, owner: Principal) -> dict[str, Entry]:
        return self._owners[owner.tenant, owner.subject]
