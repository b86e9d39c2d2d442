"""The orchestrator's tables. Times are epoch microseconds, and binary columns hold protobuf."""

from typing import Any

import sqlalchemy as sa

from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import of_user, owned_by, owner_columns, user_values
from tallytree_runtime.storage.receipts import Receipts

metadata = sa.MetaData()


def _run_key() -> tuple[sa.Column[str], ...]:
    return (*owner_columns(), sa.Column("run_id", sa.String(32), primary_key=True))


def _belongs_to_run() -> sa.ForeignKeyConstraint:
    key = ["tenant", "subject", "run_id"]
    return sa.ForeignKeyConstraint(key, [runs.c[name] for name in key], ondelete="CASCADE")


def of_run(table: sa.Table, principal: Principal, run_id: str) -> sa.ColumnElement[bool]:
    return sa.and_(owned_by(table, principal), table.c.run_id == run_id)


def of_any_run(table: sa.Table) -> sa.ColumnElement[bool]:
    """`of_run`, for a statement that is built once and run with `run_values`."""
    return sa.and_(of_user(table), table.c.run_id == sa.bindparam("of_run"))


def run_values(principal: Principal, run_id: str, **others: Any) -> dict[str, Any]:
    return user_values(principal, of_run=run_id, **others)


runs = sa.Table(
    "orchestrator_runs",
    metadata,
    *_run_key(),
    # The rest of the principal, as JSON lists.
    sa.Column("roles", sa.Text, nullable=False),
    sa.Column("attributes", sa.Text, nullable=False),
    # The id on the log lines of the call that started the run, or last resumed it.
    sa.Column("request_id", sa.String(128), nullable=False),
    # That call's place in its trace, or empty.
    sa.Column("traceparent", sa.String(55), nullable=False),
    sa.Column("kind", sa.String(32), nullable=False),
    # JSON that only the kind's runner reads.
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
    # What `last_sequence` was when the run last got an input.
    sa.Column("resumed_sequence", sa.BigInteger, nullable=False),
    # Events up to this one are gone.
    sa.Column("expired_sequence", sa.BigInteger, nullable=False),
    # Goes up each time a worker takes the run, so that an earlier one can no longer write.
    sa.Column("fence", sa.BigInteger, nullable=False),
    sa.Column("lapses", sa.Integer, nullable=False),
    # When any worker may take the run: the end of its lease, or 0. Null while it needs none.
    sa.Column("due_at", sa.BigInteger, index=True),
    # When it ended or began to wait. Null while it runs, and once its events have expired.
    sa.Column("settled_at", sa.BigInteger, index=True),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("updated_at", sa.BigInteger, nullable=False),
    sa.Index("orchestrator_runs_by_chain", "tenant", "subject", "chain_name", "created_at"),
    sa.Index("orchestrator_runs_by_age", "tenant", "subject", "created_at", "run_id"),
    sa.Index(
        "orchestrator_runs_by_conversation", "tenant", "subject", "conversation_id", "created_at"
    ),
)

events = sa.Table(
    "orchestrator_events",
    metadata,
    *_run_key(),
    sa.Column("sequence", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.String(32), nullable=False),
    sa.Column("event", sa.LargeBinary, nullable=False),
    _belongs_to_run(),
)

inputs = sa.Table(
    "orchestrator_inputs",
    metadata,
    *_run_key(),
    sa.Column("input_id", sa.String(32), primary_key=True),
    sa.Column("request", sa.LargeBinary, nullable=False),
    # JSON. Null until someone responds.
    sa.Column("response", sa.Text),
    sa.Column("node_id", sa.String(32), nullable=False),
    sa.Column("sequence", sa.BigInteger, nullable=False),
    _belongs_to_run(),
)

# A row is written before its action begins, and goes when the run ends.
actions = sa.Table(
    "orchestrator_actions",
    metadata,
    *_run_key(),
    sa.Column("action_id", sa.String(32), primary_key=True),
    # Null until the action has ended.
    sa.Column("result", sa.Text),
    _belongs_to_run(),
)

# LangGraph's newest checkpoint of a run, and what tasks have written since. Both go when it ends.
checkpoints = sa.Table(
    "orchestrator_checkpoints",
    metadata,
    *_run_key(),
    sa.Column("namespace", sa.Text, primary_key=True),
    sa.Column("checkpoint_id", sa.String(36), nullable=False),
    sa.Column("parent_id", sa.String(36)),
    sa.Column("encoding", sa.String(32), nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
    _belongs_to_run(),
)

checkpoint_writes = sa.Table(
    "orchestrator_checkpoint_writes",
    metadata,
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

receipts = Receipts("orchestrator_receipts", metadata)
