"""The queue of messages that the language model has yet to read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import sqlalchemy as sa

from tallytree_memory.memories import Draft
from tallytree_memory.store import writing
from tallytree_memory.tables import unread
from tallytree_runtime.clock import MICROS_PER_SECOND
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.portable import store_micros


@dataclass(frozen=True)
class Message:
    text: str
    source_graph_id: str
    source_node_id: str
    message_id: str = field(default_factory=new_id)

    def draft(self, fact: str, replaces: tuple[str, ...] = ()) -> Draft:
        graph_id, node_id = self.source_graph_id, self.source_node_id
        return Draft(fact, source_graph_id=graph_id, source_node_id=node_id, replaces=replaces)


def put(connection: sa.Connection, owner: Principal, message: Message) -> None:
    row = owner.key | asdict(message) | {"created_at": store_micros(connection)}
    connection.execute(unread.insert(), row)


def oldest(connection: sa.Connection, owner: Principal) -> Message | None:
    query = unread.select().where(owned_by(unread, owner)).order_by(unread.c.created_at)
    row = connection.execute(query.limit(1)).first()
    return (
        Message(row.text, row.source_graph_id, row.source_node_id, row.message_id) if row else None
    )


def seconds_waited(connection: sa.Connection, owner: Principal) -> float | None:
    """For how long the oldest message has been unread, if there is one."""
    since: int | None = connection.scalar(
        sa.select(sa.func.min(unread.c.created_at)).where(owned_by(unread, owner))
    )
    return None if since is None else (store_micros(connection) - since) / MICROS_PER_SECOND


def waiting_owners(connection: sa.Connection) -> list[Principal]:
    rows = connection.execute(sa.select(unread.c.tenant, unread.c.subject).distinct())
    return [Principal(tenant, subject) for tenant, subject in rows]


def settle(
    connection: sa.Connection, owner: Principal, message: Message, facts: Sequence[Draft]
) -> None:
    """Store a message's facts, unless it was forgotten or another process was first."""
    chosen = owned_by(unread, owner) & (unread.c.message_id == message.message_id)
    if connection.execute(unread.delete().where(chosen)).rowcount and facts:
        writing.insert(connection, owner, facts)
