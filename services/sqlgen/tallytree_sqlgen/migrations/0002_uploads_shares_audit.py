"""Uploaded files, shared pages and the audit log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _owner() -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.String(128), primary_key=True) for name in ("tenant", "subject")]


def _belongs_to(table: str, key: str, name: str) -> sa.ForeignKeyConstraint:
    columns = ("tenant", "subject", key)
    targets = [f"{table}.{column}" for column in columns]
    return sa.ForeignKeyConstraint(columns, targets, name=name, ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "sqlgen_uploads",
        *_owner(),
        sa.Column("upload_id", sa.String(32), primary_key=True),
        sa.Column("source_id", sa.String(32)),
        sa.Column("file_name", sa.Text, nullable=False),
        sa.Column("size_bytes", sa.BigInteger, nullable=False),
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("notes_json", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "sqlgen_upload_chunks",
        *_owner(),
        sa.Column("upload_id", sa.String(32), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        _belongs_to("sqlgen_uploads", "upload_id", "sqlgen_upload_chunks_upload"),
    )
    op.create_table(
        "sqlgen_page_shares",
        *_owner(),
        sa.Column("page_id", sa.String(32), primary_key=True),
        sa.Column("viewer", sa.String(128), primary_key=True),
        _belongs_to("sqlgen_pages", "page_id", "sqlgen_page_shares_page"),
        sa.Index("sqlgen_page_shares_by_page", "tenant", "page_id", "viewer"),
    )
    op.create_table(
        "sqlgen_audit_entries",
        *_owner(),
        sa.Column("started_at", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("entry_id", sa.String(32), primary_key=True),
        sa.Column("source_id", sa.String(32), nullable=False),
        sa.Column("source_name", sa.String(128), nullable=False),
        sa.Column("route", sa.String(32), nullable=False),
        sa.Column("page_id", sa.String(32), nullable=False),
        sa.Column("query_text", sa.Text, nullable=False),
        sa.Column("restricted", sa.Boolean, nullable=False),
        sa.Column("outcome", sa.String(16), nullable=False),
        sa.Column("reason", sa.String(64), nullable=False),
        sa.Column("row_count", sa.BigInteger, nullable=False),
        sa.Column("duration_micros", sa.BigInteger, nullable=False),
        sa.Column("request_id", sa.String(128), nullable=False),
        sa.Index("sqlgen_audit_entries_by_age", "started_at", "entry_id"),
    )
