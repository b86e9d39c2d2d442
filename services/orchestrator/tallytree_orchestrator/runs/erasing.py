"""Removes what the orchestrator keeps of a conversation: its runs and its attachments."""

import sqlalchemy as sa

from tallytree_orchestrator.attachments.tables import attachments
from tallytree_orchestrator.runs.model import State
from tallytree_orchestrator.runs.tables import runs
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import owned_by

_ENDED = [state.value for state in State if state.ended]


def unended(connection: sa.Connection, principal: Principal, conversation_id: str) -> list[str]:
    chosen = _of(runs, principal, conversation_id) & runs.c.state.not_in(_ENDED)
    return list(connection.scalars(sa.select(runs.c.run_id).where(chosen)))


def erase(connection: sa.Connection, principal: Principal, conversation_id: str) -> int:
    """A run that began in the meantime stays, since a worker holds it."""
    connection.execute(attachments.delete().where(_of(attachments, principal, conversation_id)))
    ended = _of(runs, principal, conversation_id) & runs.c.state.in_(_ENDED)
    return connection.execute(runs.delete().where(ended)).rowcount


def _of(table: sa.Table, principal: Principal, conversation_id: str) -> sa.ColumnElement[bool]:
    return owned_by(table, principal) & (table.c.conversation_id == conversation_id)
