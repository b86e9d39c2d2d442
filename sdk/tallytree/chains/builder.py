"""Builds a chain in Python. The server checks it, so its fields are those of the file format."""

from __future__ import annotations

import json
from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, Unpack

from tallytree.chains.clients import AsyncChains, Chains

if TYPE_CHECKING:
    from tallytree.chains.requests import RunOptions
    from tallytree.chains.results import ChainResult
    from tallytree.client import AsyncClient, Client


class Chain:
    """`add_node` and `add_edge` return the chain, so calls can follow one another."""

    def __init__(self, name: str, description: str = "") -> None:
        self.name = name
        self.description = description
        self.nodes: list[dict[str, Any]] = []
        self.edges: list[dict[str, Any]] = []

    def add_node(self, id: str, type: str, *, is_async: bool = False, **fields: Any) -> Self:
        """`is_async` is the file's `async`, which Python keeps for itself."""
        self.nodes.append(
            {"id": id, "type": type, **fields} | ({"async": True} if is_async else {})
        )
        return self

    def add_edge(
        self, source: str, target: str, when: str | Mapping[str, str] | None = None
    ) -> Self:
        """`when` is a Python expression, or {"javascript": "..."}."""
        self.edges.append({"from": source, "to": target} | ({} if when is None else {"when": when}))
        return self

    def add_path(self, *nodes: str) -> Self:
        """An edge from each of these nodes to the next."""
        for source, target in pairwise(nodes):
            self.add_edge(source, target)
        return self

    @property
    def text(self) -> str:
        """As JSON with a line for each node and edge, so that a mistake's line means something."""

        def listed(parts: list[dict[str, Any]]) -> str:
            return ",".join(f"\n  {json.dumps(part, default=str)}" for part in parts)

        head = json.dumps({"name": self.name, "description": self.description}).removesuffix("}")
        return f'{head},\n "nodes": [{listed(self.nodes)}],\n "edges": [{listed(self.edges)}]}}\n'

    def run(self, client: Client, **options: Unpack[RunOptions]) -> ChainResult:
        """Run it without storing it, until it ends or waits for input."""
        return Chains(client).run(text=self.text, **options)

    async def run_async(self, client: AsyncClient, **options: Unpack[RunOptions]) -> ChainResult:
        return await AsyncChains(client).run(text=self.text, **options)
