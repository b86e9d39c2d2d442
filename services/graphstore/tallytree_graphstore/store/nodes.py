"""Reading nodes: one, all of a graph's, a branch, or those that hold some words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import sqlalchemy as sa

from tallytree.errors import InvalidArgument, NotFound
from tallytree_graphstore.model import Graph, GraphName, Match, Node
from tallytree_graphstore.store.ancestry import ANCESTOR, LINEAGE, PLACE_COLUMNS, Place, edge_into
from tallytree_graphstore.store.graphs import require_graph
from tallytree_graphstore.store.tables import edges, nodes, of_graph, scope
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import MAX_PAGE_BYTES, Paged, Paging
from tallytree_runtime.storage.ownership import of_user
from tallytree_runtime.storage.portable import STREAMED
from tallytree_runtime.storage.prepared import Prepared

Item = TypeVar("Item", Node, Match)

_parents = nodes.alias("parents")
_PARENT_ID = (
    sa.select(_parents.c.node_id)
    .where(of_graph(_parents))
    .where(_parents.c.position == edge_into(edges.c.source_position, nodes.c.position))
    .correlate_except(_parents)
    .scalar_subquery()
)
_NODES = (
    sa.select(
        nodes.c.node_id,
        nodes.c.type,
        nodes.c.data_json,
        nodes.c.created_at,
        nodes.c.position,
        nodes.c.depth,
        sa.func.coalesce(_PARENT_ID, ""),
        sa.func.coalesce(edge_into(edges.c.edge_id, nodes.c.position), ""),
    )
    .where(of_graph(nodes))
    .order_by(nodes.c.position)
)
_RANGE = _NODES.where(nodes.c.position.between(sa.bindparam("first"), sa.bindparam("last")))
_BRANCH = _NODES.where(nodes.c.position.in_(sa.bindparam("positions", expanding=True)))
_ONE = Prepared(_NODES.where(nodes.c.node_id == sa.bindparam("node_id")).order_by(None))
_PLACE_OF = sa.select(*PLACE_COLUMNS).where(
    of_graph(nodes), nodes.c.node_id == sa.bindparam("node_id")
)


def node_not_found(node_id: str) -> NotFound:
    return NotFound(
        "NODE_NOT_FOUND",
        f"This conversation has no node {node_id}. "
        "`tallytree history CONVERSATION` shows its nodes.",
    )


def read_nodes(
    connection: sa.Connection, principal: Principal, graph: Graph, paging: Paging
) -> Paged[Node]:
    """A page of the nodes that `graph` counts, in the order in which they were stored."""
    graph_id, first = paging.after(str, int) or (graph.graph_id, 0)
    if graph_id != graph.graph_id or first < 0:
        raise _foreign_token()
    last = min(first + paging.size, graph.node_count - 1)
    values = scope(principal, graph_id, first=first, last=last)
    with connection.execute(_RANGE, values, execution_options=STREAMED) as rows:
        found = _up_to_a_page(Node(*row) for row in rows)
    return paging.cut(found, lambda node: (graph_id, node.position + 1), lambda node: node.weight)


def read_leaf(
    connection: sa.Connection, principal: Principal, graph: Graph, leaf_node_id: str
) -> Paged[Node]:
    """The last node of a branch, which is all that most messages need of it."""
    if not (leaf_id := leaf_node_id or graph.current_node_id):
        return Paged([])
    row = _ONE.first(connection, scope(principal, graph.graph_id, node_id=leaf_id))
    if row is None:
        raise node_not_found(leaf_id)
    return Paged([Node(*row)])


def read_branch(
    connection: sa.Connection,
    principal: Principal,
    graph: Graph,
    leaf_node_id: str,
    max_nodes: int,
    paging: Paging,
) -> Paged[Node]:
    # The token holds the leaf, so the pages are of one branch even if the current node moves.
    after = paging.after(str, int)
    leaf_id: str = leaf_node_id or (after[0] if after else graph.current_node_id)
    if not leaf_id:
        return Paged([])
    row = connection.execute(_PLACE_OF, scope(principal, graph.graph_id, node_id=leaf_id)).first()
    if row is None:
        raise _foreign_token() if after else node_not_found(leaf_id)
    leaf = Place(*row)
    top = max(leaf.depth + 1 - max_nodes, 0) if max_nodes else 0
    if after:
        if after[0] != leaf_id or not top <= after[1] <= leaf.depth:
            raise _foreign_token()
        top = after[1]

    bottom = min(top + paging.size, leaf.depth)
    values = scope(principal, graph.graph_id, position=leaf.position, count=bottom - top + 1)
    if bottom < leaf.depth:
        values["position"] = connection.scalar(ANCESTOR, values | {"depth": bottom})
    values["positions"] = connection.scalars(LINEAGE, values).all()
    with connection.execute(_BRANCH, values, execution_options=STREAMED) as rows:
        found = _up_to_a_page(Node(*row) for row in rows)
    return paging.cut(found, lambda node: (leaf_id, node.depth + 1), lambda node: node.weight)


def search_nodes(
    connection: sa.Connection,
    principal: Principal,
    name: GraphName,
    words: Sequence[str],
    paging: Paging,
) -> Paged[Match]:
    order = (nodes.c.created_at, nodes.c.graph_id, nodes.c.position)
    # Only keys are sorted, and the data of a match is read once it is known to be on the page.
    query = (
        sa.select(nodes.c.graph_id, nodes.c.position)
        .where(of_graph(nodes) if name else of_user(nodes))
        .where(*(nodes.c.search_text.contains(word, autoescape=True) for word in words))
        .order_by(*map(sa.desc, order))
        .limit(paging.size + 1)
    )
    if after := paging.after(int, str, int):
        query = query.where(sa.tuple_(*order) < after)
    within = require_graph(connection, principal, name).graph_id if name else ""

    @cache
    def graph_of(graph_id: str) -> Graph:
        return require_graph(connection, principal, GraphName(graph_id))

    def matches() -> Iterator[Match]:
        for graph_id, position in connection.execute(query, scope(principal, within)).all():
            values = scope(principal, graph_id, first=position, last=position)
            yield Match(graph_of(graph_id), Node(*connection.execute(_RANGE, values).one()))

    return paging.cut(
        _up_to_a_page(matches()),
        lambda match: (match.node.created_at, match.graph.graph_id, match.node.position),
        lambda match: match.weight,
    )


def _up_to_a_page(items: Iterable[Item]) -> list[Item]:
    """Stop at the first item that overfills a page: a thousand nodes may hold a gigabyte."""
    taken, total = [], 0
    for item in items:
        taken.append(item)
        total += item.weight
        if total > MAX_PAGE_BYTES:
            break
    return taken


def _foreign_token() -> InvalidArgument:
    return InvalidArgument(
        "INVALID_PAGE_TOKEN", "page_token belongs to a different request. Start without it."
    )
