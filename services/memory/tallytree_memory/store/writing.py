"""Transactions that add, correct and forget memories."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from tallytree.errors import AlreadyExists, FailedPrecondition
from tallytree_memory.language.claims import Claim, claim_of
from tallytree_memory.memories import Draft, Kind, Memory, fingerprint
from tallytree_memory.store import reading
from tallytree_memory.tables import forgotten, memories, owners, receipts, unread
from tallytree_runtime.clock import MICROS_PER_SECOND, now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.portable import notify
from tallytree_runtime.storage.receipts import RequestKey

# Carries the tenant and the name of each user whose memories have changed, as a JSON list.
CHANNEL = "tallytree_memories"

_RETIRED = {"fingerprint": None, "topic": None}


def add(
    connection: sa.Connection, owner: Principal, drafts: Sequence[Draft], key: RequestKey | None
) -> list[Memory]:
    """The memory held for each draft. A repeated request leaves out those forgotten since."""
    positions = receipts.once(connection, owner, key, lambda: insert(connection, owner, drafts))
    return reading.at_positions(connection, owner, positions)


def insert(connection: sa.Connection, owner: Principal, drafts: Sequence[Draft]) -> list[int]:
    batch = Batch(connection, owner, drafts)
    batch.write()
    return batch.positions


class Batch:
    """Settles each draft against what is held and the drafts before it. Only `write` stores."""

    def __init__(
        self, connection: sa.Connection, owner: Principal, drafts: Sequence[Draft]
    ) -> None:
        self._connection, self._owner = connection, owner
        self._claims = {draft: _claim(draft.kind, draft.text) for draft in drafts}
        named = {name for draft in drafts for name in (draft.memory_id, *draft.replaces)}
        prints = {fingerprint(draft.text) for draft in drafts if draft.kind is Kind.FACT}
        topics = {claim.topic for claim in self._claims.values() if claim}

        def held(column: sa.Column[str], values: Collection[str]) -> list[Memory]:
            return reading.find(connection, owned_by(memories, owner), column.in_(values))

        self._by_id = {memory.memory_id: memory for memory in held(memories.c.memory_id, named)}
        self._by_print = {fingerprint(m.text): m for m in held(memories.c.fingerprint, prints)}
        self._by_topic: dict[str, list[tuple[Claim, Memory]]] = defaultdict(list)
        for memory in held(memories.c.topic, topics):
            if claim := _claim(memory.kind, memory.text):
                self._by_topic[claim.topic].append((claim, memory))
        self._last = _last_position(connection, owner)
        self._rows: list[dict[str, Any]] = []
        self._successors: dict[str, str] = {}
        self.positions = [self._place(draft, index).position for index, draft in enumerate(drafts)]

    def _place(self, draft: Draft, index: int) -> Memory:
        if memory := self._by_id.get(draft.memory_id):
            if memory.text != draft.text:
                raise AlreadyExists(
                    "MEMORY_ID_TAKEN",
                    f"The id {draft.memory_id!r} belongs to a memory with another text, so nothing "
                    "was stored. Use another id, or forget that memory first.",
                    index=str(index),
                )
            return memory
        claim = None if draft.superseded_by else self._claims[draft]
        mark = fingerprint(draft.text) if claim and draft.kind is Kind.FACT else None
        # A fact that comes with its id is an import, and stands as it was exported.
        related = self._by_topic[claim.topic] if claim and not draft.memory_id else []
        rivals = [(old, m) for old, m in related if m.memory_id not in self._successors]
        same = [self._by_print[mark]] if mark in self._by_print else []
        same += [m for old, m in rivals if mark and claim and claim.repeats(old)]
        memory = next((m for m in same if m.memory_id not in self._successors), None)
        memory = memory or self._create(draft, claim, mark)

        outdated = [m for old, m in rivals if not mark or (claim and claim.corrects(old))]
        outdated += filter(None, map(self._by_id.get, draft.replaces))
        for old in outdated:
            if old.memory_id != memory.memory_id and not old.superseded_by:
                self._successors.setdefault(old.memory_id, memory.memory_id)
        return memory

    def _create(self, draft: Draft, claim: Claim | None, mark: str | None) -> Memory:
        memory = _complete(draft, self._last + len(self._rows) + 1)
        keys = {"fingerprint": mark, "topic": claim and claim.topic}
        self._rows.append(self._owner.key | asdict(memory) | keys)
        self._by_id[memory.memory_id] = memory
        if claim:
            self._by_topic[claim.topic].append((claim, memory))
        if mark:
            self._by_print[mark] = memory
        return memory

    def write(self) -> None:
        if not self._rows and not self._successors:
            return
        for row in self._rows:
            if successor := self._successors.pop(row["memory_id"], None):
                row |= _RETIRED | {"superseded_by": successor}
        for memory_id, successor in self._successors.items():
            _change(self._connection, self._owner, memory_id, superseded_by=successor, **_RETIRED)
        if self._rows:
            self._connection.execute(memories.insert(), self._rows)
        _record_change(self._connection, self._owner, added=len(self._rows))


def update(
    connection: sa.Connection,
    owner: Principal,
    memory_id: str,
    changes: dict[str, str],
    key: RequestKey | None,
) -> Memory:
    receipts.once(connection, owner, key, lambda: _rewrite(connection, owner, memory_id, changes))
    return reading.get(connection, owner, memory_id)


def _rewrite(
    connection: sa.Connection, owner: Principal, memory_id: str, changes: dict[str, str]
) -> bool:
    old = reading.get(connection, owner, memory_id)
    if old.superseded_by:
        raise FailedPrecondition(
            "MEMORY_SUPERSEDED", f"That memory was replaced. Edit {old.superseded_by!r} instead."
        )
    text = changes.get("text", old.text)
    values: dict[str, Any] = {**changes, "entry_id": new_id()}
    if text != old.text:
        mark = fingerprint(text) if old.kind is Kind.FACT else None
        others = owned_by(memories, owner) & (memories.c.memory_id != memory_id)
        if mark and (twins := reading.find(connection, others, memories.c.fingerprint == mark)):
            raise AlreadyExists(
                "FACT_ALREADY_HELD", f"The memory {twins[0].memory_id!r} says that already."
            )
        claim = _claim(old.kind, text)
        values |= {"fingerprint": mark, "topic": claim and claim.topic}
        position = _last_position(connection, owner) + 1
        earlier = replace(
            old, memory_id=new_id(), position=position, entry_id=new_id(), superseded_by=memory_id
        )
        connection.execute(memories.insert(), owner.key | asdict(earlier))
    _change(connection, owner, memory_id, **values)
    _record_change(connection, owner, added=text != old.text)
    return True


def forget(
    connection: sa.Connection,
    owner: Principal,
    memory_ids: Collection[str] | None,
    key: RequestKey | None,
) -> int:
    """Delete these memories, or with None all of the owner's, and count them."""
    return receipts.once(connection, owner, key, lambda: _delete(connection, owner, memory_ids))


