"""Adds nodes and edges to a graph, if they leave it a set of trees."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa

from tallytree.errors import InvalidArgument, NotFound, TallytreeError
from tallytree_graphstore.model import Changes, Edge, Graph, NewNode, Outcome
from tallytree_graphstore.store.ancestry import (
    ANCESTOR,
    PLACE_AT,
    PLACE_COLUMNS,
    Place,
    place_under,
)
from tallytree_graphstore.store.by_ids import ByIds
from tallytree_graphstore.store.graphs import update_graph
from tallytree_graphstore.store.nodes import node_not_found
from tallytree_graphstore.store.tables import edges, nodes, scope
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import of_user
from tallytree_runtime.storage.prepared import Prepared

_HELD_NODES = ByIds(nodes.c.node_id, *PLACE_COLUMNS)
_HELD_EDGES = ByIds(edges.c.edge_id)
_GRAPH_WITH_NODE = (
    sa.select(nodes.c.graph_id)
    .where(of_user(nodes), nodes.c.node_id == sa.bindparam("node_id"))
    .limit(1)
)
_INSERT_NODES = Prepared(nodes.insert())
_INSERT_EDGES = Prepared(edges.insert())


class Appender:
    """One set of changes to one graph, within the caller's write transaction."""

    def __init__(self, connection: sa.Connection, principal: Principal, graph: Graph) -> None:
        self._connection = connection
        self._principal = principal
        self._graph = graph
        self._scope = scope(principal, graph.graph_id)
        self._by_id: dict[str, Place] = {}
        self._by_position: dict[int, Place] = {}

    def apply(self, changes: Changes, updated_at: int | None = None) -> Outcome:
        now = now_micros()
        self._load_places(changes)
        new = {node.node_id: node for node in changes.nodes if node.node_id not in self._by_id}
        edge_into = self._edges_into(new, changes.edges)
        ordered = _parents_first(list(new.values()), edge_into, now)

        current = changes.current_node_id or next(reversed(new), self._graph.current_node_id)
        if changes.current_node_id and current not in new and current not in self._by_id:
            raise node_not_found(current)
        if changes.nodes and not new:
            return Outcome(self._graph)

        self._insert(ordered, edge_into, now)
        graph = update_graph(
            self._connection,
            self._principal,
            self._graph,
            now if updated_at is None else updated_at,
            current_node_id=current,
            node_count=self._graph.node_count + len(new),
        )
        return Outcome(graph, len(new), len(edge_into))

    def _load_places(self, changes: Changes) -> None:
        """Look up every node that the changes mention."""
        ids = {node.node_id for node in changes.nodes} | {changes.current_node_id}
        for edge in changes.edges:
            ids.update((edge.source_node_id, edge.target_node_id))
        for node_id, *columns in _HELD_NODES.rows(self._connection, self._scope, ids):
            self._remember(node_id, Place(*columns))

    def _edges_into(self, new: Collection[str], offered: Sequence[Edge]) -> dict[str, Edge]:
        """The edge to store for each new node that has a parent."""
        ids = {edge.edge_id for edge in offered}
        held = {row[0] for row in _HELD_EDGES.rows(self._connection, self._scope, ids)}
        edge_into: dict[str, Edge] = {}
        onto_stored = []
        for edge in offered:
            parent, child = edge.source_node_id, edge.target_node_id
            if edge.edge_id in held:
                continue
            if parent not in new and parent not in self._by_id:
                raise self._missing_parent(parent)
            if child in self._by_id:
                onto_stored.append(edge)
            elif child not in new:
                raise node_not_found(child)
            elif edge_into.setdefault(child, edge).source_node_id != parent:
                raise _second_parent(child)
        for edge in onto_stored:
            self._require_stored(edge, edge_into)
        return edge_into

    def _require_stored(self, edge: Edge, edge_into: Mapping[str, Edge]) -> None:
        """An edge into a stored node may only repeat the one that it has, under another id."""
        child = self._by_id[edge.target_node_id]
        parent = self._by_id.get(edge.source_node_id)
        if parent and parent.position == self._ancestor(child, child.depth - 1):
            return
        above, seen = edge.source_node_id, set()
        while above in edge_into and above not in seen:
            seen.add(above)
            above = edge_into[above].source_node_id
        stored = self._by_id.get(above)
        if stored and self._ancestor(stored, child.depth) == child.position:
            raise _cycle(edge.target_node_id)
        raise _second_parent(edge.target_node_id)

    def _insert(self, ordered: Sequence[NewNode], edge_into: Mapping[str, Edge], now: int) -> None:
        key = self._principal.key | {"graph_id": self._graph.graph_id}
        node_rows, edge_rows = [], []
        for position, node in enumerate(ordered, self._graph.node_count):
            parent = None
            if edge := edge_into.get(node.node_id):
                parent = self._by_id[edge.source_node_id]
                ends = {"source_position": parent.position, "target_position": position}
                edge_rows.append({**key, **ends, "edge_id": edge.edge_id})
            place = place_under(parent, position, self._place_at)
            self._remember(node.node_id, place)
            content = {
                "node_id": node.node_id,
                "type": node.type,
                "data_json": node.data_json,
                "search_text": node.search_text,
                "created_at": _time_of(node, now),
            }
            node_rows.append({**key, **place._asdict(), **content})
        _INSERT_NODES.run(self._connection, *node_rows)
        _INSERT_EDGES.run(self._connection, *edge_rows)

    def _remember(self, node_id: str, place: Place) -> None:
        self._by_id[node_id] = self._by_position[place.position] = place

    def _place_at(self, position: int) -> Place:
        if position not in self._by_position:
            row = PLACE_AT.first(self._connection, self._scope | {"position": position})
            self._by_position[position] = Place(*row)
        return self._by_position[position]

    def _ancestor(self, of: Place, depth: int) -> int | None:
        if not 0 <= depth <= of.depth:
            return None
        values = self._scope | {"position": of.position, "depth": depth}
        return self._connection.scalar(ANCESTOR, values)

    def _missing_parent(self, node_id: str) -> TallytreeError:
        if other := self._connection.scalar(_GRAPH_WITH_NODE, self._scope | {"node_id": node_id}):
            return InvalidArgument(
                "PARENT_IN_OTHER_GRAPH",
                f"Can't continue from node {node_id}: it belongs to conversation {other}. "
                "Continue that conversation, or choose a node of this one.",
            )
        return NotFound(
            "PARENT_NOT_FOUND",
            f"Can't continue from node {node_id}: this conversation has no such node. "
            "`tallytree history CONVERSATION` shows its nodes.",
        )


