"""Does one thing that a run needs, a condition or a try of a node, and makes its record."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tallytree.errors import DeadlineExceeded, ResourceExhausted, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.agent.steps.pausing import response_to
from tallytree_orchestrator.chains.announcer import Announcer
from tallytree_orchestrator.chains.format.parts import Edge, Node
from tallytree_orchestrator.chains.interpreters import Interpreters, Scope
from tallytree_orchestrator.chains.ledger import Ledger, Try
from tallytree_orchestrator.chains.nodes.interface import (
    MOST_OUTPUT_BYTES,
    Asking,
    Call,
    Done,
    output_too_large,
)
from tallytree_orchestrator.chains.nodes.registry import carry_out
from tallytree_orchestrator.chains.packing import pack
from tallytree_orchestrator.chains.records import Record, as_text, spell_error
from tallytree_orchestrator.runs.model import LeaseLost
from tallytree_orchestrator.sandbox import Json
from tallytree_runtime.clock import now_micros
from tallytree_runtime.deadlines import within
from tallytree_runtime.failures import as_tallytree_error
from tallytree_runtime.ids import derive_id
from tallytree_runtime.storage.backends.interface import StoreDown
from tallytree_runtime.telemetry.operations import Operation

# Another try would ask again what was refused, or repeat what may have been done.
_FINAL = ("REJECTED", "NODE_INTERRUPTED")


@dataclass(frozen=True)
class Work:
    context: Context
    interpreters: Interpreters
    announcer: Announcer
    ledger: Ledger
    inputs: dict[str, Json]

    def response_to(self, due: Try) -> Mapping[str, Any]:
        """Empty until there is one."""
        return response_to(self._input_id(due, due.requests), self.context)

    async def decide(self, undecided: Edge | Node) -> Record:
        started = now_micros()
        if isinstance(undecided, Edge):
            node, iteration = undecided.source, self.ledger.iterations[undecided.source]
            is_last = self.ledger.schedule.unsettled_edges(undecided.target) == 1
            scope = replace(self._scope(node, iteration), upstream_settled=is_last)
        else:
            node, scope = undecided.id, self._scope(undecided.id, 1)
        try:
            holds = not undecided.when or await self.interpreters.holds(undecided.when, scope)
        except TallytreeError as error:
            return self._record("decided", node, started, error=spell_error(error))
        return self._record("decided", node, started, holds=holds)

    async def perform(self, due: Try) -> Record:
        node, started = self.ledger.definition.nodes[due.node], now_micros()
        if due.asked:
            started = due.asked.started
        else:
            self.announcer.started(due.step(pb.STEP_STATUS_RUNNING, started))
        scope = self._scope(node.id, due.iteration)
        may_retry = due.attempt <= node.retries
        try:
            with Operation(f"node {node.type}") as operation:
                if operation.span:
                    operation.note(self._place_of(due))
                result = await self._call(node, due, scope)
            if isinstance(result, Asking):
                result.pending.input_id = self._input_id(due, due.requests + 1)
                result.pending.node = node.id
                asked = {"pending": pack(result.pending), "kept": result.kept}
                return self._record("asked", node.id, started, **asked)
            # The node has had its effect by now.
            may_retry = False
            output_json = as_text(result.output)
            if len(output_json.encode()) > MOST_OUTPUT_BYTES:
                raise output_too_large()
            result = replace(result, memory=scope.memory) if result.memory is None else result
            repeats = await self._loops_again(node, result, scope)
        except (LeaseLost, StoreDown):
            raise
        except Exception as failure:
            error = as_tallytree_error(failure)
            repeats = may_retry and error.reason not in _FINAL
            return self._record(
                "ended", node.id, started, error=spell_error(error), repeats=repeats
            )
        return self._record(
            "ended", node.id, started, **vars(result), output_json=output_json, repeats=repeats
        )

    async def _call(self, node: Node, due: Try, scope: Scope) -> Done | Asking:
        call = Call(
            self.context,
            self.interpreters,
            self.announcer,
            scope,
            node.id,
            due.attempt,
            self.ledger.kept,
            self.ledger.kept_on_asking.get(node.id, {}),
            self.response_to(due) if due.asked else {},
        )
        return await within(
            node.timeout_ms and node.timeout_ms / 1000,
            carry_out(node, call),
            lambda: DeadlineExceeded(
                "NODE_TIMED_OUT", f"It was stopped after {node.timeout_ms:,} ms, its timeout_ms."
            ),
        )

    async def _loops_again(self, node: Node, result: Done, scope: Scope) -> bool:
        if node.loop is None or result.vetoes or scope.iteration == node.loop.max:
            return False
        # More edges may have settled while the iteration ran.
        after = self._scope(node.id, scope.iteration)
        after = replace(after, memory=result.memory or {}, output=result.output)
        if node.loop.until and await self.interpreters.holds(node.loop.until, after):
            return False
        if scope.iteration >= (limit := self.context.settings.chain_loop_limit):
            raise ResourceExhausted(
                "LOOP_LIMIT",
                f"Its loop reached the server's limit of {limit:,} iterations. Check its until, "
                "give it a lower max, or raise TALLYTREE_CHAIN_LOOP_LIMIT.",
            )
        return True

    def _scope(self, node: str, iteration: int) -> Scope:
        return Scope(
            input=self.inputs,
            nodes=self.ledger.outputs,
            now=self.context.turn.now,
            iteration=iteration,
            memory=self.ledger.memories.get(node, {}),
            upstream_settled=not self.ledger.schedule.unsettled_edges(node),
        )

    def _place_of(self, due: Try) -> dict[str, str | int]:
        """A node's id is its author's text, so a span has its number in the document instead."""
        return {
            "tallytree.node.number": list(self.ledger.definition.nodes).index(due.node) + 1,
            "tallytree.node.iteration": due.iteration,
            "tallytree.node.attempt": due.attempt,
        }

    def _input_id(self, due: Try, request: int) -> str:
        run_id = self.context.attempt.run.run_id
        later = [request] if request > 1 else []
        return derive_id(run_id, "input", due.node, due.iteration, due.attempt, *later)

    def _record(self, kind: Any, node: str, started: int, **fields: Any) -> Record:
        leg = self.context.attempt.run.resumed_sequence
        return Record(kind=kind, node=node, started=started, ended=now_micros(), leg=leg, **fields)
