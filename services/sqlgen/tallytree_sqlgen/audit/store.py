"""The audit log in the store. Each function is one step of a transaction."""

from collections.abc import Sequence

import sqlalchemy as sa

from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.portable import insert_or_ignore
from tallytree_sqlgen.audit.model import Entry, Search
from tallytree_sqlgen.audit.tables import audit_entries as entries

_DELETED_AT_ONCE = 5000


def insert_entries(connection: sa.Connection, batch: Sequence[Entry]) -> None:
    """A batch whose commit was never confirmed is sent again."""
    insert_or_ignore(connection, entries, *map(vars, batch))


def find_entries(
    connection: sa.Connection, principal: Principal, search: Search, paging: Paging
) -> Paged[Entry]:
    age = entries.c.started_at, entries.c.entry_id
    query = entries.select().order_by(*(column.desc() for column in age))
    if OPERATOR not in principal.roles:
        query = query.where(owned_by(entries, principal))
    elif principal.tenant != DEFAULT_TENANT:
        query = query.where(entries.c.tenant == principal.tenant)
    if search.user:
        query = query.where(entries.c.subject == search.user)
    if named := search.source:
        query = query.where((entries.c.source_id == named) | (entries.c.source_name == named))
    if search.outcome:
        query = query.where(entries.c.outcome == search.outcome)
    if search.since is not None:
        query = query.where(entries.c.started_at >= search.since)
    if search.until is not None:
        query = query.where(entries.c.started_at < search.until)
    if after := paging.after(int, str):
        query = query.where(sa.tuple_(*age) < after)
    rows = connection.execute(query.limit(paging.size + 1)).mappings()
    return paging.cut(
        [Entry(**row) for row in rows],
        key=lambda entry: (entry.started_at, entry.entry_id),
        weight=lambda entry: len(entry.query_text.encode()) + 1000,
    )


def newest_of_expired(connection: sa.Connection, before: int) -> int | None:
    """The time up to which one transaction should delete. None if nothing is that old."""
    time = entries.c.started_at
    oldest = sa.select(time).where(time < before).order_by(time).limit(_DELETED_AT_ONCE).subquery()
    return connection.execute(sa.select(sa.func.max(oldest.c.started_at))).scalar_one_or_none()


def delete_through(connection: sa.Connection, time: int) -> None:
    connection.execute(entries.delete().where(entries.c.started_at <= time))
