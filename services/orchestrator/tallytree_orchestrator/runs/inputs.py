"""What runs wait for, and the responses. Each function is part of its caller's transaction."""

import json
from collections.abc import Iterable

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.language.options import pick_option
from tallytree_orchestrator.runs import store
from tallytree_orchestrator.runs.model import Input, Run, State
from tallytree_orchestrator.runs.tables import inputs, of_run
from tallytree_runtime.identity import Principal
from tallytree_runtime.logs import current_request_id


def of(connection: sa.Connection, run: Run) -> dict[str, Input]:
    rows = connection.execute(inputs.select().where(of_run(inputs, run.principal, run.run_id)))
    return {
        row.input_id: Input(
            pb.PendingInput.FromString(row.request), row.response and json.loads(row.response)
        )
        for row in rows
    }


def add(connection: sa.Connection, run: Run, requests: Iterable[pb.PendingInput]) -> None:
    for request in requests:
        if request.input_id not in of(connection, run):
            row = {"input_id": request.input_id, "request": request.SerializeToString()}
            connection.execute(inputs.insert(), {**run.principal.key, "run_id": run.run_id, **row})


def respond(
    connection: sa.Connection, principal: Principal, run_id: str, input_id: str, text: str
) -> Run:
    """Store the first response to an input, and make the run due."""
    run = store.get(connection, principal, run_id)
    request = _pending(connection, run, input_id)
    options = request.question.options
    option = pick_option(text, options)
    if option is None:
        listed = "; ".join(f"{number}. {label}" for number, label in enumerate(options, 1))
        raise InvalidArgument(
            "UNKNOWN_OPTION", f"That does not pick one option. Give its number: {listed}."
        )
    connection.execute(
        inputs.update().where(
            of_run(inputs, principal, run_id), inputs.c.input_id == request.input_id
        ),
        {"response": json.dumps({"text": text, "option": option}, ensure_ascii=False)},
    )
    store.update(
        connection,
        run,
        due_at=0,
        resumed_sequence=run.last_sequence,
        request_id=current_request_id(),
    )
    return run


def _pending(connection: sa.Connection, run: Run, input_id: str) -> pb.PendingInput:
    waiting = run.state is State.AWAITING_INPUT and not run.stop_reason
    pending = [
        asked.request
        for asked in of(connection, run).values()
        if waiting and asked.response is None and input_id in ("", asked.request.input_id)
    ]
    if not pending:
        raise FailedPrecondition(
            "INPUT_NOT_PENDING",
            "The run is not waiting for that input; it may have been answered already. "
            "GetRun shows what it waits for.",
        )
    if len(pending) > 1:
        raise InvalidArgument(
            "INPUT_ID_REQUIRED", "The run waits for several inputs. Name one with input_id."
        )
    return pending[0]
