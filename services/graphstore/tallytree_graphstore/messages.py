"""Graphs, nodes and edges as protobuf messages, and back."""

from collections.abc import Iterable

from google.protobuf.timestamp_pb2 import Timestamp

from tallytree.errors import InvalidArgument
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree_graphstore.model import Changes, Graph, Node
from tallytree_graphstore.validation import valid_changes, valid_edge, valid_node
from tallytree_runtime.clock import to_timestamp


def graph_message(graph: Graph) -> pb.Graph:
    return pb.Graph(
        graph_id=graph.graph_id,
        alias=graph.alias,
        title=graph.title,
        current_node_id=graph.current_node_id,
        node_count=graph.node_count,
        create_time=to_timestamp(graph.created_at),
        update_time=to_timestamp(graph.updated_at),
    )


def node_message(node: Node) -> pb.Node:
    return pb.Node(
        node_id=node.node_id,
        type=node.type,
        data_json=node.data_json,
        create_time=to_timestamp(node.created_at),
        parent_node_id=node.parent_node_id,
    )


def edges_into(nodes: Iterable[Node]) -> list[pb.Edge]:
    return [
        pb.Edge(edge_id=n.edge_id, source_node_id=n.parent_node_id, target_node_id=n.node_id)
        for n in nodes
        if n.parent_node_id
    ]


def read_changes(
    nodes: Iterable[pb.Node],
    edges: Iterable[pb.Edge],
    current_node_id: str,
    *,
    keep_times: bool = False,
) -> Changes:
    def time_of(node: pb.Node) -> int | None:
        return read_time(node.create_time) if keep_times and node.HasField("create_time") else None

    return valid_changes(
        (valid_node(node.node_id, node.type, node.data_json, time_of(node)) for node in nodes),
        (valid_edge(edge.edge_id, edge.source_node_id, edge.target_node_id) for edge in edges),
        current_node_id,
    )


def read_time(time: Timestamp) -> int:
    try:
        return time.ToMicroseconds()
    except ValueError:
        raise InvalidArgument(
            "INVALID_TIME", "A time in the import is not a valid one in the years 1 to 9999."
        ) from None
