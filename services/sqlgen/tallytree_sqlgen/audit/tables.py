"""The audit log's table. It has no foreign key: an entry outlives its source and its page."""

import sqlalchemy as sa

from tallytree_runtime.storage.ownership import owner_columns
from tallytree_sqlgen.tables import MAX_SOURCE_NAME_LENGTH, metadata

audit_entries = sa.Table(
    "sqlgen_audit_entries",
    metadata,
    *owner_columns(),
    sa.Column("started_at", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("entry_id", sa.String(32), primary_key=True),
    sa.Column("source_id", sa.String(32), nullable=False),
    sa.Column("source_name", sa.String(MAX_SOURCE_NAME_LENGTH), nullable=False),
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
