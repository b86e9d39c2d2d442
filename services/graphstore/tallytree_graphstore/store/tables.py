"""The tables. A node's `position` is its number within its graph, and the key that edges use."""

from typing import Any

import sqlalchemy as sa

from tallytree_graphstore.validation import MAX_LABEL_CHARACTERS, MAX_TYPE_CHARACTERS
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import of_user, owner_columns, user_values
from tallytree_runtime.storage.receipts import Receipts

_GRAPH_KEY = ("tenant", "subject", "graph_id")
_ID = sa.String(32)

metadata = sa.MetaData()


def _graph_key() -> tuple[sa.Column[str], ...]:
    return (*owner_columns(), sa.Column("graph_id", _ID, primary_key=True))


def _edge_end(end: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [*_GRAPH_KEY, f"{end}_position"],
        [f"graphstore_nodes.{column}" for column in (*_GRAPH_KEY, "position")],
        name=f"fk_graphstore_edges_{end}",
    )


graphs = sa.Table(
    "graphstore_graphs",
    metadata,
    *_graph_key(),
    sa.Column("alias", sa.String(MAX_LABEL_CHARACTERS)),
    sa.Column("title", sa.String(MAX_LABEL_CHARACTERS), nullable=False),
    sa.Column("current_node_id", _ID),
    sa.Column("node_count", sa.BigInteger, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("updated_at", sa.BigInteger, nullable=False),
    sa.UniqueConstraint("tenant", "subject", "alias", name="uq_graphstore_graphs_alias"),
    sa.Index("ix_graphstore_graphs_recent", "tenant", "subject", "updated_at", "graph_id"),
    sa.ForeignKeyConstraint(
        ["tenant", "subject", "current_node_id", "graph_id"],
        [f"graphstore_nodes.{column}" for column in ("tenant", "subject", "node_id", "graph_id")],
        name="fk_graphstore_graphs_current",
        use_alter=True,
    ),
    sqlite_with_rowid=False,
)

nodes = sa.Table(
    "graphstore_nodes",
    metadata,
    *_graph_key(),
    sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("node_id", _ID, nullable=False),
    sa.Column("depth", sa.BigInteger, nullable=False),
    # An ancestor further up, for crossing a long branch in a few steps: see `ancestry`.
    sa.Column("skip_position", sa.BigInteger, nullable=False),
    sa.Column("skip_depth", sa.BigInteger, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("type", sa.String(MAX_TYPE_CHARACTERS), nullable=False),
    # The long columns come last, so that reading the others never crosses them.
    sa.Column("search_text", sa.Text, nullable=False),
    sa.Column("data_json", sa.Text, nullable=False),
    # With the id first, this also finds a node in a user's other graphs, and PostgreSQL does not
    # take it for a way to find a position.
    sa.UniqueConstraint("node_id", *_GRAPH_KEY, name="uq_graphstore_nodes_id"),
    sa.ForeignKeyConstraint(
        _GRAPH_KEY,
        [f"graphstore_graphs.{column}" for column in _GRAPH_KEY],
        name="fk_graphstore_nodes_graph",
    ),
)

# The key allows a node one parent, and the check allows no cycle.
edges = sa.Table(
    "graphstore_edges",
    metadata,
    *_graph_key(),
    sa.Column("target_position", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("source_position", sa.BigInteger, nullable=False),
    sa.Column("edge_id", _ID, nullable=False),
    sa.UniqueConstraint("edge_id", *_GRAPH_KEY, name="uq_graphstore_edges_id"),
    sa.CheckConstraint("source_position < target_position", name="ck_graphstore_edges_forward"),
    _edge_end("source"),
    _edge_end("target"),
    # Without it, PostgreSQL goes through a graph's deleted edges again for each node it deletes.
    sa.Index("ix_graphstore_edges_source", "source_position", *_GRAPH_KEY).ddl_if("postgresql"),
    sqlite_with_rowid=False,
)

receipts = Receipts("graphstore_receipts", metadata)
receipt_rows = metadata.tables["graphstore_receipts"]


def of_graph(table: sa.FromClause) -> sa.ColumnElement[bool]:
    """Like `of_user`, for a statement that is run with the values from `scope`."""
    return sa.and_(of_user(table), table.c.graph_id == sa.bindparam("of_graph"))


def scope(principal: Principal, graph_id: str = "", **more: object) -> dict[str, Any]:
    return user_values(principal, of_graph=graph_id, **more)
