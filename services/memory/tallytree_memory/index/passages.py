"""What both Qdrant indexes do with a memory that is stored as several passages."""

from collections.abc import Awaitable, Callable
from heapq import nlargest

from tallytree_memory.embedding.vectors import Vectors
from tallytree_memory.index.interface import Entry
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import derive_id

# The entry and the cosine of this many points that are nearest to a vector.
Hits = Callable[[list[float], int], Awaitable[list[tuple[str, float]]]]


def point_id(owner: Principal, entry: Entry, passage: int) -> str:
    return derive_id(owner.tenant, owner.subject, entry.entry_id, passage)


async def best_passages(query: Vectors, limit: int, nearest: Hits) -> dict[str, float]:
    best: dict[str, float] = {}
    for passage in query:
        wanted = limit
        # The passages of one long memory must not crowd out the other memories.
        while (
            len(hits := await nearest(passage.tolist(), wanted)) == wanted
            and len(dict(hits)) < limit
        ):
            wanted *= 4
        for entry_id, cosine in hits:
            best[entry_id] = max(cosine, best.get(entry_id, cosine))
    return dict(nlargest(limit, best.items(), key=lambda item: item[1]))
