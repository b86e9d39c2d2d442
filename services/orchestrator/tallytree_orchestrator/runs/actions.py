"""Which of a run's actions have begun and ended. Each function is part of a transaction."""

import sqlalchemy as sa

from tallytree_orchestrator.runs import leases
from tallytree_orchestrator.runs.model import Run
from tallytree_orchestrator.runs.tables import actions, of_any_run, of_run, run_values
from tallytree_runtime.storage.prepared import Prepared

_FORGET = Prepared(actions.delete().where(of_any_run(actions)))


def begin(connection: sa.Connection, held: Run, action_id: str) -> tuple[bool, str | None]:
    """Whether it had begun before, and its result if it also ended."""
    leases.require(connection, held)
    earlier = connection.execute(actions.select().where(_one(held, action_id))).one_or_none()
    if earlier:
        return True, earlier.result
    key = {**held.principal.key, "run_id": held.run_id, "action_id": action_id}
    connection.execute(actions.insert(), key)
    return False, None


def finish(connection: sa.Connection, run: Run, action_id: str, result: str) -> None:
    connection.execute(actions.update().where(_one(run, action_id)), {"result": result})


def forget(connection: sa.Connection, run: Run) -> None:
    _FORGET.run(connection, run_values(run.principal, run.run_id))


def _one(run: Run, action_id: str) -> sa.ColumnElement[bool]:
    return sa.and_(of_run(actions, run.principal, run.run_id), actions.c.action_id == action_id)
