"""What a run of a chain came to, as plain Python values."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tallytree.answers import Answer
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb

StepStatus = Literal["succeeded", "failed", "skipped", "cancelled"]

_STATUSES: Mapping[int, StepStatus] = {
    pb.STEP_STATUS_SUCCEEDED: "succeeded",
    pb.STEP_STATUS_SKIPPED: "skipped",
    pb.STEP_STATUS_CANCELLED: "cancelled",
}


@dataclass(frozen=True, kw_only=True)
class Step:
    """One try of one iteration of a node, once it has ended."""

    node: str
    iteration: int
    attempt: int
    status: StepStatus
    # Since the epoch.
    started_ms: int
    ended_ms: int
    error: str

    def to_json(self) -> dict[str, Any]:
        return {
            "node": self.node,
            "iteration": self.iteration,
            "attempt": self.attempt,
            # Scripts rely on `status` having three values, so a cancelled step has its own key.
            "status": "failed" if self.status == "cancelled" else self.status,
            "cancelled": self.status == "cancelled",
            "error": self.error or None,
            "started_ms": self.started_ms,
            "ended_ms": self.ended_ms,
        }


@dataclass(frozen=True, kw_only=True)
class ChainResult:
    # The run as any other: its ids, its page, and the questions and approvals that it waits for.
    answer: Answer
    # Each node's latest output, by id.
    nodes: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    # Those of the end nodes.
    outputs: Mapping[str, Any] = field(default_factory=dict)
    # In the order in which they ended.
    steps: tuple[Step, ...] = ()
    failed_node: str = ""

    @property
    def status(self) -> Literal["succeeded", "failed", "waiting"]:
        if self.answer.status == "asked":
            return "waiting"
        return "succeeded" if self.answer.status == "answered" else "failed"

    @property
    def run_id(self) -> str:
        return self.answer.run_id

    @property
    def message(self) -> str:
        """What the end nodes said, or what the run asks."""
        return "" if self.status == "failed" else self.answer.reply

    @property
    def error(self) -> str | None:
        return self.answer.reply if self.status == "failed" else None

    def to_json(self) -> dict[str, Any]:
        """The object that `tallytree chain run --json` prints."""
        answer = self.answer.to_json()
        shared = ("run_id", "conversation_id", "questions", "approvals", "problem")
        return {
            "status": self.status,
            "message": self.message,
            "error": self.error,
            "nodes": dict(self.nodes),
            "steps": [step.to_json() for step in self.steps],
            "outputs": dict(self.outputs),
            "failed_node": self.failed_node or None,
            **{key: answer[key] for key in shared},
        }


class StepLog:
    """Folds a run's events into its result, for callers that read the stream themselves."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._outputs: dict[str, str] = {}
        self._ending = pb.Answer()

    def add(self, event: pb.RunEvent) -> Step | None:
        """Returns the step that the event ends, if any."""
        if (kind := event.WhichOneof("kind")) in ("complete", "error"):
            self._ending = getattr(event, str(kind))
        if kind != "node_ended":
            return None
        ended = event.node_ended
        if ended.output_json:
            self._outputs[ended.node] = ended.output_json
        step = Step(
            node=ended.node,
            iteration=ended.iteration,
            attempt=ended.attempt,
            status=_STATUSES.get(ended.status, "failed"),
            started_ms=ended.start_time.ToMilliseconds(),
            ended_ms=ended.end_time.ToMilliseconds(),
            error=ended.problem.message,
        )
        self._steps.append(step)
        return step

    def result(self, answer: Answer) -> ChainResult:
        return ChainResult(
            answer=answer,
            nodes={node: json.loads(output) for node, output in self._outputs.items()},
            outputs=json.loads(self._ending.outputs_json or "{}"),
            steps=tuple(self._steps),
            failed_node=self._ending.failed_node,
        )
