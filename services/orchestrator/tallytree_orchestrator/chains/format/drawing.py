"""A chain's graph, as messages and as Mermaid."""

import re
from textwrap import shorten

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.chains.format.inputs import as_text
from tallytree_orchestrator.chains.format.validation import Reading

_LABEL_CHARACTERS = 60
_SHAPES = {"start": ("([", "])"), "end": ("([", "])"), "approval": ("{{", "}}")}


def graph_of(reading: Reading) -> pb.ChainGraph:
    graph = pb.ChainGraph()
    for position, node in reading.nodes.items():
        graph.nodes.add(
            id=node.id,
            type=node.type,
            description=node.description,
            condition=node.when.code if node.when else "",
            is_async=node.is_async,
            join=node.join,
            loops=node.loop is not None,
            line=reading.problems.place_of(("nodes", position))[0],
        )
    definition = reading.definition
    for edge in definition.edges:
        if edge.source in definition.nodes and edge.target in definition.nodes:
            condition = edge.when.code if edge.when else ""
            graph.edges.add(from_node=edge.source, to_node=edge.target, condition=condition)
    for name, wanted in definition.inputs.items():
        graph.inputs.add(
            name=name,
            type=wanted.type,
            description=wanted.description,
            required=wanted.is_required,
            default_text="" if wanted.default is None else as_text(wanted.default, wanted),
            options=[as_text(option, wanted) for option in wanted.options],
        )
    graph.mermaid = _mermaid(graph)
    return graph


def _mermaid(graph: pb.ChainGraph) -> str:
    # Numbered, because an id such as `end` is a keyword there.
    names = {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}
    lines = ["flowchart TD"]
    for node in graph.nodes:
        traits = {"async": node.is_async, "loop": node.loops, "join any": node.join == "any"}
        rows = [node.id, ", ".join([node.type, *(trait for trait, has in traits.items() if has)])]
        rows += [f"when {node.condition}"] if node.condition else []
        opening, closing = _SHAPES.get(node.type, ("[", "]"))
        lines.append(f'    {names[node.id]}{opening}"{"<br/>".join(map(_label, rows))}"{closing}')
    for edge in graph.edges:
        arrow = f'-.->|"{_label(edge.condition)}"|' if edge.condition else "-->"
        lines.append(f"    {names[edge.from_node]} {arrow} {names[edge.to_node]}")
    return "\n".join(lines) + "\n"


def _label(text: str) -> str:
    short = shorten(text, _LABEL_CHARACTERS, placeholder="…")
    short = text[:_LABEL_CHARACTERS].split()[0] + "…" if short == "…" else short
    return re.sub(r'["#&<>`|%\\]', lambda found: f"#{ord(found[0])};", short)
