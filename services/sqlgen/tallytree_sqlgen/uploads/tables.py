"""Uploaded files. Their bytes are in the store, so that every replica and backup has them."""

import sqlalchemy as sa

from tallytree_runtime.storage.ownership import owner_columns
from tallytree_sqlgen.tables import metadata

uploads = sa.Table(
    "sqlgen_uploads",
    metadata,
    *owner_columns(),
    sa.Column("upload_id", sa.String(32), primary_key=True),
    # Null until the whole file is stored.
    sa.Column("source_id", sa.String(32)),
    sa.Column("file_name", sa.Text, nullable=False),
    sa.Column("size_bytes", sa.BigInteger, nullable=False),
    sa.Column("sha256", sa.String(64), nullable=False),
    sa.Column("notes_json", sa.Text, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
)

upload_chunks = sa.Table(
    "sqlgen_upload_chunks",
    metadata,
    *owner_columns(),
    sa.Column("upload_id", sa.String(32), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
    sa.ForeignKeyConstraint(
        ("tenant", "subject", "upload_id"),
        (uploads.c.tenant, uploads.c.subject, uploads.c.upload_id),
        name="sqlgen_upload_chunks_upload",
        ondelete="CASCADE",
    ),
)
