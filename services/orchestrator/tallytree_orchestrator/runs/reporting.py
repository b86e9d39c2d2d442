"""One attempt at a run, as a span and in the metrics."""

from collections.abc import Iterator
from contextlib import contextmanager

from tallytree_orchestrator.runs.model import LeaseLost, Run, State
from tallytree_runtime.telemetry import metrics
from tallytree_runtime.telemetry.operations import Operation


@contextmanager
def reporting(run: Run) -> Iterator[Operation]:
    """In the trace of the call that started or last answered the run, in whichever process."""
    with Operation(f"run {run.kind}", "consumer", traceparent=run.traceparent) as operation:
        operation.note({"tallytree.run.id": run.run_id, "tallytree.run.attempt": run.fence})
        metrics.ACTIVE_RUNS.add(run.kind)
        try:
            yield operation
        except LeaseLost:
            operation.outcome = "LEASE_LOST"
            raise
        finally:
            metrics.ACTIVE_RUNS.add(run.kind, amount=-1)


def report_end(operation: Operation, run: Run, state: State, reason: str) -> None:
    operation.note({"tallytree.run.state": state.value})
    if state is State.FAILED:
        operation.outcome = reason
    metrics.RUNS.add(run.kind, state.value)
    metrics.RUN_SECONDS.add(run.kind, amount=operation.elapsed_ms / 1000)
