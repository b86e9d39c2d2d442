"""What people type for a source, a conversation or a node, as the ids that the services take."""

import os
from dataclasses import dataclass
from typing import Self

from tallytree import Client, paginate
from tallytree.errors import InvalidArgument, NotFound
from tallytree.graphstore.v1.graphstore_pb2 import GetGraphRequest, Graph, Node
from tallytree.sqlgen.v1.sqlgen_pb2 import AddSourceRequest, GetSourceRequest
from tallytree_runtime.ids import is_id
from tallytree_runtime.paging import MAX_PAGE_SIZE

_SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class Conversation:
    """One of the two is set; neither, for a conversation that has not begun."""

    graph_id: str = ""
    alias: str = ""

    @classmethod
    def named(cls, name: str | None) -> Self:
        if name is None:
            return cls()
        _require_text(name, "The conversation")
        return cls(graph_id=name.lower()) if is_id(name.lower()) else cls(alias=name)


def read_graph(client: Client, conversation: Conversation) -> tuple[Graph, list[Node]]:
    request = GetGraphRequest(
        graph_id=conversation.graph_id, alias=conversation.alias, page_size=MAX_PAGE_SIZE
    )
    pages = list(paginate(client.graphstore.GetGraph, request))
    return pages[-1].graph, [node for page in pages for node in page.nodes]


def find_node(client: Client, conversation: Conversation, prefix: str | None) -> str | None:
    """The node that an id, or the start of one, stands for."""
    if prefix is None:
        return None
    prefix = prefix.lower()
    if is_id(prefix):
        return prefix
    if len(prefix) < _SHORTEST_PREFIX:
        raise InvalidArgument(
            "INVALID_ID", f"--parent needs at least {_SHORTEST_PREFIX} digits of a node's id."
        )
    _, nodes = read_graph(client, conversation)
    match [node.node_id for node in nodes if node.node_id.startswith(prefix)]:
        case [node_id]:
            return node_id
        case []:
            raise NotFound(
                "NODE_NOT_FOUND",
                f"This conversation has no node {prefix[:40]!r}. "
                "`tallytree history CONVERSATION` shows its nodes.",
            )
        case several:
            raise InvalidArgument(
                "INVALID_ID", f"{len(several)} nodes begin with {prefix!r}. Give more of the id."
            )


def to_location(data: str) -> str:
    """A URL as it is, and a path made absolute, because the server has another working folder."""
    _require_text(data, "--data")
    # Unlike pathlib, these leave an unknown ~name alone.
    return data if "://" in data else os.path.abspath(os.path.expanduser(data))  # noqa: PTH100, PTH111


def find_source(client: Client, data: str | None) -> str | None:
    """The id of the source that `--data` stands for. A file wins over a source of its name."""
    if data is None:
        return None
    location = to_location(data)
    # Unlike pathlib, these are false for a name that is too long or may not be read.
    is_file, exists = os.path.isfile(location), os.path.exists(location)  # noqa: PTH110, PTH113
    if not is_file and "/" not in data and os.sep not in data:
        try:
            return client.sqlgen.GetSource(GetSourceRequest(source=data)).source.source_id
        except NotFound:
            if not exists:
                raise NotFound(
                    "DATA_NOT_FOUND",
                    f"There is no file {location}, and no source is called {data!r}.",
                ) from None
    return client.sqlgen.AddSource(AddSourceRequest(location=location)).source.source_id


def _require_text(text: str, what: str) -> None:
    # Usually an unset shell variable, which must not fall back to a default.
    if not text.strip():
        raise InvalidArgument("BAD_USAGE", f"{what} is empty. Give a name, or leave it out.")
