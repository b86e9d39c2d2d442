"""Finds every mistake in a chain's text before anything runs."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tallytree.tools import Tool
from tallytree_orchestrator.chains.format import inputs
from tallytree_orchestrator.chains.format.definition import (
    MOST_EDGES,
    MOST_NODES,
    Definition,
    Outline,
)
from tallytree_orchestrator.chains.format.document import Unreadable, read_document
from tallytree_orchestrator.chains.format.fields import read_part
from tallytree_orchestrator.chains.format.nodes import BUILT_IN, CustomNode, PageNode, StartNode
from tallytree_orchestrator.chains.format.parts import Edge, Node
from tallytree_orchestrator.chains.format.problems import Path, Problems, did_you_mean
from tallytree_orchestrator.chains.format.shape import check_shape, reachable, successors_of
from tallytree_orchestrator.chains.format.sources import SourceChecker
from tallytree_orchestrator.chains.interpreters import Interpreters

CustomTypes = Mapping[str, Tool[Any]]


@dataclass
class Reading:
    """What could be read of a text. With no problems, that is all of it."""

    problems: Problems = field(default_factory=Problems)
    document: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    description: str = ""
    # Both by their positions in the text's lists.
    nodes: dict[int, Node] = field(default_factory=dict)
    edges: dict[int, Edge] = field(default_factory=dict)

    @property
    def definition(self) -> Definition:
        nodes = {node.id: node for node in self.nodes.values()}
        return Definition(self.name, nodes, list(self.edges.values()))


async def validate(text: str, custom: CustomTypes, interpreters: Interpreters) -> Reading:
    reading = await asyncio.to_thread(read_chain, text, custom)
    checker = SourceChecker(interpreters, set(reading.problems.node_ids.values()), reading.problems)
    for position, node in reading.nodes.items():
        await checker.check_node(node, ("nodes", position))
        await asyncio.sleep(0)
    for position, edge in reading.edges.items():
        await checker.check_condition(edge.when, ("edges", position, "when"))
    return reading


def read_chain(text: str, custom: CustomTypes) -> Reading:
    """Everything but the code and the templates, which take a sandbox to check."""
    reading = Reading()
    problems = reading.problems
    try:
        document = read_document(text, problems)
    except Unreadable as unreadable:
        problems.add(unreadable.reason, unreadable.message, place=unreadable.place)
        return reading
    if not isinstance(document, dict):
        problems.add("INVALID_VALUE", "A chain is a mapping with name, nodes and edges.")
        return reading
    reading.document = document
    if outline := read_part(Outline, document, (), problems):
        reading.name, reading.description = outline.name, outline.description
    nodes, edges = document.get("nodes"), document.get("edges")
    edges = edges if isinstance(edges, list) else []
    if not isinstance(nodes, list) or not 0 < len(nodes) <= MOST_NODES or len(edges) > MOST_EDGES:
        return reading

    positions: dict[str, int] = {}
    for position, written in enumerate(nodes):
        if isinstance(written, dict) and isinstance(id_ := written.get("id"), str):
            problems.node_ids[position] = id_[:100]
            if (first := positions.setdefault(id_, position)) != position:
                line, _ = problems.place_of(("nodes", first))
                message = f"The node on line {line} has the id {id_!r} already."
                problems.add("DUPLICATE_ID", message, ("nodes", position, "id"))
        if node := _read_node(written, ("nodes", position), custom, problems):
            reading.nodes[position] = node
    for position, written in enumerate(edges):
        if edge := read_part(Edge, written, ("edges", position), problems):
            reading.edges[position] = edge
    types = {id_: str(nodes[position].get("type")) for id_, position in positions.items()}
    links = {position: (edge.source, edge.target) for position, edge in reading.edges.items()}
    check_shape(positions, types, links, problems)
    _check_drafts(reading)
    return reading


def _read_node(written: Any, path: Path, custom: CustomTypes, problems: Problems) -> Node | None:
    kind = written.get("type") if isinstance(written, dict) else None
    model = (
        (CustomNode if kind in custom else BUILT_IN.get(kind)) if isinstance(kind, str) else None
    )
    if model is None and isinstance(kind, str):
        known = [*BUILT_IN, *custom]
        advice = did_you_mean(kind, known) or f" There are {', '.join(known)}."
        problems.add("UNKNOWN_TYPE", f"There is no node type {kind!r}.{advice}", (*path, "type"))
    if model is None and isinstance(written, dict):
        common = {field.alias or name for name, field in Node.model_fields.items()}
        written = {key: value for key, value in written.items() if key in common}
    node = read_part(model or Node, written, path, problems)
    if isinstance(node, StartNode):
        _check_inputs(node, path, problems)
    if isinstance(node, CustomNode):
        _check_arguments(node, custom[node.type], (*path, "arguments"), problems)
    return node


def _check_inputs(node: StartNode, path: Path, problems: Problems) -> None:
    for name, wanted in node.inputs.items():
        key = "options"
        try:
            for option in wanted.options:
                inputs.parse(inputs.as_text(option, wanted), wanted)
            key = "default"
            if wanted.default is not None:
                inputs.read_value(inputs.as_text(wanted.default, wanted), wanted)
        except ValueError as why:
            problems.add(
                "INVALID_VALUE", f"{key!r} is not valid: {why}.", (*path, "inputs", name, key)
            )


def _check_arguments(node: CustomNode, tool: Tool[Any], path: Path, problems: Problems) -> None:
    """Only their names: the values may be templates."""
    fields = {field.alias or name: field for name, field in tool.arguments.model_fields.items()}
    for name in node.arguments:
        if name not in fields and tool.arguments.model_config.get("extra") != "allow":
            message = f"{node.type} has no argument {name!r}.{did_you_mean(name, fields)}"
            problems.add("UNKNOWN_FIELD", message, (*path, name))
    for name, described in fields.items():
        if described.is_required() and name not in node.arguments:
            problems.add("MISSING_FIELD", f"The argument {name!r} is missing.", (*path, name))


def _check_drafts(reading: Reading) -> None:
    definition = reading.definition
    successors = successors_of((edge.source, edge.target) for edge in definition.edges)
    for position, node in reading.nodes.items():
        if isinstance(node, PageNode) and node.draft:
            draft = definition.nodes.get(node.draft)
            is_draft = isinstance(draft, PageNode) and not draft.save
            if not is_draft or node.id not in reachable([node.draft], successors):
                message = f"{node.draft!r} is not an earlier page node with `save: false`."
                reading.problems.add("UNKNOWN_NODE", message, ("nodes", position, "draft"))
