"""The service's own store. The files in migrations/ create it."""

from pathlib import Path

import sqlalchemy as sa

from tallytree_runtime.storage.ownership import owner_columns
from tallytree_runtime.storage.receipts import Receipts

MIGRATIONS = Path(__file__).with_name("migrations")
MAX_SOURCE_NAME_LENGTH = 128

metadata = sa.MetaData()
receipts = Receipts("sqlgen_receipts", metadata)

sources = sa.Table(
    "sqlgen_sources",
    metadata,
    *owner_columns(),
    sa.Column("source_id", sa.String(32), primary_key=True),
    sa.Column("name", sa.String(MAX_SOURCE_NAME_LENGTH), nullable=False),
    sa.Column("kind", sa.String(32), nullable=False),
    sa.Column("location", sa.Text, nullable=False),
    # A server's URL with its credentials, which `location` leaves out.
    sa.Column("secret_url", sa.Text),
    sa.Column("by_operator", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.UniqueConstraint("tenant", "subject", "name", name="sqlgen_sources_by_name"),
)

# No foreign key: a shared source lives in the settings. Its row here has an empty subject.
source_setups = sa.Table(
    "sqlgen_source_setups",
    metadata,
    *owner_columns(),
    sa.Column("source_id", sa.String(32), primary_key=True),
    sa.Column("file_options_json", sa.Text, nullable=False),
    sa.Column("semantic_layer", sa.Text, nullable=False),
    # When RefreshSource last ran, so that every replica reads the catalog again.
    sa.Column("refreshed_at", sa.BigInteger, nullable=False, server_default="0"),
    # Zero until a layer is set, even an empty one.
    sa.Column("layer_set_at", sa.BigInteger, nullable=False, server_default="0"),
)

pages = sa.Table(
    "sqlgen_pages",
    metadata,
    *owner_columns(),
    sa.Column("page_id", sa.String(32), primary_key=True),
    # No foreign key: a shared source lives in the settings, and a page outlives its source.
    sa.Column("source_id", sa.String(32), nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("page_json", sa.Text, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Index("sqlgen_pages_by_age", "tenant", "subject", "created_at", "page_id"),
)

artifacts = sa.Table(
    "sqlgen_artifacts",
    metadata,
    *owner_columns(),
    sa.Column("artifact_id", sa.String(32), primary_key=True),
    sa.Column("page_id", sa.String(32), nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("component_id", sa.String(64), nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("chart", sa.String(32), nullable=False),
    sa.Column("reading", sa.Text, nullable=False),
    # Exactly one of these two is set.
    sa.Column("plan_json", sa.Text),
    sa.Column("written_sql", sa.Text),
    sa.Column("shown_sql", sa.Text, nullable=False),
    sa.Column("parameters_json", sa.Text, nullable=False),
    sa.Column("filter_fields_json", sa.Text, nullable=False),
    sa.Column("request_text", sa.Text, nullable=False),
    sa.Column("catalog_fingerprint", sa.String(64), nullable=False),
    sa.ForeignKeyConstraint(
        ("tenant", "subject", "page_id"),
        (pages.c.tenant, pages.c.subject, pages.c.page_id),
        name="sqlgen_artifacts_page",
        ondelete="CASCADE",
    ),
    sa.Index("sqlgen_artifacts_by_page", "tenant", "subject", "page_id", "position"),
)
