"""The sources that users have connected. Each function is one step of a transaction."""

import sqlalchemy as sa

from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import owned_by
from tallytree_sqlgen.sources.model import Source
from tallytree_sqlgen.tables import sources

_FIELDS = ("source_id", "name", "kind", "location", "by_operator", "created_at")


def own_sources(connection: sa.Connection, principal: Principal, named: str = "") -> list[Source]:
    """All of them, oldest first, or those with `named` as their id or name."""
    query = sa.select(*(sources.c[name] for name in _FIELDS)).where(owned_by(sources, principal))
    if named:
        query = query.where((sources.c.source_id == named) | (sources.c.name == named))
    rows = connection.execute(query.order_by(sources.c.created_at))
    return [Source(**row) for row in rows.mappings()]


def insert_source(connection: sa.Connection, principal: Principal, source: Source) -> None:
    row = {name: getattr(source, name) for name in _FIELDS}
    connection.execute(sources.insert(), principal.key | row)


def mark_by_operator(connection: sa.Connection, principal: Principal, location: str) -> None:
    at_location = owned_by(sources, principal) & (sources.c.location == location)
    connection.execute(sources.update().where(at_location).values(by_operator=True))
