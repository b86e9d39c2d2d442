"""Which nodes may start, given what has finished. It does no I/O, so a replay gives the same."""

import heapq
from collections import Counter, defaultdict, deque

from tallytree_orchestrator.chains.format.definition import Definition
from tallytree_orchestrator.chains.format.parts import Edge, Node


class Schedule:
    """Tell it what happens with `decide` and `finish`, and take what follows from `moves`."""

    def __init__(self, definition: Definition) -> None:
        # The edge or node whose condition must be decided before anything else is told.
        self.undecided: Edge | Node | None = None
        # Nodes, each with whether it starts or is skipped.
        self.moves: deque[tuple[str, bool]] = deque()
        # The node that is running, of those that run one at a time.
        self.in_turn = ""
        self._nodes, self._edges = definition.nodes, definition.edges
        self._outgoing: dict[str, list[int]] = defaultdict(list)
        for position, edge in enumerate(self._edges):
            self._outgoing[edge.source].append(position)
        self._unsettled = Counter(edge.target for edge in self._edges)
        # Edges by position, each with whether it may fire.
        self._settling: deque[tuple[int, bool]] = deque()
        self._fired_at: set[str] = set()
        self._queued: set[str] = set()
        self._closed: set[str] = set()
        # Ready nodes, each after the position of the edge that made it so.
        self._in_line: list[tuple[int, str]] = []
        self._beside: list[tuple[int, str]] = []
        self._queue(next(id_ for id_, node in self._nodes.items() if node.type == "start"), 0)
        self._advance()

    def unsettled_edges(self, node: str) -> int:
        return self._unsettled[node]

    def decide(self, holds: bool) -> None:
        decided, self.undecided = self.undecided, None
        if isinstance(decided, Edge):
            self._settle(self._settling.popleft()[0], holds)
        elif decided and holds:
            self._start(decided)
        elif decided and not self._unsettled[decided.id]:
            self._skip(decided.id)
        self._advance()

    def finish(self, node: str, *, vetoes: bool = False) -> None:
        """A veto skips the node's successors, even if another edge to them has fired."""
        if node == self.in_turn:
            self.in_turn = ""
        for position in self._outgoing[node]:
            self._settling.append((position, not vetoes))
            if vetoes and (target := self._edges[position].target) not in self._closed:
                self._skip(target)
        self._advance()

    def _advance(self) -> None:
        while self.undecided is None:
            if self._settling:
                position, may_fire = self._settling[0]
                if may_fire and self._edges[position].when:
                    self.undecided = self._edges[position]
                else:
                    self._settle(*self._settling.popleft())
            elif (node := self._next_ready()) is None:
                return
            elif node.when:
                self.undecided = node
            else:
                self._start(node)

    def _next_ready(self) -> Node | None:
        while ready := self._beside or (not self.in_turn and self._in_line):
            _, node = heapq.heappop(ready)
            self._queued.remove(node)
            if node not in self._closed:
                return self._nodes[node]
        return None

    def _settle(self, position: int, fires: bool) -> None:
        node = self._edges[position].target
        self._unsettled[node] -= 1
        if fires:
            self._fired_at.add(node)
        if node in self._closed or node in self._queued:
            return
        is_last = not self._unsettled[node]
        if node in self._fired_at and (is_last or self._nodes[node].join == "any"):
            self._queue(node, position)
        elif is_last:
            self._skip(node)

    def _queue(self, node: str, position: int) -> None:
        self._queued.add(node)
        ready = self._beside if self._nodes[node].is_async else self._in_line
        heapq.heappush(ready, (position, node))

    def _start(self, node: Node) -> None:
        self._closed.add(node.id)
        self.moves.append((node.id, True))
        if not node.is_async:
            self.in_turn = node.id

    def _skip(self, node: str) -> None:
        self._closed.add(node)
        self.moves.append((node, False))
        self._settling.extend((position, False) for position in self._outgoing[node])
