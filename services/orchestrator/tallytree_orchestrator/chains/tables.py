"""The stored chains. Times are epoch microseconds."""

import sqlalchemy as sa

from tallytree_orchestrator.runs.tables import metadata
from tallytree_runtime.storage.ownership import owner_columns

# A row for each revision, which never changes.
chains = sa.Table(
    "orchestrator_chains",
    metadata,
    *owner_columns(),
    sa.Column("name", sa.String(64), primary_key=True),
    sa.Column("revision", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("description", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
)
