"""Where a run has got to, to resume it from. Each function is part of its caller's transaction."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from tallytree_orchestrator.runs import leases
from tallytree_orchestrator.runs.model import Run
from tallytree_orchestrator.runs.tables import (
    checkpoint_writes,
    checkpoints,
    of_any_run,
    run_values,
)
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.portable import insert_or_ignore, upsert
from tallytree_runtime.storage.prepared import Prepared

Row = Mapping[str, Any]

_LOAD = checkpoints.select().where(
    of_any_run(checkpoints), checkpoints.c.namespace == sa.bindparam("namespace")
)
_ON_CHECKPOINT = sa.and_(
    of_any_run(checkpoint_writes),
    checkpoint_writes.c.namespace == sa.bindparam("namespace"),
    checkpoint_writes.c.checkpoint_id == sa.bindparam("checkpoint_id"),
)
_LOAD_WRITES = (
    checkpoint_writes.select()
    .where(_ON_CHECKPOINT)
    .order_by(*checkpoint_writes.c["task_path", "task_id", "position"])
)
_FORGET_WRITES = Prepared(checkpoint_writes.delete().where(_ON_CHECKPOINT))
_FORGET = [
    Prepared(table.delete().where(of_any_run(table))) for table in (checkpoint_writes, checkpoints)
]


def load(
    connection: sa.Connection, principal: Principal, run_id: str, namespace: str
) -> tuple[sa.Row[Any], Sequence[sa.Row[Any]]] | None:
    """The checkpoint, and what tasks have written since."""
    values = run_values(principal, run_id, namespace=namespace)
    if (found := connection.execute(_LOAD, values).one_or_none()) is None:
        return None
    values["checkpoint_id"] = found.checkpoint_id
    return found, connection.execute(_LOAD_WRITES, values).all()


def replace(connection: sa.Connection, held: Run, checkpoint: Row) -> None:
    """Only the newest is kept, since a run never goes back."""
    leases.require_held(connection, held)
    upsert(connection, checkpoints, {**_key(held), **checkpoint})
    if parent := checkpoint["parent_id"]:
        spent = {"namespace": checkpoint["namespace"], "checkpoint_id": parent}
        _FORGET_WRITES.run(connection, run_values(held.principal, held.run_id, **spent))


def add_writes(connection: sa.Connection, held: Run, writes: Sequence[Row]) -> None:
    """A task's first result stands. Its errors and interrupts, at negative positions, change."""
    leases.require_held(connection, held)
    rows = [{**_key(held), **write} for write in writes]
    insert_or_ignore(connection, checkpoint_writes, *(r for r in rows if r["position"] >= 0))
    upsert(connection, checkpoint_writes, *(r for r in rows if r["position"] < 0))


def forget(connection: sa.Connection, run: Run) -> None:
    for statement in _FORGET:
        statement.run(connection, run_values(run.principal, run.run_id))


def _key(run: Run) -> dict[str, str]:
    return {**run.principal.key, "run_id": run.run_id}
