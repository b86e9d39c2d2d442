"""Every stored key begins with its owner."""

import sqlalchemy as sa

from tallytree_runtime.identity import MAX_NAME_LENGTH, Principal


def owner_columns() -> tuple[sa.Column[str], sa.Column[str]]:
    """The first two columns of a table's primary key."""
    return (
        sa.Column("tenant", sa.String(MAX_NAME_LENGTH), primary_key=True),
        sa.Column("subject", sa.String(MAX_NAME_LENGTH), primary_key=True),
    )


def owned_by(table: sa.FromClause, principal: Principal) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.tenant == principal.tenant, table.c.subject == principal.subject)
