"""What runs wait for, and the responses. Each function is part of its caller's transaction."""

import json
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import store
from tallytree_orchestrator.runs.model import Input, Run, State
from tallytree_orchestrator.runs.tables import inputs, of_run
from tallytree_runtime.identity import Principal
from tallytree_runtime.logs import current_request_id
from tallytree_runtime.telemetry.operations import current_traceparent


class NotWaitingYet(Exception):
    """The input is open, but its run is still busy with the response to another."""


def of(connection: sa.Connection, run: Run) -> dict[str, Input]:
    rows = connection.execute(inputs.select().where(of_run(inputs, run.principal, run.run_id)))
    return {
        row.input_id: Input(
            pb.PendingInput.FromString(row.request),
            row.response and json.loads(row.response),
            row.node_id,
            row.sequence,
        )
        for row in rows
    }


def add(connection: sa.Connection, run: Run, answer: pb.Answer) -> None:
    """Store what the run waits for, and where it now stands."""
    known, place = of(connection, run), {"node_id": answer.node_id, "sequence": run.last_sequence}
    for request in answer.pending_inputs:
        if request.input_id in known:
            connection.execute(inputs.update().where(_one(run, request.input_id)), place)
        else:
            row = {"input_id": request.input_id, "request": request.SerializeToString(), **place}
            connection.execute(inputs.insert(), {**run.principal.key, "run_id": run.run_id, **row})


def find_pending(
    connection: sa.Connection, principal: Principal, run_id: str, input_id: str
) -> tuple[Run, pb.PendingInput]:
    run = store.get(connection, principal, run_id)
    is_open = not run.state.ended if input_id else run.state is State.AWAITING_INPUT
    pending = [
        asked.request
        for asked in of(connection, run).values()
        if asked.response is None and input_id in ("", asked.request.input_id)
    ]
    if not (is_open and pending) or run.stop_reason:
        raise not_pending()
    if len(pending) > 1:
        raise InvalidArgument(
            "INPUT_ID_REQUIRED", "The run waits for several inputs. Name one with input_id."
        )
    return run, pending[0]


def respond(
    connection: sa.Connection,
    principal: Principal,
    run_id: str,
    input_id: str,
    response: Mapping[str, Any],
) -> Run:
    """Store the first response to an input, and make the run due."""
    run, request = find_pending(connection, principal, run_id, input_id)
    if run.state is not State.AWAITING_INPUT:
        raise NotWaitingYet
    connection.execute(
        inputs.update().where(_one(run, request.input_id)),
        {"response": json.dumps(response, ensure_ascii=False)},
    )
    store.update(
        connection,
        run,
        due_at=0,
        resumed_sequence=run.last_sequence,
        request_id=current_request_id(),
        traceparent=current_traceparent(),
    )
    return store.get(connection, principal, run_id)


def not_pending() -> FailedPrecondition:
    return FailedPrecondition(
        "INPUT_NOT_PENDING",
        "The run is not waiting for that input; it may have been answered already. "
        "GetRun shows what it waits for.",
    )


def _one(run: Run, input_id: str) -> sa.ColumnElement[bool]:
    return sa.and_(of_run(inputs, run.principal, run.run_id), inputs.c.input_id == input_id)
