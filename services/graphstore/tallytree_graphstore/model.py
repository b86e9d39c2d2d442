"""What the store holds. Times are epoch microseconds, and an empty text means "none"."""

from collections.abc import Sequence
from dataclasses import dataclass

# More than the ids, type, time and edge of a node take in a message.
_OVERHEAD_BYTES = 320


@dataclass(frozen=True, slots=True)
class GraphName:
    """How a request names its graph: by one of these two, or by neither."""

    graph_id: str = ""
    alias: str = ""

    def __bool__(self) -> bool:
        return bool(self.graph_id or self.alias)


@dataclass(frozen=True, slots=True)
class Graph:
    graph_id: str
    alias: str
    title: str
    current_node_id: str
    node_count: int
    created_at: int
    updated_at: int

    @property
    def weight(self) -> int:
        return len(self.alias.encode()) + len(self.title.encode()) + _OVERHEAD_BYTES


@dataclass(frozen=True, slots=True)
class Node:
    """A stored node, with the edge into it. `position` counts its graph's nodes from 0."""

    node_id: str
    type: str
    data_json: str
    created_at: int
    position: int
    depth: int
    parent_node_id: str
    edge_id: str

    @property
    def weight(self) -> int:
        return len(self.data_json.encode()) + _OVERHEAD_BYTES


@dataclass(frozen=True, slots=True)
class Match:
    graph: Graph
    node: Node

    @property
    def weight(self) -> int:
        return self.graph.weight + self.node.weight


@dataclass(frozen=True, slots=True)
class NewNode:
    """A node to save. Only an imported one brings its own time."""

    node_id: str
    type: str
    data_json: str
    search_text: str
    created_at: int | None = None


@dataclass(frozen=True, slots=True)
class Edge:
    edge_id: str
    source_node_id: str
    target_node_id: str


@dataclass(frozen=True, slots=True)
class Changes:
    nodes: Sequence[NewNode]
    edges: Sequence[Edge]
    current_node_id: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    """A graph after a write, and what the write added to it."""

    graph: Graph
    added_nodes: int = 0
    added_edges: int = 0
