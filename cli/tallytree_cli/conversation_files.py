"""The file that `history --export` writes: a header, and a GraphPart in protobuf's JSON form."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from google.protobuf import json_format

from tallytree.errors import InvalidArgument
from tallytree.graphstore.v1.graphstore_pb2 import Edge, GraphPart, Node
from tallytree_cli.files import read_input, write_whole

_FORMAT = "tallytree.conversation"
_VERSION = 1
_PART_BYTES = 1024 * 1024

Item = TypeVar("Item", Node, Edge)


def write_conversation(path: Path, parts: Iterable[GraphPart]) -> GraphPart:
    whole = GraphPart()
    for part in parts:
        whole.MergeFrom(part)
    body = json_format.MessageToDict(whole, preserving_proto_field_name=True)
    document = {"format": _FORMAT, "version": _VERSION, **body}
    write_whole(path, json.dumps(document, ensure_ascii=False, indent=2) + "\n")
    return whole


def read_conversation(path: Path) -> list[GraphPart]:
    """The file in parts that each fit a message."""
    try:
        document = json.loads(read_input(path))
    except (ValueError, RecursionError):
        raise _unreadable(path, "it is not valid JSON") from None
    if not isinstance(document, dict) or document.pop("format", None) != _FORMAT:
        raise _unreadable(path, "it is not a file that `tallytree history --export` wrote")
    if (version := document.pop("version", None)) != _VERSION:
        raise _unreadable(path, f"this release reads version {_VERSION}, not {version!r:.20}")
    try:
        whole = json_format.ParseDict(document, GraphPart(), ignore_unknown_fields=True)
    except json_format.ParseError as failure:
        raise _unreadable(path, f"it is damaged ({str(failure).rstrip('.'):.200})") from None
    if not whole.HasField("graph"):
        raise _unreadable(path, 'it has no "graph"')
    return [
        GraphPart(graph=whole.graph),
        *(GraphPart(nodes=nodes) for nodes in _in_groups(whole.nodes)),
        *(GraphPart(edges=edges) for edges in _in_groups(whole.edges)),
    ]


def _in_groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    group: list[Item] = []
    size = 0
    for item in items:
        group.append(item)
        size += item.ByteSize()
        if size >= _PART_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _unreadable(path: Path, why: str) -> InvalidArgument:
    return InvalidArgument("INVALID_EXPORT", f"Can't import {path}: {why}.")
