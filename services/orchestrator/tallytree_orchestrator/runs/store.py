"""Reading and changing runs. Each function is part of its caller's transaction."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from tallytree.errors import NotFound, ResourceExhausted
from tallytree_orchestrator.runs.model import NewRun, Run, State, StopReason
from tallytree_orchestrator.runs.tables import of_any_run, run_values, runs
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.logs import current_request_id
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.ownership import of_user, owned_by, user_values
from tallytree_runtime.storage.portable import store_micros
from tallytree_runtime.storage.prepared import Prepared
from tallytree_runtime.telemetry.operations import current_traceparent

_FIELDS = [field.name for field in fields(Run) if field.name in runs.c]
_GET = Prepared(runs.select().where(of_any_run(runs)))
_INSERT = Prepared(runs.insert())
_UPDATE = Prepared(runs.update().where(of_any_run(runs)))
_COUNT_GOING = sa.select(sa.func.count()).where(of_user(runs), runs.c.due_at >= 0)


def to_run(row: sa.Row[Any]) -> Run:
    return _from_columns(row._asdict())


def _from_columns(row: Mapping[str, Any]) -> Run:
    values = {name: row[name] for name in _FIELDS}
    roles, attributes = json.loads(row["roles"]), map(tuple, json.loads(row["attributes"]))
    values.update(
        principal=Principal(row["tenant"], row["subject"], frozenset(roles), frozenset(attributes)),
        arguments=json.loads(row["arguments"]),
        state=State(row["state"]),
        stop_reason=row["stop_reason"] and StopReason(row["stop_reason"]),
    )
    return Run(**values)


def create(connection: sa.Connection, new: NewRun) -> Run:
    # The newest run of a conversation must come first, whichever replica's clock is ahead.
    now = store_micros(connection)
    row = {
        **new.principal.key,
        "run_id": new.run_id,
        "roles": json.dumps(sorted(new.principal.roles)),
        "attributes": json.dumps(sorted(new.principal.attributes)),
        "request_id": current_request_id(),
        "traceparent": current_traceparent(),
        "kind": new.kind,
        "arguments": json.dumps(new.arguments, ensure_ascii=False),
        "text": new.text,
        "conversation_id": new.conversation_id,
        "message_node_id": new.message_node_id,
        "chain_name": new.chain_name,
        "chain_revision": new.chain_revision,
        "state": State.QUEUED,
        **dict.fromkeys(("last_sequence", "resumed_sequence", "expired_sequence"), 0),
        **dict.fromkeys(("fence", "lapses", "due_at"), 0),
        **dict.fromkeys(("created_at", "updated_at"), now),
        **dict.fromkeys(("stop_reason", "answer")),
    }
    _INSERT.run(connection, row)
    return _from_columns(row)


def require_room(connection: sa.Connection, principal: Principal, limit: int) -> None:
    """A run that waits for its user takes no room."""
    if connection.execute(_COUNT_GOING, user_values(principal)).scalar_one() >= limit:
        raise ResourceExhausted(
            "TOO_MANY_RUNS",
            f"You have {limit} {'run' if limit == 1 else 'runs'} going, which is the limit. "
            "Wait for one to end, or cancel one.",
            retry_after_seconds="1",
        )


def get(connection: sa.Connection, principal: Principal, run_id: str) -> Run:
    row = _GET.first(connection, run_values(principal, run_id))
    if row is None:
        raise NotFound(
            "RUN_NOT_FOUND", f"There is no run {run_id[:40]!r}. ListRuns gives the ids of yours."
        )
    return to_run(row)


def update(connection: sa.Connection, run: Run, **values: Any) -> None:
    values["updated_at"] = now_micros()
    _UPDATE.run(connection, run_values(run.principal, run.run_id, **values))


def request_stop(
    connection: sa.Connection, principal: Principal, run_id: str, reason: StopReason
) -> Run:
    """Ask the run's worker to stop it. A waiting run becomes due, so that it gets one."""
    run = get(connection, principal, run_id)
    answered_meanwhile = reason is StopReason.SUPERSEDED and run.state is not State.AWAITING_INPUT
    if run.state.ended or run.stop_reason or answered_meanwhile:
        return run
    update(connection, run, stop_reason=reason, due_at=run.due_at or 0)
    return get(connection, principal, run_id)


def newest_first(
    connection: sa.Connection,
    principal: Principal,
    conversation_id: str,
    state: State | None,
    paging: Paging,
    chain: str = "",
) -> Paged[Run]:
    query = runs.select().where(owned_by(runs, principal))
    if conversation_id:
        query = query.where(runs.c.conversation_id == conversation_id)
    if chain:
        query = query.where(runs.c.chain_name == chain, runs.c.chain_revision > 0)
    if state:
        query = query.where(runs.c.state == state)
    if after := paging.after(int, str):
        query = query.where(sa.tuple_(runs.c.created_at, runs.c.run_id) < after)
    query = query.order_by(runs.c.created_at.desc(), runs.c.run_id.desc()).limit(paging.size + 1)
    return paging.cut(
        [to_run(row) for row in connection.execute(query)],
        key=lambda run: (run.created_at, run.run_id),
        weight=lambda run: len(run.text.encode()),
    )