def _parents_first(
    new: Sequence[NewNode], edge_into: Mapping[str, Edge], now: int
) -> list[NewNode]:
    """Oldest first, then as given, but never a child before its parent."""
    waiting_for: dict[str, list[tuple[int, int]]] = defaultdict(list)
    ready: list[tuple[int, int]] = []
    ids = {node.node_id for node in new}
    for index, node in enumerate(new):
        edge, rank = edge_into.get(node.node_id), (_time_of(node, now), index)
        if edge and edge.source_node_id in ids:
            waiting_for[edge.source_node_id].append(rank)
        else:
            heapq.heappush(ready, rank)
    ordered = []
    while ready:
        node = new[heapq.heappop(ready)[1]]
        ordered.append(node)
        for rank in waiting_for.pop(node.node_id, ()):
            heapq.heappush(ready, rank)
    if waiting_for:
        raise _cycle(next(iter(waiting_for)))
    return ordered


def _time_of(node: NewNode, now: int) -> int:
    return now if node.created_at is None else node.created_at


def _cycle(node_id: str) -> InvalidArgument:
    return InvalidArgument(
        "CYCLE",
        f"The edges above node {node_id} form a cycle, so nothing was saved. "
        "Each edge must lead from a parent to its child.",
    )


def _second_parent(node_id: str) -> InvalidArgument:
    return InvalidArgument(
        "SECOND_PARENT",
        f"Can't give node {node_id} another parent: a node has one at most, and gets it when it "
        "is first saved. Save a new node under that parent instead.",
    )
