"""Who may see a page besides its owner."""

import sqlalchemy as sa

from tallytree_runtime.identity import MAX_NAME_LENGTH
from tallytree_runtime.storage.ownership import owner_columns
from tallytree_sqlgen.tables import metadata, pages

# No user has this name.
EVERYONE = ""

page_shares = sa.Table(
    "sqlgen_page_shares",
    metadata,
    *owner_columns(),
    sa.Column("page_id", sa.String(32), primary_key=True),
    # A user of the owner's tenant, or EVERYONE.
    sa.Column("viewer", sa.String(MAX_NAME_LENGTH), primary_key=True),
    sa.ForeignKeyConstraint(
        ("tenant", "subject", "page_id"),
        (pages.c.tenant, pages.c.subject, pages.c.page_id),
        name="sqlgen_page_shares_page",
        ondelete="CASCADE",
    ),
    sa.Index("sqlgen_page_shares_by_page", "tenant", "page_id", "viewer"),
)
