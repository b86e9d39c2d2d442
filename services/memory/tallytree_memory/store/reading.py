"""Reads the memories in SQL, which are the truth that the indexes follow."""

import json
from collections.abc import Collection
from dataclasses import fields
from itertools import compress, islice
from typing import Any

import sqlalchemy as sa

from tallytree.errors import NotFound
from tallytree_memory.memories import Kind, Memory, Selection
from tallytree_memory.tables import forgotten, memories, owners
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.ownership import of_user, owned_by, user_values
from tallytree_runtime.storage.portable import STREAMED
from tallytree_runtime.storage.prepared import Prepared

_MEMORY = sa.select(*(memories.c[field.name] for field in fields(Memory)))
_IDS_PER_QUERY = 500
_IS_CURRENT = sa.and_(of_user(memories), memories.c.superseded_by.is_(None))
_HOLDINGS = Prepared(
    sa.select(
        owners.c.revision,
        *(sa.exists().where(_IS_CURRENT, memories.c.kind == kind) for kind in Kind),
    ).where(of_user(owners))
)


def get(connection: sa.Connection, owner: Principal, memory_id: str) -> Memory:
    found = find(connection, owned_by(memories, owner), memories.c.memory_id == memory_id)
    if not found:
        raise NotFound(
            "MEMORY_NOT_FOUND",
            f"You have no memory with the id {memory_id!r}. `tallytree memory list` shows the ids.",
        )
    return found[0]


def page(
    connection: sa.Connection, owner: Principal, selection: Selection, paging: Paging
) -> Paged[Memory]:
    (after,) = paging.after(int) or (0,)
    chosen = (
        _of(owner, selection.kind) if selection.with_superseded else _current(owner, selection.kind)
    )
    query = _MEMORY.where(chosen, memories.c.position > after).order_by(memories.c.position)
    with connection.execute(query, execution_options=STREAMED) as rows:
        taken = (m for m in map(_to_memory, rows) if selection.takes(json.loads(m.metadata_json)))
        return _cut(list(islice(taken, paging.size + 1)), paging)


def history(
    connection: sa.Connection, owner: Principal, memory_id: str, paging: Paging
) -> Paged[Memory]:
    get(connection, owner, memory_id)
    (after,) = paging.after(int) or (0,)
    earlier = [m for m in ancestors(connection, owner, [memory_id]) if m.position > after]
    return _cut(sorted(earlier, key=lambda memory: memory.position), paging)


def ancestors(
    connection: sa.Connection, owner: Principal, memory_ids: Collection[str]
) -> list[Memory]:
    """What these memories have replaced, directly or not."""
    found: dict[str, Memory] = {}
    waiting, seen = list(memory_ids), set(memory_ids)
    while waiting:
        batch, waiting = waiting[:_IDS_PER_QUERY], waiting[_IDS_PER_QUERY:]
        for memory in replaced_by(connection, owner, batch):
            # An import may hold a cycle.
            if memory.memory_id not in seen:
                seen.add(memory.memory_id)
                waiting.append(memory.memory_id)
                found[memory.memory_id] = memory
    return list(found.values())


def replaced_by(
    connection: sa.Connection, owner: Principal, memory_ids: Collection[str]
) -> list[Memory]:
    return find(connection, owned_by(memories, owner), memories.c.superseded_by.in_(memory_ids))


def at_positions(connection: sa.Connection, owner: Principal, positions: list[int]) -> list[Memory]:
    found = find(connection, owned_by(memories, owner), memories.c.position.in_(positions))
    held = {memory.position: memory for memory in found}
    return [held[position] for position in positions if position in held]


def newest_facts(connection: sa.Connection, owner: Principal, count: int) -> list[Memory]:
    query = _MEMORY.where(_current(owner, Kind.FACT)).order_by(memories.c.position.desc())
    return list(map(_to_memory, connection.execute(query.limit(count))))


def by_entry(
    connection: sa.Connection, owner: Principal, entry_ids: Collection[str]
) -> list[Memory]:
    """Those of these index entries that still stand for a current memory."""
    found = find(connection, owned_by(memories, owner), memories.c.entry_id.in_(entry_ids))
    return [memory for memory in found if memory.superseded_by is None]


def entry_ids(connection: sa.Connection, owner: Principal) -> set[str]:
    """The entries that an index should hold for this owner."""
    return set(connection.scalars(sa.select(memories.c.entry_id).where(_current(owner))))


def holdings(connection: sa.Connection, owner: Principal) -> tuple[int, list[Kind]]:
    """The owner's revision, and the kinds that they have any current memory of."""
    number, *has_any = _HOLDINGS.first(connection, user_values(owner)) or (0,)
    return number, list(compress(Kind, has_any))


def revision(connection: sa.Connection, owner: Principal) -> int:
    return connection.scalar(sa.select(owners.c.revision).where(owned_by(owners, owner))) or 0


def forgotten_among(
    connection: sa.Connection, owner: Principal, node_ids: Collection[str]
) -> list[str]:
    chosen = owned_by(forgotten, owner) & forgotten.c.source_node_id.in_(node_ids)
    return list(connection.scalars(sa.select(forgotten.c.source_node_id).where(chosen)))


def all_owners(connection: sa.Connection) -> list[Principal]:
    rows = connection.execute(sa.select(owners.c.tenant, owners.c.subject))
    return [Principal(tenant, subject) for tenant, subject in rows]


def find(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Memory]:
    return list(map(_to_memory, connection.execute(_MEMORY.where(*conditions))))


def _of(owner: Principal, kind: Kind | None) -> sa.ColumnElement[bool]:
    mine = owned_by(memories, owner)
    return mine & (memories.c.kind == kind) if kind else mine


def _current(owner: Principal, kind: Kind | None = None) -> sa.ColumnElement[bool]:
    return _of(owner, kind) & memories.c.superseded_by.is_(None)


def _to_memory(row: sa.Row[Any]) -> Memory:
    values: dict[str, Any] = {**row._asdict(), "kind": Kind(row.kind)}
    return Memory(**values)


def _cut(found: list[Memory], paging: Paging) -> Paged[Memory]:
    def weight(memory: Memory) -> int:
        return len(f"{memory.memory_id}{memory.text}{memory.metadata_json}".encode()) + 200

    return paging.cut(found, lambda memory: (memory.position,), weight)
