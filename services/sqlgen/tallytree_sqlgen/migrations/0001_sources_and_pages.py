"""Sources, pages and their artifacts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _owner() -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.String(128), primary_key=True) for name in ("tenant", "subject")]


def upgrade() -> None:
    op.create_table(
        "sqlgen_receipts",
        *_owner(),
        sa.Column("request_id", sa.String(128), primary_key=True),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "sqlgen_sources",
        *_owner(),
        sa.Column("source_id", sa.String(32), primary_key=True),
        sa.Column("name", sa.String(128), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("location", sa.Text, nullable=False),
        sa.Column("secret_url", sa.Text),
        sa.Column("by_operator", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("tenant", "subject", "name", name="sqlgen_sources_by_name"),
    )
    op.create_table(
        "sqlgen_source_setups",
        *_owner(),
        sa.Column("source_id", sa.String(32), primary_key=True),
        sa.Column("file_options_json", sa.Text, nullable=False),
        sa.Column("semantic_layer", sa.Text, nullable=False),
        sa.Column("refreshed_at", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("layer_set_at", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.create_table(
        "sqlgen_pages",
        *_owner(),
        sa.Column("page_id", sa.String(32), primary_key=True),
        sa.Column("source_id", sa.String(32), nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("page_json", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Index("sqlgen_pages_by_age", "tenant", "subject", "created_at", "page_id"),
    )
    op.create_table(
        "sqlgen_artifacts",
        *_owner(),
        sa.Column("artifact_id", sa.String(32), primary_key=True),
        sa.Column("page_id", sa.String(32), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("component_id", sa.String(64), nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("chart", sa.String(32), nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
        sa.Column("plan_json", sa.Text),
        sa.Column("written_sql", sa.Text),
        sa.Column("shown_sql", sa.Text, nullable=False),
        sa.Column("parameters_json", sa.Text, nullable=False),
        sa.Column("filter_fields_json", sa.Text, nullable=False),
        sa.Column("request_text", sa.Text, nullable=False),
        sa.Column("catalog_fingerprint", sa.String(64), nullable=False),
        sa.ForeignKeyConstraint(
            ("tenant", "subject", "page_id"),
            ("sqlgen_pages.tenant", "sqlgen_pages.subject", "sqlgen_pages.page_id"),
            name="sqlgen_artifacts_page",
            ondelete="CASCADE",
        ),
        sa.Index("sqlgen_artifacts_by_page", "tenant", "subject", "page_id", "position"),
    )
