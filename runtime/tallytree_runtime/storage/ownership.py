"""Every stored key begins with its owner."""

from typing import Any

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


def of_user(table: sa.FromClause) -> sa.ColumnElement[bool]:
    """`owned_by`, for a statement that is built once and run with `user_values`.

    Building a statement takes longer than running it, so those of every turn are built ahead.
    """
    return sa.and_(
        table.c.tenant == sa.bindparam("of_tenant"), table.c.subject == sa.bindparam("of_subject")
    )


def user_values(principal: Principal, **others: Any) -> dict[str, Any]:
    return {"of_tenant": principal.tenant, "of_subject": principal.subject, **others}
