"""Finding, listing, creating, changing and deleting graphs."""

from dataclasses import asdict, replace
from typing import Any

import sqlalchemy as sa

from tallytree.errors import AlreadyExists, NotFound
from tallytree_graphstore.model import Graph, GraphName
from tallytree_graphstore.store.tables import edges, graphs, nodes, of_graph, scope
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.ownership import of_user
from tallytree_runtime.storage.prepared import Prepared

_GRAPHS = sa.select(
    graphs.c.graph_id,
    sa.func.coalesce(graphs.c.alias, ""),
    graphs.c.title,
    sa.func.coalesce(graphs.c.current_node_id, ""),
    graphs.c.node_count,
    graphs.c.created_at,
    graphs.c.updated_at,
)
_BY_ID = Prepared(_GRAPHS.where(of_graph(graphs)))
_BY_ALIAS = Prepared(_GRAPHS.where(of_user(graphs), graphs.c.alias == sa.bindparam("alias")))
_INSERT = Prepared(graphs.insert())
_UPDATE = Prepared(graphs.update().where(of_graph(graphs)))


def find_graph(connection: sa.Connection, principal: Principal, name: GraphName) -> Graph | None:
    values = scope(principal, name.graph_id, alias=name.alias)
    row = (_BY_ALIAS if name.alias else _BY_ID).first(connection, values)
    return Graph(*row) if row else None


def require_graph(connection: sa.Connection, principal: Principal, name: GraphName) -> Graph:
    graph = find_graph(connection, principal, name)
    if graph is None:
        raise NotFound(
            "GRAPH_NOT_FOUND",
            f"You have no conversation {name.graph_id or repr(name.alias)}. "
            "`tallytree history` lists yours.",
        )
    return graph


def require_free_alias(
    connection: sa.Connection, principal: Principal, alias: str, graph_id: str
) -> None:
    """Refuse an alias that a graph other than this one has."""
    holder = find_graph(connection, principal, GraphName(alias=alias)) if alias else None
    if holder and holder.graph_id != graph_id:
        raise AlreadyExists(
            "ALIAS_TAKEN",
            f"Your conversation {holder.graph_id} already has the alias {alias!r}. "
            "Choose another alias, or change that conversation's first.",
        )


def list_graphs(connection: sa.Connection, principal: Principal, paging: Paging) -> Paged[Graph]:
    order = (graphs.c.updated_at, graphs.c.graph_id)
    query = _GRAPHS.where(of_user(graphs)).order_by(*map(sa.desc, order)).limit(paging.size + 1)
    if after := paging.after(int, str):
        query = query.where(sa.tuple_(*order) < after)
    found = [Graph(*row) for row in connection.execute(query, scope(principal))]
    return paging.cut(found, lambda graph: (graph.updated_at, graph.graph_id), lambda g: g.weight)


def insert_graph(connection: sa.Connection, principal: Principal, graph: Graph) -> Graph:
    """Store this graph with no nodes yet."""
    empty = replace(graph, current_node_id="", node_count=0)
    _INSERT.run(connection, principal.key | _as_columns(asdict(empty)))
    return empty


def update_graph(
    connection: sa.Connection, principal: Principal, graph: Graph, at: int, **fields: Any
) -> Graph:
    """Set these fields. If that changes anything, the graph counts as changed at this time."""
    changed = {name: value for name, value in fields.items() if value != getattr(graph, name)}
    if not changed:
        return graph
    changed["updated_at"] = at
    _UPDATE.run(connection, scope(principal, graph.graph_id, **_as_columns(changed)))
    return replace(graph, **changed)


def delete_graph(connection: sa.Connection, principal: Principal, graph: Graph) -> None:
    values = scope(principal, graph.graph_id)
    _UPDATE.run(connection, values | {"current_node_id": None})
    # A cascade would search the graph's edges once for every node.
    for table in (edges, nodes, graphs):
        connection.execute(table.delete().where(of_graph(table)), values)


def _as_columns(fields: dict[str, Any]) -> dict[str, Any]:
    """Unique and foreign keys pass over null, but not over an empty text."""
    return fields | {name: None for name in ("alias", "current_node_id") if fields.get(name) == ""}
