"""A message, answered with its branch and the whole tree."""

import json
from typing import Any, Literal

from fastapi import APIRouter

from tallytree.errors import error_class
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree.orchestrator.v1.orchestrator_pb2 import AskRequest
from tallytree.paging import paginate_async
from tallytree_gateway.dependencies import Caller
from tallytree_gateway.exact_json import ExactJsonRoute
from tallytree_gateway.idempotency import IdempotencyKey
from tallytree_gateway.shapes.common import Shape

router = APIRouter(tags=["Asking"], route_class=ExactJsonRoute)

_WRITTEN_BY_USERS = ("user", "command", "decision")


class ChatRequest(Shape):
    message: str
    graph_id: str | None = None
    """The conversation. Without it, one is started."""
    parent_node_id: str | None = None
    """The node to continue from. The default is the current one."""


class ChatMessage(Shape):
    node_id: str
    role: Literal["user", "assistant"]
    content: str


class GraphNode(Shape):
    id: str
    type: str
    data: dict[str, Any]


class GraphEdge(Shape):
    id: str
    source: str
    target: str


class GraphDrawing(Shape):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    current_node_id: str


class ChatResponse(Shape):
    graph_id: str
    messages: list[ChatMessage]
    """The branch, from its root to the reply."""
    graph_visualization_data: GraphDrawing


@router.post("/api/chat", summary="Send a message, and get the conversation's tree")
async def chat(body: ChatRequest, caller: Caller, key: IdempotencyKey = "") -> ChatResponse:
    """Give an earlier node as the parent to start another branch."""
    request = AskRequest(
        text=body.message,
        conversation_id=body.graph_id or "",
        parent_node_id=body.parent_node_id or "",
        request_id=key,
    )
    answer = (await caller.orchestrator.Invoke(request)).run.answer
    if not answer.node_id:
        raise error_class(answer.problem.code)(answer.problem.reason, answer.problem.message)
    whole = pb.GetGraphRequest(graph_id=answer.conversation_id, page_size=1000)
    pages = [page async for page in paginate_async(caller.graphstore.GetGraph, whole)]
    nodes = {node.node_id: node for page in pages for node in page.nodes}
    return ChatResponse(
        graph_id=answer.conversation_id,
        messages=_branch(nodes, answer.node_id),
        graph_visualization_data=GraphDrawing(
            nodes=[
                GraphNode(id=node.node_id, type=node.type, data=json.loads(node.data_json))
                for node in nodes.values()
            ],
            edges=[
                GraphEdge(id=edge.edge_id, source=edge.source_node_id, target=edge.target_node_id)
                for page in pages
                for edge in page.edges
            ],
            current_node_id=pages[-1].graph.current_node_id,
        ),
    )


def _branch(nodes: dict[str, pb.Node], node_id: str) -> list[ChatMessage]:
    messages = []
    while node := nodes.get(node_id):
        messages.append(
            ChatMessage(
                node_id=node_id,
                role="user" if node.type in _WRITTEN_BY_USERS else "assistant",
                content=str(json.loads(node.data_json).get("text", "")),
            )
        )
        node_id = node.parent_node_id
    return messages[::-1]
