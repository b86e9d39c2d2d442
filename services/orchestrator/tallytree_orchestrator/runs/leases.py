"""Who may work on a run. Each function is part of its caller's transaction.

Leases go by the store's clock, so that replicas need not agree on the time.
"""

from collections.abc import Collection, Sequence
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from tallytree_orchestrator.runs import store
from tallytree_orchestrator.runs.model import LeaseLost, Run, State
from tallytree_orchestrator.runs.tables import of_any_run, run_values, runs
from tallytree_runtime.clock import MICROS_PER_SECOND
from tallytree_runtime.storage.portable import store_micros
from tallytree_runtime.storage.prepared import Prepared

# The run that the current task works on.
lease_in_hand: ContextVar[Run] = ContextVar("lease_in_hand")

_STILL_HELD = sa.and_(
    of_any_run(runs), runs.c.fence == sa.bindparam("of_fence"), runs.c.state == State.RUNNING
)
_LAST_SEQUENCE = Prepared(sa.select(runs.c.last_sequence).where(_STILL_HELD))
_CHANGE = runs.update().where(_STILL_HELD)
_STANDING = Prepared(
    sa.select(runs.c.run_id, runs.c.fence, runs.c.stop_reason).where(runs.c.due_at >= 0)
)


def find_due(connection: sa.Connection, kinds: Collection[str], limit: int) -> list[Run]:
    query = runs.select().where(runs.c.due_at <= store_micros(connection), runs.c.kind.in_(kinds))
    return list(map(store.to_run, connection.execute(query.order_by(runs.c.due_at).limit(limit))))


def take(connection: sa.Connection, seen: Run, seconds: float) -> Run | None:
    """Lease the run, unless another worker was quicker."""
    return take_as_read(connection, store.get(connection, seen.principal, seen.run_id), seconds)


def take_as_read(connection: sa.Connection, run: Run, seconds: float) -> Run | None:
    """`take`, for a run as it stands in this transaction."""
    now = store_micros(connection)
    if run.due_at is None or run.due_at > now:
        return None
    changes: dict[str, Any] = {
        "state": State.RUNNING,
        "answer": None,
        "fence": run.fence + 1,
        "lapses": run.lapses + (run.state is State.RUNNING),
        "due_at": _after(now, seconds),
    }
    store.update(connection, run, settled_at=None, **changes)
    return replace(run, **changes)


def require(connection: sa.Connection, held: Run) -> Run:
    """The run as it stands, if this lease is still the newest."""
    run = store.get(connection, held.principal, held.run_id)
    if run.fence != held.fence or run.state is not State.RUNNING:
        raise LeaseLost
    return run


def require_held(connection: sa.Connection, held: Run) -> int:
    """`require`, reading nothing of the run but the number of its last event."""
    if (row := _LAST_SEQUENCE.first(connection, _values(held))) is None:
        raise LeaseLost
    return int(row.last_sequence)


def renew(connection: sa.Connection, leases: Sequence[Run], seconds: float) -> None:
    due_at = _after(store_micros(connection), seconds)
    for held in leases:
        connection.execute(_CHANGE, _values(held, due_at=due_at))


def confirm(connection: sa.Connection, held: Run, seconds: float) -> None:
    """Succeeds only if the lease holds and the store takes writes."""
    require_held(connection, held)
    renew(connection, [held], seconds)


def hand_back(connection: sa.Connection, held: Run) -> None:
    connection.execute(_CHANGE, _values(held, state=State.QUEUED, due_at=0))


def find_interrupted(connection: sa.Connection, leases: Sequence[Run]) -> list[tuple[Run, bool]]:
    """The leases whose runs should stop, each with whether it has been lost."""
    standing = {row.run_id: row for row in _STANDING.rows(connection, {})}
    return [
        (held, row.fence != held.fence)
        for held in leases
        if (row := standing.get(held.run_id)) and (row.stop_reason or row.fence != held.fence)
    ]


def _values(held: Run, **changes: Any) -> dict[str, Any]:
    return run_values(held.principal, held.run_id, of_fence=held.fence, **changes)


def _after(now: int, seconds: float) -> int:
    return now + round(seconds * MICROS_PER_SECOND)
