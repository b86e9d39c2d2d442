"""GraphStoreService: translates between messages and `History`."""

from collections.abc import AsyncIterator

from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree.graphstore.v1 import graphstore_pb2_grpc as pb_grpc
from tallytree_graphstore.history import History
from tallytree_graphstore.imports import gather_import
from tallytree_graphstore.messages import edges_into, graph_message, node_message, read_changes
from tallytree_graphstore.validation import optional_id, valid_alias, valid_name, valid_title
from tallytree_runtime.identity import current_principal
from tallytree_runtime.ids import require_id
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.storage.receipts import RequestKey


class GraphStoreServicer(pb_grpc.GraphStoreServiceServicer):
    def __init__(self, history: History) -> None:
        self._history = history

    async def SaveChanges(
        self, request: pb.SaveChangesRequest, context: Context
    ) -> pb.SaveChangesResponse:
        outcome = await self._history.save(
            current_principal(),
            valid_name(request.graph_id, request.alias, required=not request.create_if_missing),
            read_changes(request.nodes, request.edges, request.current_node_id),
            RequestKey.of(request.request_id, request),
            create_if_missing=request.create_if_missing,
            title=valid_title(request.title),
        )
        return pb.SaveChangesResponse(
            graph=graph_message(outcome.graph),
            added_node_count=outcome.added_nodes,
            added_edge_count=outcome.added_edges,
        )

    async def GetGraph(self, request: pb.GetGraphRequest, context: Context) -> pb.GetGraphResponse:
        graph, page = await self._history.graph(
            current_principal(), valid_name(request.graph_id, request.alias), Paging.of(request)
        )
        return pb.GetGraphResponse(
            graph=graph_message(graph),
            nodes=map(node_message, page.items),
            edges=edges_into(page.items),
            next_page_token=page.next_token,
        )

    async def GetBranch(
        self, request: pb.GetBranchRequest, context: Context
    ) -> pb.GetBranchResponse:
        graph, page = await self._history.branch(
            current_principal(),
            valid_name(request.graph_id, request.alias),
            optional_id(request.leaf_node_id, "leaf_node_id"),
            request.max_nodes,
            Paging.of(request),
        )
        return pb.GetBranchResponse(
            graph=graph_message(graph),
            nodes=map(node_message, page.items),
            next_page_token=page.next_token,
        )

    async def SetCurrentNode(
        self, request: pb.SetCurrentNodeRequest, context: Context
    ) -> pb.SetCurrentNodeResponse:
        graph = await self._history.set_current(
            current_principal(),
            valid_name(request.graph_id, request.alias),
            require_id(request.node_id, "node_id"),
            RequestKey.of(request.request_id, request),
        )
        return pb.SetCurrentNodeResponse(graph=graph_message(graph))

    async def ListGraphs(
        self, request: pb.ListGraphsRequest, context: Context
    ) -> pb.ListGraphsResponse:
        page = await self._history.recent(current_principal(), Paging.of(request))
        return pb.ListGraphsResponse(
            graphs=map(graph_message, page.items), next_page_token=page.next_token
        )

    async def RenameGraph(
        self, request: pb.RenameGraphRequest, context: Context
    ) -> pb.RenameGraphResponse:
        graph = await self._history.rename(
            current_principal(),
            valid_name(request.graph_id, request.alias),
            RequestKey.of(request.request_id, request),
            title=valid_title(request.new_title) if request.HasField("new_title") else None,
            alias=valid_alias(request.new_alias) if request.HasField("new_alias") else None,
        )
        return pb.RenameGraphResponse(graph=graph_message(graph))

    async def SearchNodes(
        self, request: pb.SearchNodesRequest, context: Context
    ) -> pb.SearchNodesResponse:
        page = await self._history.search(
            current_principal(),
            valid_name(request.graph_id, request.alias, required=False),
            request.query,
            Paging.of(request),
        )
        matches = (
            pb.NodeMatch(graph=graph_message(match.graph), node=node_message(match.node))
            for match in page.items
        )
        return pb.SearchNodesResponse(matches=matches, next_page_token=page.next_token)

    async def DeleteGraph(
        self, request: pb.DeleteGraphRequest, context: Context
    ) -> pb.DeleteGraphResponse:
        count = await self._history.delete(
            current_principal(),
            valid_name(request.graph_id, request.alias),
            RequestKey.of(request.request_id, request),
        )
        return pb.DeleteGraphResponse(deleted_node_count=count)

    async def ExportGraph(
        self, request: pb.ExportGraphRequest, context: Context
    ) -> AsyncIterator[pb.ExportGraphResponse]:
        name = valid_name(request.graph_id, request.alias)
        async for graph, nodes in self._history.export(current_principal(), name):
            part = pb.GraphPart(
                graph=graph_message(graph) if graph else None,
                nodes=map(node_message, nodes),
                edges=edges_into(nodes),
            )
            yield pb.ExportGraphResponse(part=part)

    async def ImportGraph(
        self, request_iterator: AsyncIterator[pb.ImportGraphRequest], context: Context
    ) -> pb.ImportGraphResponse:
        received = await gather_import(request_iterator)
        outcome = await self._history.restore(
            current_principal(), received.graph, received.changes, received.key
        )
        return pb.ImportGraphResponse(
            graph=graph_message(outcome.graph), added_node_count=outcome.added_nodes
        )
