"""Where a run has got to, to resume it from. Each function is part of its caller's transaction."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from tallytree_orchestrator.runs import leases
from tallytree_orchestrator.runs.model import Run
from tallytree_orchestrator.runs.tables import checkpoint_writes, checkpoints, of_run
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.portable import insert_or_ignore, upsert

Row = Mapping[str, Any]


def load(
    connection: sa.Connection, principal: Principal, run_id: str, namespace: str
) -> tuple[sa.Row[Any], Sequence[sa.Row[Any]]] | None:
    """The checkpoint, and what tasks have written since."""
    query = checkpoints.select().where(
        of_run(checkpoints, principal, run_id), checkpoints.c.namespace == namespace
    )
    if (found := connection.execute(query).one_or_none()) is None:
        return None
    writes = (
        checkpoint_writes.select()
        .where(_writes_on(principal, run_id, namespace, found.checkpoint_id))
        .order_by(*checkpoint_writes.c["task_path", "task_id", "position"])
    )
    return found, connection.execute(writes).all()


def replace(connection: sa.Connection, held: Run, checkpoint: Row) -> None:
    """Only the newest is kept, since a run never goes back."""
    leases.require_held(connection, held)
    upsert(connection, checkpoints, {**_key(held), **checkpoint})
    if parent := checkpoint["parent_id"]:
        spent = _writes_on(held.principal, held.run_id, checkpoint["namespace"], parent)
        connection.execute(checkpoint_writes.delete().where(spent))


def add_writes(connection: sa.Connection, held: Run, writes: Sequence[Row]) -> None:
    """A task's first result stands. Its errors and interrupts, at negative positions, change."""
    leases.require_held(connection, held)
    rows = [{**_key(held), **write} for write in writes]
    insert_or_ignore(connection, checkpoint_writes, *(r for r in rows if r["position"] >= 0))
    upsert(connection, checkpoint_writes, *(r for r in rows if r["position"] < 0))


def forget(connection: sa.Connection, run: Run) -> None:
    for table in (checkpoint_writes, checkpoints):
        connection.execute(table.delete().where(of_run(table, run.principal, run.run_id)))


def _key(run: Run) -> dict[str, str]:
    return {**run.principal.key, "run_id": run.run_id}


def _writes_on(
    principal: Principal, run_id: str, namespace: str, checkpoint_id: str
) -> sa.ColumnElement[bool]:
    return sa.and_(
        of_run(checkpoint_writes, principal, run_id),
        checkpoint_writes.c.namespace == namespace,
        checkpoint_writes.c.checkpoint_id == checkpoint_id,
    )
