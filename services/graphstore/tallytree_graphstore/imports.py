"""Gathers the parts of an import. It is stored whole or not at all, so it must fit in memory."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from tallytree.errors import InvalidArgument, ResourceExhausted
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree_graphstore.messages import read_changes, read_time
from tallytree_graphstore.model import Changes, Graph
from tallytree_graphstore.validation import valid_alias, valid_title
from tallytree_runtime.clock import now_micros
from tallytree_runtime.ids import require_id
from tallytree_runtime.storage.receipts import RequestKey

MAX_IMPORT_BYTES = 128 * 1024 * 1024
# Other writes wait while an import is stored, which takes time for each node and edge.
MAX_IMPORT_NODES = 100_000


@dataclass(frozen=True)
class Import:
    graph: Graph
    changes: Changes
    key: RequestKey | None


async def gather_import(requests: AsyncIterator[pb.ImportGraphRequest]) -> Import:
    whole = pb.GraphPart()
    request_id = ""
    size = 0
    async for request in requests:
        part, is_first = request.part, not whole.HasField("graph")
        if part.HasField("graph") != is_first:
            raise _misplaced_graph()
        if is_first:
            request_id = request.request_id
        size += part.ByteSize()
        whole.MergeFrom(part)
        _require_within_limits(size, whole.nodes, whole.edges)
    if not whole.HasField("graph"):
        raise _misplaced_graph()
    return await asyncio.to_thread(_read, whole, request_id)


def _require_within_limits(size: int, nodes: Sequence[pb.Node], edges: Sequence[pb.Edge]) -> None:
    if size > MAX_IMPORT_BYTES or max(len(nodes), len(edges)) > MAX_IMPORT_NODES:
        raise ResourceExhausted(
            "IMPORT_TOO_LARGE",
            f"One import takes up to {MAX_IMPORT_BYTES >> 20} MiB and {MAX_IMPORT_NODES:,} nodes. "
            "Import the conversation in several goes, oldest nodes first.",
        )


def _read(whole: pb.GraphPart, request_id: str) -> Import:
    head = whole.graph
    # An export that was cut between two parts is still a valid tree.
    if len(whole.nodes) < head.node_count:
        raise InvalidArgument(
            "IMPORT_INCOMPLETE",
            f"The import has {len(whole.nodes)} of the {head.node_count} nodes that its node_count "
            "announces, so nothing was saved. Export the conversation again.",
        )
    now = now_micros()
    graph = Graph(
        graph_id=require_id(head.graph_id, "graph_id"),
        alias=valid_alias(head.alias),
        title=valid_title(head.title),
        current_node_id=head.current_node_id,
        node_count=head.node_count,
        created_at=read_time(head.create_time) if head.HasField("create_time") else now,
        updated_at=read_time(head.update_time) if head.HasField("update_time") else now,
    )
    changes = read_changes(whole.nodes, whole.edges, head.current_node_id, keep_times=True)
    return Import(graph, changes, RequestKey.of(request_id, whole))


def _misplaced_graph() -> InvalidArgument:
    return InvalidArgument(
        "INVALID_IMPORT",
        "An import is one conversation: its first part has `graph`, and no other part does. "
        "Send the parts of one export, in order.",
    )
