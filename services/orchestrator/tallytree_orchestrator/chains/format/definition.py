"""A whole chain, as validation leaves it and a run reads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from tallytree_orchestrator.chains.format.nodes import BUILT_IN, CustomNode, StartNode
from tallytree_orchestrator.chains.format.parts import (
    CHAIN_NAME,
    Description,
    Edge,
    Input,
    Node,
    Part,
)

MOST_NODES = 2500
MOST_EDGES = 10_000


class Outline(Part):
    """A Tallytree chain: nodes, and the edges between them."""

    name: Annotated[str, Field(pattern=CHAIN_NAME)]
    description: Description = ""
    version: Literal[1] = 1
    """Of the format."""
    schema_url: str = Field("", alias="$schema")
    """For editors."""
    nodes: Annotated[list[Any], Field(min_length=1, max_length=MOST_NODES)]
    edges: Annotated[list[Any], Field(max_length=MOST_EDGES)] = Field(default_factory=list)


@dataclass(frozen=True)
class Definition:
    name: str
    # By id, in the text's order.
    nodes: Mapping[str, Node]
    edges: Sequence[Edge]

    @classmethod
    def of(cls, document: Mapping[str, Any]) -> Self:
        """The document must have passed validation."""
        nodes = (BUILT_IN.get(n["type"], CustomNode).model_validate(n) for n in document["nodes"])
        edges = list(map(Edge.model_validate, document.get("edges", ())))
        return cls(document["name"], {node.id: node for node in nodes}, edges)

    @property
    def inputs(self) -> Mapping[str, Input]:
        return next((n.inputs for n in self.nodes.values() if isinstance(n, StartNode)), {})
