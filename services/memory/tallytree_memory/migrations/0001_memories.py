"""Memories, each user's counters, and the receipts of writes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _owner() -> tuple[sa.Column[str], sa.Column[str]]:
    return (
        sa.Column("tenant", sa.String(128), primary_key=True),
        sa.Column("subject", sa.String(128), primary_key=True),
    )


def upgrade() -> None:
    op.create_table(
        "memory_owners",
        *_owner(),
        sa.Column("last_position", sa.BigInteger, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "memory_items",
        *_owner(),
        sa.Column("memory_id", sa.String(128), primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("entry_id", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.String(64)),
        sa.Column("topic", sa.String(64)),
        sa.Column("metadata_json", sa.Text, nullable=False),
        sa.Column("said_at", sa.String(64), nullable=False),
        sa.Column("source_graph_id", sa.String(32), nullable=False),
        sa.Column("source_node_id", sa.String(32), nullable=False),
        sa.Column("superseded_by", sa.String(128)),
        sa.Column("created_at", sa.BigInteger, nullable=False),
    )
    for name, column in (
        ("memory_items_position", "position"),
        ("memory_items_entry", "entry_id"),
        ("memory_items_fingerprint", "fingerprint"),
    ):
        op.create_index(name, "memory_items", ["tenant", "subject", column], unique=True)
    op.create_index("memory_items_topic", "memory_items", ["tenant", "subject", "topic"])
    op.create_index(
        "memory_items_successor", "memory_items", ["tenant", "subject", "superseded_by", "kind"]
    )
    op.create_table(
        "memory_unread",
        *_owner(),
        sa.Column("message_id", sa.String(32), primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("source_graph_id", sa.String(32), nullable=False),
        sa.Column("source_node_id", sa.String(32), nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "memory_forgotten", *_owner(), sa.Column("source_node_id", sa.String(32), primary_key=True)
    )
    op.create_table(
        "memory_receipts",
        *_owner(),
        sa.Column("request_id", sa.String(128), primary_key=True),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False, index=True),
    )
