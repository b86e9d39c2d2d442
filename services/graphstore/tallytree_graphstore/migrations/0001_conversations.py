"""Graphs, nodes, edges and receipts."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_GRAPH_KEY = ["tenant", "subject", "graph_id"]


def _owner() -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String(128), primary_key=True) for name in ("tenant", "subject")]


def _graph_key() -> list[sa.Column[str]]:
    return [*_owner(), sa.Column("graph_id", sa.String(32), primary_key=True)]


def _edge_end(end: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [*_GRAPH_KEY, f"{end}_position"],
        [f"graphstore_nodes.{column}" for column in (*_GRAPH_KEY, "position")],
        name=f"fk_graphstore_edges_{end}",
    )


def upgrade() -> None:
    # Graphs and nodes refer to each other. SQLite takes this key before its target exists, and
    # other databases only afterwards.
    current_node = sa.ForeignKeyConstraint(
        ["tenant", "subject", "current_node_id", "graph_id"],
        [f"graphstore_nodes.{column}" for column in ("tenant", "subject", "node_id", "graph_id")],
        name="fk_graphstore_graphs_current",
        use_alter=True,
    )
    op.create_table(
        "graphstore_graphs",
        *_graph_key(),
        sa.Column("alias", sa.String(256)),
        sa.Column("title", sa.String(256), nullable=False),
        sa.Column("current_node_id", sa.String(32)),
        sa.Column("node_count", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("updated_at", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("tenant", "subject", "alias", name="uq_graphstore_graphs_alias"),
        sa.Index("ix_graphstore_graphs_recent", "tenant", "subject", "updated_at", "graph_id"),
        current_node,
        sqlite_with_rowid=False,
    )
    op.create_table(
        "graphstore_nodes",
        *_graph_key(),
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("node_id", sa.String(32), nullable=False),
        sa.Column("depth", sa.BigInteger, nullable=False),
        sa.Column("skip_position", sa.BigInteger, nullable=False),
        sa.Column("skip_depth", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("type", sa.String(64), nullable=False),
        sa.Column("search_text", sa.Text, nullable=False),
        sa.Column("data_json", sa.Text, nullable=False),
        sa.UniqueConstraint("node_id", *_GRAPH_KEY, name="uq_graphstore_nodes_id"),
        sa.ForeignKeyConstraint(
            _GRAPH_KEY,
            [f"graphstore_graphs.{column}" for column in _GRAPH_KEY],
            name="fk_graphstore_nodes_graph",
        ),
    )
    if op.get_context().dialect.supports_alter:
        op.execute(sa.schema.AddConstraint(current_node))
    op.create_table(
        "graphstore_edges",
        *_graph_key(),
        sa.Column("target_position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("source_position", sa.BigInteger, nullable=False),
        sa.Column("edge_id", sa.String(32), nullable=False),
        sa.UniqueConstraint("edge_id", *_GRAPH_KEY, name="uq_graphstore_edges_id"),
        sa.CheckConstraint("source_position < target_position", name="ck_graphstore_edges_forward"),
        _edge_end("source"),
        _edge_end("target"),
        sqlite_with_rowid=False,
    )
    if op.get_context().dialect.name == "postgresql":
        by_source = ["source_position", *_GRAPH_KEY]
        op.create_index("ix_graphstore_edges_source", "graphstore_edges", by_source)
        # A graph has one owner. Not knowing that, the planner expects one node in each graph.
        for table in ("graphstore_nodes", "graphstore_edges"):
            columns = ", ".join(_GRAPH_KEY)
            op.execute(f"CREATE STATISTICS {table}_owner (dependencies) ON {columns} FROM {table}")
    op.create_table(
        "graphstore_receipts",
        *_owner(),
        sa.Column("request_id", sa.String(128), primary_key=True),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False, index=True),
    )
