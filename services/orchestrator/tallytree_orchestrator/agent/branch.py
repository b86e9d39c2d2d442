"""The end of one branch of a conversation, which is all that the agent sees of it."""

import json
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import Any, Self

from tallytree.graphstore.v1 import graphstore_pb2
from tallytree_orchestrator.language.phrasebook import DEFAULT_LANGUAGE, detect_language
from tallytree_runtime.peers import Peers

TAIL_NODES = 50


@dataclass(frozen=True)
class Node:
    """An imported conversation may hold any JSON, so each field is checked as it is read."""

    node_id: str
    type: str
    data: dict[str, Any]

    def field(self, name: str) -> str:
        value = self.data.get(name)
        return value if isinstance(value, str) else ""

    def strings(self, name: str) -> list[str]:
        value = self.data.get(name)
        return list(map(str, value)) if isinstance(value, list) else []

    @property
    def options(self) -> list[str]:
        return self.strings("options")

    @property
    def run_id(self) -> str:
        """The same for the nodes of one turn."""
        return self.field("run_id") or self.node_id


@dataclass(frozen=True)
class Branch:
    conversation_id: str = ""
    nodes: tuple[Node, ...] = ()

    @classmethod
    async def read(
        cls,
        peers: Peers,
        *,
        graph_id: str,
        alias: str = "",
        leaf_node_id: str = "",
        max_nodes: int = TAIL_NODES,
    ) -> Self:
        request = graphstore_pb2.GetBranchRequest(
            graph_id=graph_id, alias=alias, leaf_node_id=leaf_node_id, max_nodes=max_nodes
        )
        nodes: list[Node] = []
        while True:
            page = await peers.graphstore.GetBranch(request)
            nodes += (Node(n.node_id, n.type, json.loads(n.data_json or "{}")) for n in page.nodes)
            if not page.next_page_token:
                return cls(page.graph.graph_id, tuple(nodes))
            request.page_token = page.next_page_token

    @property
    def leaf_id(self) -> str:
        return self.nodes[-1].node_id if self.nodes else ""

    @property
    def last_page_id(self) -> str:
        """Every node carries it forward, so it is found however long ago the page was."""
        found = (n.field("page_id") or n.field("last_page_id") for n in reversed(self.nodes))
        return next(filter(None, found), "")

    @property
    def pause(self) -> list[Node]:
        """The question or the approvals at the end of the branch, answered or not."""
        if self.nodes and self.nodes[-1].type == "question":
            return [self.nodes[-1]]
        tail = dropwhile(lambda node: node.type == "decision", reversed(self.nodes))
        return list(takewhile(lambda node: node.type == "approval", tail))[::-1]

    @property
    def open_inputs(self) -> list[Node]:
        answered = {node.field("input_id") for node in self.nodes if node.type == "decision"}
        return [node for node in self.pause if node.field("input_id") not in answered]

    @property
    def language(self) -> str:
        """That of the user's last message."""
        for node in reversed(self.nodes):
            if node.type in ("user", "command") and (
                found := node.field("language") or detect_language(node.field("text"), "")
            ):
                return found
        return DEFAULT_LANGUAGE

    def latest(self, field: str) -> str:
        return next(filter(None, (node.field(field) for node in reversed(self.nodes))), "")

    def request_behind_question(self) -> str:
        """The message that the question at the leaf was asked about."""
        before = [node for node in self.nodes[:-1] if node.type != "summary"][-1:]
        return before[0].field("text") if before and before[0].type == "user" else ""
