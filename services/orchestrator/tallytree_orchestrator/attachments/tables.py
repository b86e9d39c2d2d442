"""Where attachments are kept."""

import sqlalchemy as sa

from tallytree_orchestrator.runs.tables import metadata
from tallytree_runtime.storage.ownership import owner_columns

attachments = sa.Table(
    "orchestrator_attachments",
    metadata,
    *owner_columns(),
    sa.Column("attachment_id", sa.String(32), primary_key=True),
    sa.Column("conversation_id", sa.String(32), nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("media_type", sa.String(128), nullable=False),
    sa.Column("size_bytes", sa.BigInteger, nullable=False),
    sa.Column("create_time", sa.BigInteger, nullable=False),
    # Last, so that the other columns are read without passing over it.
    sa.Column("content", sa.LargeBinary, nullable=False),
)
