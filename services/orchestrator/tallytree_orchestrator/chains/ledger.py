"""Where a run stands: all its records so far, folded in order. It does no I/O."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

from tallytree.common.v1.common_pb2 import Problem
from tallytree.errors import ResourceExhausted, TallytreeError, error_class
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.chains.format.definition import Definition
from tallytree_orchestrator.chains.format.parts import Edge
from tallytree_orchestrator.chains.records import Record, as_text, spell_error
from tallytree_orchestrator.chains.schedule import Schedule
from tallytree_runtime.clock import to_timestamp

# As JSON. Every iteration's output and memory is stored, and read back when the run resumes.
MOST_RUN_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True)
class Try:
    node: str
    iteration: int = 1
    attempt: int = 1
    # Epoch microseconds.
    not_before: int = 0
    # Its latest request for input, and how many it has made.
    asked: Record | None = None
    requests: int = 0

    def step(self, status: pb.StepStatus.ValueType, started: int, ended: int = 0) -> pb.ChainStep:
        return pb.ChainStep(
            node=self.node,
            iteration=self.iteration,
            attempt=self.attempt,
            status=status,
            start_time=to_timestamp(started),
            end_time=to_timestamp(ended) if ended else None,
        )


class Ledger:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.schedule = Schedule(definition)
        # By node: those that have begun and not finished.
        self.due: dict[str, Try] = {}
        # Those that nobody has taken in hand. After a replay, most are no longer due.
        self.untaken: deque[Try] = deque()
        # By node, in the order in which they finished.
        self.outputs: dict[str, Any] = {}
        self.kept: dict[str, dict[str, Any]] = {}
        # By node: the memory and the number of its latest iteration that succeeded.
        self.memories: dict[str, dict[str, Any]] = {}
        self.iterations: dict[str, int] = {}
        # By node: what it kept when it last asked for input.
        self.kept_on_asking: dict[str, dict[str, Any]] = {}
        self.failure: TallytreeError | None = None
        self._bytes_stored = 0
        self._follow_schedule(0)

    @property
    def is_over(self) -> bool:
        return self.failure is not None or not (self.due or self.schedule.undecided)

    def apply(self, record: Record) -> list[pb.ChainStep]:
        """Returns the steps that the record ends."""
        steps = []
        if record.kind == "asked":
            due, self.kept_on_asking[record.node] = self.due[record.node], record.kept
            self._make_due(replace(due, asked=record, requests=due.requests + 1))
        elif record.kind == "ended":
            steps.append(self._end(self.due.pop(record.node), self._within_limit(record)))
        elif not record.error:
            self.schedule.decide(record.holds)
        elif isinstance(edge := self.schedule.undecided, Edge):
            where = f"The condition of the edge from {edge.source!r} to {edge.target!r} failed."
            self._fail(edge.source, record.error, where)
        else:
            steps.append(self._end(Try(record.node), record))
        return steps + self._follow_schedule(record.ended)

    def _within_limit(self, record: Record) -> Record:
        """Counted here, where async nodes that end together still come one at a time."""
        if record.output:
            self._bytes_stored += len(record.output_json.encode())
        if record.memory:
            self._bytes_stored += len(as_text(record.memory).encode())
        if record.error or self._bytes_stored <= MOST_RUN_BYTES:
            return record
        error = ResourceExhausted(
            "RUN_OUTPUT_TOO_LARGE",
            f"It took the run's outputs past {MOST_RUN_BYTES // 2**20} MiB in all, counting each "
            "iteration's output and memory. Return fewer rows or fields, or loop fewer times.",
        )
        return replace(record, error=spell_error(error), repeats=False)

    def _end(self, ended: Try, record: Record) -> pb.ChainStep:
        node = self.definition.nodes[ended.node]
        step = ended.step(pb.STEP_STATUS_SUCCEEDED, record.started, record.ended)
        if record.error:
            code, reason, message = record.error
            step.status = pb.STEP_STATUS_FAILED
            step.problem.CopyFrom(Problem(code=code, reason=reason, message=message))
            if record.repeats:
                later = record.ended + 1000 * node.retry_interval_ms
                self._make_due(Try(node.id, ended.iteration, ended.attempt + 1, later))
            else:
                self._fail(node.id, record.error, f"The node {node.id!r} failed.")
            return step
        step.output_json = record.output_json
        self.memories[node.id], self.iterations[node.id] = record.memory, ended.iteration
        if record.repeats and node.loop:
            later = record.ended + 1000 * node.loop.interval_ms
            self._make_due(Try(node.id, ended.iteration + 1, 1, later))
        else:
            self.outputs[node.id], self.kept[node.id] = record.output, record.kept
            self.schedule.finish(node.id, vetoes=record.vetoes)
        return step

    def _follow_schedule(self, time: int) -> list[pb.ChainStep]:
        skipped = []
        while self.schedule.moves:
            node, starts = self.schedule.moves.popleft()
            if starts:
                self._make_due(Try(node))
            else:
                skipped.append(Try(node).step(pb.STEP_STATUS_SKIPPED, time, time))
        return skipped

    def _make_due(self, next_try: Try) -> None:
        self.due[next_try.node] = next_try
        self.untaken.append(next_try)

    def _fail(self, node: str, error: list[str], where: str) -> None:
        code, reason, message = error
        # A call that a peer cancelled is a failure here, not the user's own cancelling.
        kind = error_class("UNAVAILABLE" if code == "CANCELLED" else code)
        self.failure = kind(reason, f"{where} {message}", node=node)
