"""What people type for a source, page, conversation or node, as the ids that services take."""

import os
from dataclasses import dataclass
from typing import Self

from tallytree import Client, paginate
from tallytree.errors import InvalidArgument, NotFound
from tallytree.graphstore.v1.graphstore_pb2 import GetGraphRequest, Graph, Node
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_cli.display.imports import follow_import, show_notes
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


def all_pages(client: Client) -> list[pb.Page]:
    responses = paginate(
        client.sqlgen.ListPages, pb.ListPagesRequest(page_size=MAX_PAGE_SIZE, include_shared=True)
    )
    return [page for response in responses for page in response.pages]


def find_page(client: Client, prefix: str) -> pb.Page:
    """The page that an id, or the start of one, stands for."""
    prefix = prefix.lower()
    if len(prefix) < _SHORTEST_PREFIX:
        raise InvalidArgument(
            "INVALID_ID", f"Give at least {_SHORTEST_PREFIX} digits of a page's id."
        )
    ids = [prefix] if is_id(prefix) else [page.page_id for page in all_pages(client)]
    match [page_id for page_id in ids if page_id.startswith(prefix)]:
        case [page_id]:
            return client.sqlgen.GetPage(pb.GetPageRequest(page_id=page_id)).page
        case []:
            raise NotFound(
                "PAGE_NOT_FOUND",
                f"There is no page {prefix[:40]!r}. `tallytree page list` shows yours.",
            )
        case several:
            raise InvalidArgument(
                "INVALID_ID", f"{len(several)} pages begin with {prefix!r}. Give more of the id."
            )


def all_sources(client: Client) -> list[pb.Source]:
    responses = paginate(client.sqlgen.ListSources, pb.ListSourcesRequest(page_size=MAX_PAGE_SIZE))
    return [source for response in responses for source in response.sources]


def add_source(client: Client, request: pb.AddSourceRequest) -> pb.Source:
    return follow_import(client.sqlgen.ImportSource(pb.ImportSourceRequest(source=request)))


def to_location(data: str, what: str = "--data") -> str:
    """A URL as it is, and a path made absolute, because the server has another working folder."""
    _require_text(data, what)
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
            return client.sqlgen.GetSource(pb.GetSourceRequest(source=data)).source.source_id
        except NotFound:
            if not exists:
                raise NotFound(
                    "DATA_NOT_FOUND",
                    f"There is no file {location}, and no source is called {data!r}.",
                ) from None
    source = add_source(client, pb.AddSourceRequest(location=location))
    show_notes(source)
    return source.source_id


def _require_text(text: str, what: str) -> None:
    # Usually an unset shell variable, which must not fall back to a default.
    if not text.strip():
        raise InvalidArgument("BAD_USAGE", f"{what} is empty. Give a name, or leave it out.")
