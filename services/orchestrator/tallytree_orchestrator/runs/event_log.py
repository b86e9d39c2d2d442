"""Each run's numbered events. Each function is part of its caller's transaction."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from tallytree.errors import OutOfRange
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import actions, checkpoints, inputs, leases, store
from tallytree_orchestrator.runs.model import Run, State
from tallytree_orchestrator.runs.tables import events, of_any_run, of_run, run_values, runs
from tallytree_orchestrator.runs.wakeups import CHANNEL
from tallytree_runtime.clock import MICROS_PER_SECOND
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.portable import notify, store_micros
from tallytree_runtime.storage.prepared import Prepared

_READ_BYTES = 2 * 1024 * 1024
_READ_EVENTS = 100
_CLOSING_EVENT = {
    State.AWAITING_INPUT: "input_required",
    State.SUCCEEDED: "complete",
    State.FAILED: "error",
    State.CANCELLED: "error",
}
_AFTER = (
    sa.select(events.c.event)
    .where(of_any_run(events), events.c.sequence > sa.bindparam("after"))
    .order_by(events.c.sequence)
)
_NEXT = _AFTER.limit(_READ_EVENTS)
_OF_KIND = _AFTER.where(events.c.kind == sa.bindparam("kind"))
_INSERT = Prepared(events.insert())


def closing_event(state: State, answer: pb.Answer) -> pb.RunEvent:
    event = pb.RunEvent()
    getattr(event, _CLOSING_EVENT[state]).CopyFrom(answer)
    return event


def append(connection: sa.Connection, held: Run, batch: Sequence[pb.RunEvent]) -> None:
    """Number the events and store them, if the lease holds."""
    last_sequence = leases.require_held(connection, held)
    _insert(connection, held, last_sequence, batch)
    store.update(connection, held, last_sequence=last_sequence + len(batch))


def settle(
    connection: sa.Connection,
    held: Run,
    batch: Sequence[pb.RunEvent],
    state: State,
    answer: pb.Answer,
) -> None:
    """Store the last events together with the state that they announce, and give up the lease."""
    run = leases.require(connection, held)
    _insert(connection, run, run.last_sequence, batch)
    if answer.pending_inputs:
        inputs.add(connection, run, answer)
    if state.ended:
        actions.forget(connection, run)
        checkpoints.forget(connection, run)
    store.update(
        connection,
        run,
        last_sequence=run.last_sequence + len(batch),
        state=state,
        answer=answer.SerializeToString(),
        settled_at=store_micros(connection),
        # A stop that came as the run began to wait has still to be carried out.
        due_at=0 if run.stop_reason and not state.ended else None,
    )


def read_after(
    connection: sa.Connection, principal: Principal, run_id: str, sequence: int
) -> tuple[Run, list[pb.RunEvent]]:
    """The run and, from the same snapshot, a few megabytes at most of its next events."""
    run = store.get(connection, principal, run_id)
    if sequence < run.expired_sequence:
        raise OutOfRange(
            "EVENTS_EXPIRED", "This run's events have expired. GetRun still has its answer."
        )
    if sequence >= run.last_sequence:
        return run, []
    batch, size = [], 0
    with connection.scalars(_NEXT, run_values(principal, run_id, after=sequence)) as stored:
        for encoded in stored:
            batch.append(pb.RunEvent.FromString(encoded))
            size += len(encoded)
            if size > _READ_BYTES:
                break
    return run, batch


def of_kind(
    connection: sa.Connection, run: Run, kind: str, after: int = 0
) -> Iterator[pb.RunEvent]:
    values = run_values(run.principal, run.run_id, after=after, kind=kind)
    return map(pb.RunEvent.FromString, connection.scalars(_OF_KIND, values))


def reply_so_far(connection: sa.Connection, run: Run) -> str:
    """What the run has said since it started or last got an input."""
    reply = ""
    for event in of_kind(connection, run, "content_delta", run.resumed_sequence):
        reply = ("" if event.content_delta.replace else reply) + event.content_delta.text
    return reply


def find_expired(connection: sa.Connection, retention_seconds: float, limit: int) -> list[Run]:
    before = max(0, store_micros(connection) - round(retention_seconds * MICROS_PER_SECOND))
    query = runs.select().where(runs.c.settled_at < before).limit(limit)
    return list(map(store.to_run, connection.execute(query)))


def expire(connection: sa.Connection, seen: Sequence[Run]) -> None:
    """Remove these runs' events, unless a run has gone on since it was seen."""
    for run in seen:
        unchanged = of_run(runs, run.principal, run.run_id) & (runs.c.fence == run.fence)
        marks = {"expired_sequence": run.last_sequence, "settled_at": None}
        if connection.execute(runs.update().where(unchanged), marks).rowcount:
            connection.execute(events.delete().where(of_run(events, run.principal, run.run_id)))


def _insert(connection: sa.Connection, run: Run, after: int, batch: Sequence[pb.RunEvent]) -> None:
    key = {**run.principal.key, "run_id": run.run_id}
    rows = []
    for sequence, event in enumerate(batch, after + 1):
        event.run_id, event.sequence = run.run_id, sequence
        content = {"kind": event.WhichOneof("kind"), "event": event.SerializeToString()}
        rows.append({**key, "sequence": sequence, **content})
    _INSERT.run(connection, *rows)
    notify(connection, CHANNEL, run.run_id)