def _delete(connection: sa.Connection, owner: Principal, memory_ids: Collection[str] | None) -> int:
    mine, waiting = owned_by(memories, owner), owned_by(unread, owner)
    if memory_ids is None:
        count = len(reading.entry_ids(connection, owner))
        sources = set(connection.scalars(sa.select(memories.c.source_node_id).where(mine)))
        sources.update(connection.scalars(sa.select(unread.c.source_node_id).where(waiting)))
        connection.execute(memories.delete().where(mine))
        connection.execute(unread.delete().where(waiting))
    else:
        named = [reading.get(connection, owner, memory_id) for memory_id in set(memory_ids)]
        count = len(named)
        doomed = named + reading.ancestors(connection, owner, memory_ids)
        sources = {memory.source_node_id for memory in doomed}
        for memory in doomed:
            connection.execute(
                memories.delete().where(mine, memories.c.memory_id == memory.memory_id)
            )
            # Or the model would draw the fact from its message again.
            said_there = unread.c.source_node_id == memory.source_node_id
            connection.execute(unread.delete().where(waiting, said_there))
    noted = connection.scalars(
        sa.select(forgotten.c.source_node_id).where(owned_by(forgotten, owner))
    )
    if new := sources - {"", *noted}:
        connection.execute(
            forgotten.insert(), [owner.key | {"source_node_id": node} for node in new]
        )
    _record_change(connection, owner, added=0)
    return count


def _claim(kind: Kind, text: str) -> Claim | None:
    match kind:
        case Kind.FACT:
            return claim_of(text)
        case Kind.EXAMPLE:
            return Claim(fingerprint(f"{kind} {text}"))
        case Kind.TURN:
            return None


def _complete(draft: Draft, position: int) -> Memory:
    now = now_micros()
    return Memory(
        memory_id=draft.memory_id or new_id(),
        position=position,
        entry_id=new_id(),
        kind=draft.kind,
        text=draft.text,
        metadata_json=draft.metadata_json or "{}",
        said_at=draft.said_at or datetime.fromtimestamp(now // MICROS_PER_SECOND, UTC).isoformat(),
        source_graph_id=draft.source_graph_id,
        source_node_id=draft.source_node_id,
        created_at=now,
        superseded_by=draft.superseded_by or None,
    )


def _change(connection: sa.Connection, owner: Principal, memory_id: str, **values: Any) -> None:
    chosen = owned_by(memories, owner) & (memories.c.memory_id == memory_id)
    connection.execute(memories.update().where(chosen).values(values))


def _last_position(connection: sa.Connection, owner: Principal) -> int:
    return connection.scalar(sa.select(owners.c.last_position).where(owned_by(owners, owner))) or 0


def _record_change(connection: sa.Connection, owner: Principal, added: int) -> None:
    counters = {
        "last_position": owners.c.last_position + int(added),
        "revision": owners.c.revision + 1,
    }
    changed = connection.execute(owners.update().where(owned_by(owners, owner)).values(counters))
    if added and not changed.rowcount:
        connection.execute(owners.insert(), owner.key | {"last_position": added, "revision": 1})
    notify(connection, CHANNEL, json.dumps([owner.tenant, owner.subject]))
