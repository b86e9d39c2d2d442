"""A conversation's tree as lines of text."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from os.path import commonprefix

from rich.text import Text

from tallytree.graphstore.v1.graphstore_pb2 import Node
from tallytree_cli.display.terminal import one_line

_SHORT_ID = 8
_LONGEST_TEXT = 200
_LEAST_TEXT = 20
_MESSAGES = ("user", "command")
_SPEAKERS = {
    "user": ("you", "bold"),
    "command": ("you", "bold"),
    "question": ("asks", "yellow"),
    "approval": ("asks", "yellow"),
    "decision": ("you", "bold"),
    "error": ("error", "red"),
}


def speaker_of(node: Node) -> Text:
    return Text(*_SPEAKERS.get(node.type, ("agent", "cyan")))


def text_of(node: Node) -> str:
    lines = str(json.loads(node.data_json or "{}").get("text", "")).split("\n")
    return " · ".join(filter(None, map(one_line, lines)))


def draw_tree(nodes: Sequence[Node], current_node_id: str, width: int) -> Iterator[Text]:
    """Parents must come first. At a fork the longest branch keeps its column, and the others step
    aside, so that no conversation drifts off the screen."""
    children: dict[str, list[Node]] = defaultdict(list)
    sizes: dict[str, int] = defaultdict(lambda: 1)
    for node in nodes:
        children[node.parent_node_id].append(node)
    for node in reversed(nodes):
        sizes[node.parent_node_id] += sizes[node.node_id]
    digits = _digits_to_tell_apart(nodes)

    # Each entry: a node, what comes before it on its line, and what comes before its descendants.
    stack = [(root, "", "") for root in reversed(children[""])]
    while stack:
        node, lead, indent = stack.pop()
        if not node.parent_node_id and node is not children[""][0]:
            yield Text()
        below = children[node.node_id]
        head = Text.assemble((f"{lead}● {node.node_id[:digits]}  ", "dim"), speaker_of(node))
        head.pad_right(max(1, 7 - speaker_of(node).cell_len))
        marks = _marks(node, has_reply=any(child.type not in _MESSAGES for child in below))
        if node.node_id == current_node_id:
            marks.append("  ← current", "green")
        text = Text(text_of(node))
        room = max(_LEAST_TEXT, min(_LONGEST_TEXT, width - head.cell_len - marks.cell_len))
        text.truncate(room, overflow="ellipsis")
        yield Text.assemble(head, text, marks)
        if below:
            trunk = max(reversed(below), key=lambda child: sizes[child.node_id])
            stack.append((trunk, indent, indent))
            aside = (child for child in reversed(below) if child is not trunk)
            stack.extend((child, f"{indent}├─", f"{indent}│ ") for child in aside)


def _marks(node: Node, *, has_reply: bool) -> Text:
    data = json.loads(node.data_json or "{}")
    if node.type in ("approval", "decision"):
        mark = one_line(f"{data.get('action', '')} {data.get('verdict', 'approval')}")
        return Text.assemble((f"  ({mark})", "yellow"))
    status = data.get("status")
    if node.type in _MESSAGES and not has_reply:
        status = "unfinished"
    if status in ("unfinished", "cancelled", "declined"):
        return Text.assemble((f"  ({status})", "yellow"))
    return Text()


def _digits_to_tell_apart(nodes: Sequence[Node]) -> int:
    neighbours = pairwise(sorted(node.node_id for node in nodes))
    shared = (len(commonprefix(pair)) for pair in neighbours)  # noqa: RUF071 (not paths)
    return max(_SHORT_ID, max(shared, default=0) + 1)
