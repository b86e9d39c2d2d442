"""Runs, their events, inputs, actions and checkpoints; attachments; the receipts of writes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _owner() -> tuple[sa.Column[str], sa.Column[str]]:
    return (
        sa.Column("tenant", sa.String(128), primary_key=True),
        sa.Column("subject", sa.String(128), primary_key=True),
    )


def _run_key() -> tuple[sa.Column[str], ...]:
    return (*_owner(), sa.Column("run_id", sa.String(32), primary_key=True))


def _belongs_to_run() -> sa.ForeignKeyConstraint:
    key = ["tenant", "subject", "run_id"]
    return sa.ForeignKeyConstraint(
        key, [f"orchestrator_runs.{name}" for name in key], ondelete="CASCADE"
    )


def upgrade() -> None:
    op.create_table(
        "orchestrator_runs",
        *_run_key(),
        sa.Column("roles", sa.Text, nullable=False),
        sa.Column("attributes", sa.Text, nullable=False),
        sa.Column("request_id", sa.String(128), nullable=False),
        sa.Column("traceparent", sa.String(55), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("arguments", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("conversation_id", sa.String(32), nullable=False),
        sa.Column("message_node_id", sa.String(32), nullable=False),
        sa.Column("chain_name", sa.String(64), nullable=False),
        sa.Column("chain_revision", sa.Integer, nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("stop_reason", sa.String(32)),
        sa.Column("answer", sa.LargeBinary),
        sa.Column("last_sequence", sa.BigInteger, nullable=False),
        sa.Column("resumed_sequence", sa.BigInteger, nullable=False),
        sa.Column("expired_sequence", sa.BigInteger, nullable=False),
        sa.Column("fence", sa.BigInteger, nullable=False),
        sa.Column("lapses", sa.Integer, nullable=False),
        sa.Column("due_at", sa.BigInteger, index=True),
        sa.Column("settled_at", sa.BigInteger, index=True),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("updated_at", sa.BigInteger, nullable=False),
        sa.Index("orchestrator_runs_by_chain", "tenant", "subject", "chain_name", "created_at"),
        sa.Index("orchestrator_runs_by_age", "tenant", "subject", "created_at", "run_id"),
        sa.Index(
            "orchestrator_runs_by_conversation",
            "tenant",
            "subject",
            "conversation_id",
            "created_at",
        ),
    )
    op.create_table(
        "orchestrator_events",
        *_run_key(),
        sa.Column("sequence", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("event", sa.LargeBinary, nullable=False),
        _belongs_to_run(),
    )
    op.create_table(
        "orchestrator_inputs",
        *_run_key(),
        sa.Column("input_id", sa.String(32), primary_key=True),
        sa.Column("request", sa.LargeBinary, nullable=False),
        sa.Column("response", sa.Text),
        sa.Column("node_id", sa.String(32), nullable=False),
        sa.Column("sequence", sa.BigInteger, nullable=False),
        _belongs_to_run(),
    )
    op.create_table(
        "orchestrator_actions",
        *_run_key(),
        sa.Column("action_id", sa.String(32), primary_key=True),
        sa.Column("result", sa.Text),
        _belongs_to_run(),
    )
    op.create_table(
        "orchestrator_checkpoints",
        *_run_key(),
        sa.Column("namespace", sa.Text, primary_key=True),
        sa.Column("checkpoint_id", sa.String(36), nullable=False),
        sa.Column("parent_id", sa.String(36)),
        sa.Column("encoding", sa.String(32), nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        _belongs_to_run(),
    )
    op.create_table(
        "orchestrator_checkpoint_writes",
        *_run_key(),
        sa.Column("namespace", sa.Text, primary_key=True),
        sa.Column("checkpoint_id", sa.String(36), primary_key=True),
        sa.Column("task_id", sa.String(36), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("task_path", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("encoding", sa.String(32), nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        _belongs_to_run(),
    )
    op.create_table(
        "orchestrator_attachments",
        *_owner(),
        sa.Column("attachment_id", sa.String(32), primary_key=True),
        sa.Column("conversation_id", sa.String(32), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("media_type", sa.String(128), nullable=False),
        sa.Column("size_bytes", sa.BigInteger, nullable=False),
        sa.Column("create_time", sa.BigInteger, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "orchestrator_receipts",
        *_owner(),
        sa.Column("request_id", sa.String(128), primary_key=True),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False, index=True),
    )
