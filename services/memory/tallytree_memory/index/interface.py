"""What search needs from a vector store. Everything in one can be made again from SQL."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from tallytree_memory.embedding.vectors import Vectors
from tallytree_memory.memories import Kind
from tallytree_runtime.identity import Principal


class IndexLost(Exception):
    """The index has failed and has given up its contents. Open it again and refill it."""

    def __init__(self, index: "VectorIndex") -> None:
        super().__init__()
        self.index = index


@dataclass(frozen=True)
class ModelStamp:
    """Which model filled an index."""

    name: str
    # What it makes of a fixed sentence, since a name or a folder can come to hold other weights.
    probe: list[float]

    def matches(self, other: "ModelStamp") -> bool:
        return (
            self.name == other.name
            and len(self.probe) == len(other.probe)
            and sum(a * b for a, b in zip(self.probe, other.probe, strict=True)) > 0.999
        )


@dataclass(frozen=True)
class Entry:
    entry_id: str
    kind: Kind
    passages: Vectors


class VectorIndex(Protocol):
    """Every call names an owner, and sees that owner's entries alone."""

    async def entry_ids(self, owner: Principal) -> set[str]: ...

    async def put(self, owner: Principal, entries: Sequence[Entry]) -> None: ...

    async def remove(self, owner: Principal, entry_ids: Collection[str]) -> None: ...

    async def nearest(
        self, owner: Principal, query: Vectors, kinds: Collection[Kind], limit: int
    ) -> dict[str, float]:
        """The closest entries, each with the best cosine of its passages and the query's."""

    async def cosines(
        self, owner: Principal, query: Vectors, entry_ids: Collection[str]
    ) -> dict[str, float]:
        """Like `nearest`, for chosen entries."""

    async def close(self) -> None: ...
