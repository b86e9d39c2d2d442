"""Transactions over the memories in SQL, which are the truth that the indexes follow."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, fields
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from tallytree.errors import AlreadyExists, NotFound
from tallytree_memory.memories import Draft, Kind, Memory, fingerprint
from tallytree_memory.tables import memories, owners, receipts
from tallytree_runtime.clock import MICROS_PER_SECOND, now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.receipts import RequestKey

_MEMORY = sa.select(*(memories.c[field.name] for field in fields(Memory)))


def add(
    connection: sa.Connection, owner: Principal, drafts: Sequence[Draft], key: RequestKey | None
) -> list[Memory]:
    """The memory held for each draft. A repeated request leaves out those forgotten since."""
    positions = receipts.once(connection, owner, key, lambda: _insert(connection, owner, drafts))
    found = _find(connection, owned_by(memories, owner), memories.c.position.in_(positions))
    held = {memory.position: memory for memory in found}
    return [held[position] for position in positions if position in held]


def forget(
    connection: sa.Connection,
    owner: Principal,
    memory_ids: Collection[str] | None,
    key: RequestKey | None,
) -> int:
    """Delete these memories, or with None all of the owner's, and count them."""
    return receipts.once(connection, owner, key, lambda: _delete(connection, owner, memory_ids))


def get(connection: sa.Connection, owner: Principal, memory_id: str) -> Memory:
    found = _find(connection, owned_by(memories, owner), memories.c.memory_id == memory_id)
    if not found:
        raise _not_found(memory_id)
    return found[0]


def page(
    connection: sa.Connection, owner: Principal, kind: Kind | None, paging: Paging
) -> Paged[Memory]:
    (after,) = paging.after(int) or (0,)
    query = _MEMORY.where(_current(owner, kind), memories.c.position > after)
    rows = connection.execute(query.order_by(memories.c.position).limit(paging.size + 1))
    return paging.cut(list(map(_to_memory, rows)), lambda memory: (memory.position,), _weight)


def by_entry(
    connection: sa.Connection, owner: Principal, entry_ids: Collection[str]
) -> list[Memory]:
    """Those of these index entries that still stand for a current memory."""
    return _find(connection, _current(owner), memories.c.entry_id.in_(entry_ids))


def entry_ids(connection: sa.Connection, owner: Principal) -> set[str]:
    """The entries that an index should hold for this owner."""
    return set(connection.scalars(sa.select(memories.c.entry_id).where(_current(owner))))


def searchable_revision(
    connection: sa.Connection, owner: Principal, kind: Kind | None
) -> int | None:
    """The owner's revision, or None if they have no memory of this kind."""
    query = sa.select(owners.c.revision).where(
        owned_by(owners, owner), sa.exists().where(_current(owner, kind))
    )
    found: int | None = connection.scalar(query)
    return found


def revision(connection: sa.Connection, owner: Principal) -> int:
    return connection.scalar(sa.select(owners.c.revision).where(owned_by(owners, owner))) or 0


def all_owners(connection: sa.Connection) -> list[Principal]:
    rows = connection.execute(sa.select(owners.c.tenant, owners.c.subject))
    return [Principal(tenant, subject) for tenant, subject in rows]


def _insert(connection: sa.Connection, owner: Principal, drafts: Sequence[Draft]) -> list[int]:
    mine = owned_by(memories, owner)
    prints = [fingerprint(draft.text) if draft.kind is Kind.FACT else None for draft in drafts]
    named = memories.c.memory_id.in_({draft.memory_id for draft in drafts})
    by_id = {memory.memory_id: memory for memory in _find(connection, mine, named)}
    repeated = memories.c.fingerprint.in_(set(filter(None, prints)))
    facts = {fingerprint(fact.text): fact for fact in _find(connection, mine, repeated)}
    last = connection.scalar(sa.select(owners.c.last_position).where(owned_by(owners, owner)))

    now, positions = now_micros(), []
    rows: list[dict[str, Any]] = []
    for draft, mark in zip(drafts, prints, strict=True):
        memory = by_id.get(draft.memory_id)
        if memory and memory.text != draft.text:
            raise AlreadyExists(
                "MEMORY_ID_TAKEN",
                f"The id {draft.memory_id!r} belongs to a memory with another text, so nothing "
                "was stored. Use another id, or forget that memory first.",
            )
        memory = memory or (facts.get(mark) if mark else None)
        if memory is None:
            memory = _complete(draft, (last or 0) + len(rows) + 1, now)
            rows.append(owner.key | asdict(memory) | {"fingerprint": mark})
            by_id[memory.memory_id] = memory
            if mark:
                facts[mark] = memory
        positions.append(memory.position)

    if rows:
        if last is None:
            connection.execute(owners.insert(), owner.key | {"last_position": 0, "revision": 0})
        connection.execute(memories.insert(), rows)
        _record_change(connection, owner, added=len(rows))
    return positions


def _complete(draft: Draft, position: int, now: int) -> Memory:
    today = datetime.fromtimestamp(now // MICROS_PER_SECOND, UTC)
    return Memory(
        memory_id=draft.memory_id or new_id(),
        position=position,
        entry_id=new_id(),
        kind=draft.kind,
        text=draft.text,
        metadata_json=draft.metadata_json or "{}",
        said_at=draft.said_at or today.isoformat(),
        source_graph_id=draft.source_graph_id,
        source_node_id=draft.source_node_id,
        created_at=now,
    )


def _delete(connection: sa.Connection, owner: Principal, memory_ids: Collection[str] | None) -> int:
    chosen = owned_by(memories, owner)
    if memory_ids is not None:
        chosen &= memories.c.memory_id.in_(memory_ids)
        held = set(connection.scalars(sa.select(memories.c.memory_id).where(chosen)))
        for memory_id in memory_ids:
            if memory_id not in held:
                raise _not_found(memory_id)
    count = connection.execute(memories.delete().where(chosen)).rowcount
    if count:
        _record_change(connection, owner, added=0)
    return count


def _record_change(connection: sa.Connection, owner: Principal, added: int) -> None:
    counters = {"last_position": owners.c.last_position + added, "revision": owners.c.revision + 1}
    connection.execute(owners.update().where(owned_by(owners, owner)).values(counters))


def _current(owner: Principal, kind: Kind | None = None) -> sa.ColumnElement[bool]:
    current = owned_by(memories, owner) & memories.c.superseded_by.is_(None)
    return current & (memories.c.kind == kind) if kind else current


def _find(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Memory]:
    return list(map(_to_memory, connection.execute(_MEMORY.where(*conditions))))


def _to_memory(row: sa.Row[Any]) -> Memory:
    values: dict[str, Any] = {**row._asdict(), "kind": Kind(row.kind)}
    return Memory(**values)


def _weight(memory: Memory) -> int:
    return len(f"{memory.memory_id}{memory.text}{memory.metadata_json}".encode()) + 200


def _not_found(memory_id: str) -> NotFound:
    return NotFound(
        "MEMORY_NOT_FOUND",
        f"You have no memory with the id {memory_id!r}. `tallytree memory list` shows the ids.",
    )
