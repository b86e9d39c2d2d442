"""What can be done with a user's conversations. Each write is one transaction."""

from collections.abc import AsyncIterator, Callable, Sequence

import sqlalchemy as sa

from tallytree.errors import InvalidArgument, NotFound
from tallytree_graphstore.model import Changes, Graph, GraphName, Match, Node, Outcome
from tallytree_graphstore.store import graphs, nodes, repeats
from tallytree_graphstore.store.appending import Appender
from tallytree_graphstore.store.tables import receipts
from tallytree_graphstore.words import query_words
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.paging import MAX_PAGE_SIZE, Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(
        self,
        principal: Principal,
        name: GraphName,
        changes: Changes,
        key: RequestKey | None,
        *,
        create_if_missing: bool,
        title: str,
    ) -> Outcome:
        def work(connection: sa.Connection) -> Outcome:
            find = graphs.find_graph if create_if_missing else graphs.require_graph
            graph = find(connection, principal, name) if name else None
            if graph is None:
                now = now_micros()
                graph = Graph(name.graph_id or new_id(), name.alias, title, "", 0, now, now)
                graphs.insert_graph(connection, principal, graph)
            return Appender(connection, principal, graph).apply(changes)

        return await self._write(principal, key, work)

    async def restore(
        self, principal: Principal, exported: Graph, changes: Changes, key: RequestKey | None
    ) -> Outcome:
        """Import a graph. One that is already here gains the nodes it lacks and keeps its names."""

        def work(connection: sa.Connection) -> Outcome:
            graphs.require_free_alias(connection, principal, exported.alias, exported.graph_id)
            graph = graphs.find_graph(connection, principal, GraphName(exported.graph_id))
            graph = graph or graphs.insert_graph(connection, principal, exported)
            updated_at = max(graph.updated_at, exported.updated_at)
            return Appender(connection, principal, graph).apply(changes, updated_at)

        return await self._write(principal, key, work)

    async def set_current(
        self, principal: Principal, name: GraphName, node_id: str, key: RequestKey | None
    ) -> Graph:
        def work(connection: sa.Connection) -> Outcome:
            graph = graphs.require_graph(connection, principal, name)
            return Appender(connection, principal, graph).apply(Changes((), (), node_id))

        return (await self._write(principal, key, work)).graph

    async def rename(
        self,
        principal: Principal,
        name: GraphName,
        key: RequestKey | None,
        *,
        title: str | None,
        alias: str | None,
    ) -> Graph:
        def work(connection: sa.Connection) -> Outcome:
            graph = graphs.require_graph(connection, principal, name)
            graphs.require_free_alias(connection, principal, alias or "", graph.graph_id)
            renamed = graphs.update_graph(
                connection,
                principal,
                graph,
                now_micros(),
                title=graph.title if title is None else title,
                alias=graph.alias if alias is None else alias,
            )
            return Outcome(renamed)

        return (await self._write(principal, key, work)).graph

    async def delete(self, principal: Principal, name: GraphName, key: RequestKey | None) -> int:
        """Returns how many nodes went."""

        def work(connection: sa.Connection) -> int:
            graph = graphs.require_graph(connection, principal, name)
            graphs.delete_graph(connection, principal, graph)
            repeats.forget_text(connection, principal, graph.graph_id)
            return graph.node_count

        count = await self._database.write_for(
            principal,
            lambda connection: receipts.once(connection, principal, key, lambda: work(connection)),
        )
        await self._database.erase_deleted()
        return count

    async def recent(self, principal: Principal, paging: Paging) -> Paged[Graph]:
        return await self._database.read(graphs.list_graphs, principal, paging)

    async def graph(
        self, principal: Principal, name: GraphName, paging: Paging
    ) -> tuple[Graph, Paged[Node]]:
        def work(connection: sa.Connection) -> tuple[Graph, Paged[Node]]:
            graph = graphs.require_graph(connection, principal, name)
            return graph, nodes.read_nodes(connection, principal, graph, paging)

        return await self._database.read(work)

    async def branch(
        self, principal: Principal, name: GraphName, leaf_id: str, max_nodes: int, paging: Paging
    ) -> tuple[Graph, Paged[Node]]:
        if max_nodes < 0:
            raise InvalidArgument(
                "INVALID_MAX_NODES", "max_nodes can't be negative. Zero keeps the whole branch."
            )

        def leaf(connection: sa.Connection) -> tuple[Graph, Paged[Node]]:
            graph = graphs.require_graph(connection, principal, name)
            return graph, nodes.read_leaf(connection, principal, graph, leaf_id)

        def work(connection: sa.Connection) -> tuple[Graph, Paged[Node]]:
            graph = graphs.require_graph(connection, principal, name)
            page = nodes.read_branch(connection, principal, graph, leaf_id, max_nodes, paging)
            return graph, page

        if max_nodes == 1 and not paging.token:
            return await self._database.glance(leaf)
        return await self._database.read(work)

    async def search(
        self, principal: Principal, name: GraphName, query: str, paging: Paging
    ) -> Paged[Match]:
        words = query_words(query)
        return await self._database.read(nodes.search_nodes, principal, name, words, paging)

    async def export(
        self, principal: Principal, name: GraphName
    ) -> AsyncIterator[tuple[Graph | None, Sequence[Node]]]:
        """Yield a graph's nodes in parts, the first with the graph itself.

        Nodes never change, so stopping at the count seen first gives a snapshot without keeping
        a transaction open for a slow reader.
        """
        graph, page = await self.graph(principal, name, Paging(MAX_PAGE_SIZE))
        yield graph, page.items

        def next_part(connection: sa.Connection, token: str) -> Paged[Node]:
            live = graphs.find_graph(connection, principal, GraphName(graph.graph_id))
            if (
                not live
                or live.created_at != graph.created_at
                or live.node_count < graph.node_count
            ):
                raise NotFound(
                    "GRAPH_NOT_FOUND",
                    f"Conversation {graph.graph_id} was deleted during its export, "
                    "so the export is incomplete.",
                )
            return nodes.read_nodes(connection, principal, graph, Paging(MAX_PAGE_SIZE, token))

        while page.next_token:
            page = await self._database.read(next_part, page.next_token)
            yield None, page.items

    async def _write(
        self, principal: Principal, key: RequestKey | None, work: Callable[[sa.Connection], Outcome]
    ) -> Outcome:
        return await self._database.write_for(principal, repeats.once, principal, key, work)
