"""Rows live in a run's events alone: split on the way in, and gathered again for an answer."""

from collections.abc import Iterator

import sqlalchemy as sa

from tallytree.common.v1.common_pb2 import QueryResult
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import event_log, store
from tallytree_orchestrator.runs.model import Run
from tallytree_runtime.identity import Principal

_PART_BYTES = 900_000
# Under the 4 MB that a default gRPC client accepts.
_ANSWER_BYTES = 3_500_000
_ROW_OVERHEAD_BYTES = 5


def without_rows(result: QueryResult) -> QueryResult:
    bare = QueryResult()
    bare.CopyFrom(result)
    bare.ClearField("rows")
    return bare


def split(result: QueryResult) -> Iterator[QueryResult]:
    """Parts of under 1 MB. A row is never split, so a larger one travels alone."""
    if result.ByteSize() <= _PART_BYTES:
        yield result
        return
    part = without_rows(result)
    size = part.ByteSize()
    for row in result.rows:
        row_size = row.ByteSize() + _ROW_OVERHEAD_BYTES
        if part.rows and size + row_size > _PART_BYTES:
            yield part
            part, size = QueryResult(component_id=result.component_id), 0
        part.rows.append(row)
        size += row_size
    yield part


def read_with_answer(
    connection: sa.Connection, principal: Principal, run_id: str
) -> tuple[Run, pb.Answer | None]:
    """The run, and its answer with as many rows as fit one response."""
    run = store.get(connection, principal, run_id)
    if run.answer is None:
        return run, None
    answer = pb.Answer.FromString(run.answer)
    if not answer.results:
        return run, answer
    share = (_ANSWER_BYTES - len(run.answer)) // len(answer.results)
    results = {result.component_id: result for result in answer.results}
    # A component whose rows have expired keeps this mark, like one whose rows do not fit.
    room = dict.fromkeys(results, -1)
    for event in event_log.of_kind(connection, run, "data_content"):
        part = event.data_content.preview_result
        if (component := part.component_id) not in results:
            continue
        if event.data_content.replace:
            results[component].ClearField("rows")
            room[component] = share
        for row in part.rows:
            room[component] -= row.ByteSize() + _ROW_OVERHEAD_BYTES
            if room[component] < 0:
                break
            results[component].rows.append(row)
    for component, result in results.items():
        result.truncated |= room[component] < 0
    return run, answer
