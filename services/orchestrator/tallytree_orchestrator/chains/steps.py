"""What a run's stored events say about its steps. Each function is part of a transaction."""

import sqlalchemy as sa

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import event_log
from tallytree_orchestrator.runs.model import Run

StepKey = tuple[str, int, int]


def key_of(step: pb.ChainStep) -> StepKey:
    return step.node, step.iteration, step.attempt


def ended_after(connection: sa.Connection, run: Run, sequence: int) -> set[StepKey]:
    events = event_log.of_kind(connection, run, "node_ended", sequence)
    return {key_of(event.node_ended) for event in events}


def unended(connection: sa.Connection, run: Run) -> list[pb.ChainStep]:
    ended = ended_after(connection, run, 0)
    events = event_log.of_kind(connection, run, "node_started")
    started = {key_of(event.node_started): event.node_started for event in events}
    return [step for key, step in started.items() if key not in ended]
