"""The memories that a node's text may quote. When one of them goes, so does the node."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from tallytree_orchestrator.agent.branch import Node


@dataclass(frozen=True)
class Grounds:
    memory_ids: frozenset[str] = frozenset()
    # A whole meeting has too many ids to list, so: its id, and how many turns memory held of it.
    meeting_sizes: frozenset[tuple[str, int]] = frozenset()

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> Self:
        ids: set[str] = set()
        sizes: set[tuple[str, int]] = set()
        for node in nodes:
            ids.update(node.strings("memory_ids"), node.strings("stated_memory_ids"))
            if isinstance(listed := node.data.get("meeting_sizes"), dict):
                sizes.update(item for item in listed.items() if isinstance(item[1], int))
        return cls(frozenset(ids), frozenset(sizes))

    def __or__(self, other: "Grounds") -> "Grounds":
        return Grounds(self.memory_ids | other.memory_ids, self.meeting_sizes | other.meeting_sizes)

    def meets(self, other: "Grounds") -> bool:
        return bool(self.memory_ids & other.memory_ids or self.meeting_sizes & other.meeting_sizes)

    def as_data(self) -> dict[str, Any]:
        # Of two sizes of one meeting the larger stays, so that the loss of any line shows.
        sizes = dict(sorted(self.meeting_sizes))
        return {"memory_ids": sorted(self.memory_ids), "meeting_sizes": sizes}
