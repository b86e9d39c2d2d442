"""What a run is, whatever its kind."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from tallytree.common.v1 import common_pb2
from tallytree.errors import TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.identity import Principal


class State(StrEnum):
    QUEUED = "QUEUED"
    RUNNING = "RUNNING"
    AWAITING_INPUT = "AWAITING_INPUT"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    CANCELLED = "CANCELLED"

    @property
    def ended(self) -> bool:
        return self in (State.SUCCEEDED, State.FAILED, State.CANCELLED)

    @property
    def settled(self) -> bool:
        """Nothing more happens unless someone acts."""
        return self.ended or self is State.AWAITING_INPUT


class StopReason(StrEnum):
    CANCELLED = "cancelled"
    # The user wrote something else instead of giving the input that the run waited for.
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class NewRun:
    run_id: str
    principal: Principal
    kind: str
    arguments: Mapping[str, Any]
    text: str
    conversation_id: str
    message_node_id: str
    # The chain that it runs, if any, and which stored revision of it.
    chain_name: str = field(default="", kw_only=True)
    chain_revision: int = field(default=0, kw_only=True)


@dataclass(frozen=True)
class Run(NewRun):
    """A stored run; `tables.py` explains the fields. To its worker, it is also the lease."""

    request_id: str
    traceparent: str
    state: State
    stop_reason: StopReason | None
    answer: bytes | None
    last_sequence: int
    resumed_sequence: int
    expired_sequence: int
    fence: int
    lapses: int
    due_at: int | None
    created_at: int
    updated_at: int


@dataclass(frozen=True)
class Position:
    """Where a call joined a run: what it set off comes after this event."""

    run_id: str
    sequence: int


@dataclass(frozen=True)
class Input:
    """Something that a run asked for, and the response once there is one."""

    request: pb.PendingInput
    response: Mapping[str, Any] | None
    # Where the run stood when it last waited for this: the node that a response follows, and a
    # number that orders its pauses.
    node_id: str
    sequence: int


class LeaseLost(Exception):
    """Another worker has taken the run."""


def by_owner(runs: Iterable[Run]) -> dict[Principal, list[Run]]:
    grouped: dict[Principal, list[Run]] = {}
    for run in runs:
        grouped.setdefault(run.principal, []).append(run)
    return grouped


def to_problem(error: TallytreeError) -> common_pb2.Problem:
    return common_pb2.Problem(code=error.code, reason=error.reason, message=error.message)
