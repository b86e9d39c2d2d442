"""Checks that need no database. Each returns the value in the form that the store takes."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NoReturn, TypeVar

from tallytree.errors import InvalidArgument
from tallytree_graphstore.model import Changes, Edge, GraphName, NewNode
from tallytree_graphstore.words import fold
from tallytree_runtime.ids import derive_id, require_id

T = TypeVar("T")

MAX_LABEL_CHARACTERS = 256
MAX_TYPE_CHARACTERS = 64
MAX_DATA_BYTES = 1024 * 1024

_TYPE = re.compile(rf"[a-z0-9._]{{1,{MAX_TYPE_CHARACTERS}}}")


def optional_id(text: str, field: str) -> str:
    return text and require_id(text, field)


def valid_alias(alias: str) -> str:
    return _label(alias, "INVALID_ALIAS", "alias")


def valid_title(title: str) -> str:
    return _label(title, "INVALID_TITLE", "title")


def valid_name(graph_id: str, alias: str, *, required: bool = True) -> GraphName:
    name = GraphName(optional_id(graph_id, "graph_id"), valid_alias(alias))
    if (graph_id and alias) or (required and not name):
        raise InvalidArgument(
            "INVALID_GRAPH_NAME", "Name the conversation by graph_id or by alias, but not by both."
        )
    return name


def valid_node(node_id: str, node_type: str, data_json: str, created_at: int | None) -> NewNode:
    require_id(node_id, "node_id")
    if not _TYPE.fullmatch(node_type):
        raise InvalidArgument(
            "INVALID_NODE_TYPE",
            f"Node {node_id} has the type {node_type[:80]!r}. A type is 1 to "
            f"{MAX_TYPE_CHARACTERS} lower-case letters, digits, dots and underscores.",
        )
    data_json = data_json or "{}"
    text = _read_data(node_id, data_json).get("text")
    search_text = fold(text) if isinstance(text, str) else ""
    return NewNode(node_id, node_type, data_json, search_text, created_at)


def valid_edge(edge_id: str, source_node_id: str, target_node_id: str) -> Edge:
    ends = (
        require_id(source_node_id, "source_node_id"),
        require_id(target_node_id, "target_node_id"),
    )
    return Edge(optional_id(edge_id, "edge_id") or derive_id(*ends), *ends)


def valid_changes(nodes: Iterable[NewNode], edges: Iterable[Edge], current_node_id: str) -> Changes:
    return Changes(
        _distinct(nodes, "nodes", lambda node: node.node_id),
        _distinct(edges, "edges", lambda edge: edge.edge_id),
        optional_id(current_node_id, "current_node_id"),
    )


def _label(text: str, reason: str, what: str) -> str:
    if len(text) > MAX_LABEL_CHARACTERS or "\0" in text:
        raise InvalidArgument(
            reason,
            f"A conversation's {what} is up to {MAX_LABEL_CHARACTERS} characters, none of them "
            f"NUL. Choose another {what}.",
        )
    return text


def _read_data(node_id: str, data_json: str) -> dict[str, object]:
    if len(data_json.encode()) > MAX_DATA_BYTES:
        raise InvalidArgument(
            "NODE_TOO_LARGE",
            f"Node {node_id} has over 1 MiB of data. Split it, or store a reference instead.",
        )
    try:
        # Numbers are never used here, and int() refuses very long ones.
        data = json.loads(data_json, parse_int=float, parse_constant=_refuse_constant)
    except RecursionError:
        why = "it is nested too deeply"
    except ValueError as failure:
        why = str(failure)
    else:
        if isinstance(data, dict):
            return data
        why = "write it as {...}"
    raise InvalidArgument(
        "INVALID_NODE_DATA", f"Can't read the data of node {node_id} as a JSON object: {why}."
    )


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"JSON has no {name}, so write null")


def _distinct(items: Iterable[T], what: str, id_of: Callable[[T], str]) -> list[T]:
    """Drop exact repeats. Of two different items with one id, neither is the obvious one."""
    by_id: dict[str, T] = {}
    for item in items:
        if (first := by_id.setdefault(id_of(item), item)) is not item and first != item:
            raise InvalidArgument(
                "DUPLICATE_ID",
                f"Two different {what} have the id {id_of(item)}. Give each its own.",
            )
    return list(by_id.values())
