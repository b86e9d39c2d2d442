"""Reading and changing stored chains. Each function is part of its caller's transaction."""

from typing import Any

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition, NotFound, ResourceExhausted, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.chains.tables import chains
from tallytree_runtime.clock import now_micros, to_timestamp
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.ownership import owned_by

# For one user, over all their chains. At the largest size, these come to 1,000 MiB.
MOST_REVISIONS = 2000


def put(
    connection: sa.Connection, principal: Principal, chain: pb.Chain, expected: int | None
) -> int:
    """Returns the revision that has this text."""
    latest = connection.execute(_newest_first(principal, chain.name)).first()
    revision: int = latest.revision if latest else 0
    if latest and latest.text == chain.text:
        return revision
    if expected not in (None, revision):
        stands = f"is at revision {revision}" if latest else "has been deleted"
        raise FailedPrecondition(
            "CHAIN_CHANGED", f"The chain {chain.name!r} {stands}. Read it again, or rename yours."
        )
    _require_room(connection, principal)
    row = {"name": chain.name, "description": chain.description, "text": chain.text}
    place = {"revision": revision + 1, "created_at": now_micros()}
    connection.execute(chains.insert(), {**principal.key, **row, **place})
    return revision + 1


def get(connection: sa.Connection, principal: Principal, name: str, revision: int) -> pb.Chain:
    query = _newest_first(principal, name)
    row = connection.execute(
        query.where(chains.c.revision == revision) if revision else query
    ).first()
    if row is None:
        raise _not_found(name, revision)
    return _to_proto(row, row.text)


def latest(connection: sa.Connection, principal: Principal, paging: Paging) -> Paged[pb.Chain]:
    newer = chains.alias("newer")
    has_newer = sa.exists().where(
        owned_by(newer, principal),
        newer.c.name == chains.c.name,
        newer.c.revision > chains.c.revision,
    )
    columns = (column for column in chains.c if column is not chains.c.text)
    query = sa.select(*columns).where(owned_by(chains, principal), ~has_newer)
    if after := paging.after(str):
        query = query.where(chains.c.name > after[0])
    rows = connection.execute(query.order_by(chains.c.name).limit(paging.size + 1))
    return paging.cut(list(map(_to_proto, rows)), lambda chain: (chain.name,), pb.Chain.ByteSize)


def delete(connection: sa.Connection, principal: Principal, name: str) -> int:
    named = chains.delete().where(owned_by(chains, principal), chains.c.name == name)
    if count := connection.execute(named).rowcount:
        return count
    raise _not_found(name, 0)


def _require_room(connection: sa.Connection, principal: Principal) -> None:
    kept = sa.select(sa.func.count()).where(owned_by(chains, principal))
    if connection.execute(kept).scalar_one() >= MOST_REVISIONS:
        raise ResourceExhausted(
            "CHAIN_QUOTA_EXCEEDED",
            f"There is no room for another revision: you may keep {MOST_REVISIONS:,} over all your "
            "chains. Delete a chain. To keep only its latest text, put that again afterwards.",
        )


def _newest_first(principal: Principal, name: str) -> sa.Select[Any]:
    query = chains.select().where(owned_by(chains, principal), chains.c.name == name)
    return query.order_by(chains.c.revision.desc()).limit(1)


def _to_proto(row: sa.Row[Any], text: str = "") -> pb.Chain:
    return pb.Chain(
        name=row.name,
        revision=row.revision,
        description=row.description,
        text=text,
        create_time=to_timestamp(row.created_at),
    )


def _not_found(name: str, revision: int) -> TallytreeError:
    which = f"revision {revision} of a chain" if revision else "chain"
    return NotFound(
        "CHAIN_NOT_FOUND", f"There is no {which} {name[:64]!r}. `tallytree chain list` shows yours."
    )
