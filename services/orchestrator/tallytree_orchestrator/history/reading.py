"""What a model may be told of a branch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import structlog

from tallytree.errors import TallytreeError
from tallytree_orchestrator.agent.branch import Branch, Node
from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.history import forgetting
from tallytree_orchestrator.history.grounds import Grounds

MAX_NODES = 1000
# These are about the agent or its memory, and may spell out what was forgotten. So may a mistyped
# command, which has no name.
_UNSPOKEN = ("", "help", "remember", "memories", "forget", "summarize")
_OF_THE_USER = ("user", "decision", "command")
_OF_THE_AGENT = ("assistant", "question", "approval")

log = structlog.get_logger()


@dataclass(frozen=True)
class Entry:
    role: Literal["user", "assistant"]
    node: Node

    @property
    def text(self) -> str:
        return "\n".join([self.node.field("text"), *self.node.options])


@dataclass(frozen=True)
class History:
    nodes: tuple[Node, ...] = ()
    hidden: frozenset[str] = frozenset()
    # The messages among those that a forgotten memory was drawn from.
    lost: tuple[str, ...] = ()
    # Memory could not say what is forgotten, so whatever might be is hidden.
    is_unsure: bool = False

    @classmethod
    async def read(cls, context: Context) -> Self:
        if not (parent := context.turn.parent_node_id):
            return cls()
        graph_id = context.attempt.run.conversation_id
        branch = await Branch.read(
            context.peers, graph_id=graph_id, leaf_node_id=parent, max_nodes=MAX_NODES
        )
        nodes = branch.nodes
        try:
            lost = await forgetting.lost_messages(nodes, context.equipment)
            outdated = await forgetting.outdated(nodes, context.equipment)
        except TallytreeError as failure:
            log.warning("memory is down", reason=failure.reason)
            doubtful = forgetting.resting_on(nodes, Grounds.of(nodes))
            return cls(nodes, frozenset(doubtful), is_unsure=True)
        return cls(nodes, frozenset(outdated | forgetting.written_from(nodes, lost)), tuple(lost))

    def followed_by(self, node: Node) -> Self:
        return replace(self, nodes=(*self.nodes, node))

    @property
    def is_whole(self) -> bool:
        return len(self.nodes) < MAX_NODES

    @property
    def entries(self) -> list[Entry]:
        """All that was said, with the summaries that the user asked for."""
        return list(self._spoken(self.nodes))

    @property
    def since_summary(self) -> list[Entry]:
        """The latest summary that still stands, and what it does not cover."""
        for summary in reversed(self.nodes):
            through = summary.field("through_node_id")
            if summary.type == "summary" and through and summary.node_id not in self.hidden:
                start = next((i for i, n in enumerate(self.nodes, 1) if n.node_id == through), 0)
                rest = (e for e in self._spoken(self.nodes[start:]) if e.node is not summary)
                return [Entry("user", summary), *rest]
        return self.entries

    def grounds_of(self, entries: Sequence[Entry]) -> Grounds:
        """A message's facts are named on its reply, which need not be among the entries."""
        runs = {entry.node.run_id for entry in entries if entry.node.type == "user"}
        stated = (i for n in self.nodes if n.run_id in runs for i in n.strings("stated_memory_ids"))
        return Grounds.of(entry.node for entry in entries) | Grounds(frozenset(stated))

    def fields_for(self, grounds: Grounds) -> dict[str, Any]:
        """For a node that is written from this history."""
        return grounds.as_data() | {"read_branch": True, "unread_node_ids": list(self.lost)}

    def _spoken(self, nodes: Sequence[Node]) -> Iterator[Entry]:
        commands = {n.run_id: n.field("name") for n in self.nodes if n.type == "command"}
        for node in nodes:
            if node.node_id in self.hidden or not node.field("text") or node.type == "error":
                continue
            if node.type == "summary":
                if not node.data.get("automatic"):
                    yield Entry("assistant", node)
            elif commands.get(node.run_id) in _UNSPOKEN:
                continue
            elif node.type in _OF_THE_USER:
                yield Entry("user", node)
            elif node.type in _OF_THE_AGENT or node.run_id in commands:
                yield Entry("assistant", node)
