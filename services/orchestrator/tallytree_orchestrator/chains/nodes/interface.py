"""What a type of node is given, and what it returns.

A try that a crash cut off runs again, so it derives its ids from `Call.call_id`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tallytree.errors import ResourceExhausted, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.chains.announcer import Announcer
from tallytree_orchestrator.chains.interpreters import Interpreters, Scope
from tallytree_orchestrator.sandbox import Json
from tallytree_runtime.ids import derive_id

# As JSON. An output travels whole in one event.
MOST_OUTPUT_BYTES = 2 * 1024 * 1024


@dataclass(frozen=True)
class Call:
    context: Context
    interpreters: Interpreters
    announcer: Announcer
    scope: Scope
    node_id: str
    attempt: int
    # What each finished node kept.
    kept_by: Mapping[str, Mapping[str, Any]]
    # What the node kept when it last asked, in this try or an earlier one.
    kept: Mapping[str, Any]
    # Empty unless this try has asked.
    response: Mapping[str, Any]

    @property
    def call_id(self) -> str:
        """The same for every try of this iteration."""
        run_id = self.context.attempt.run.run_id
        return derive_id(run_id, "node", self.node_id, self.scope.iteration)

    async def text(self, template: str) -> str:
        return await self.interpreters.text(template, self.scope)

    async def values(self, template: Json) -> Any:
        return await self.interpreters.values(template, self.scope)

    async def source(self, template: str) -> str:
        return await self.text(template) or self.context.turn.source_id


@dataclass(frozen=True)
class Done:
    output: dict[str, Any]
    # None leaves it as it was.
    memory: dict[str, Any] | None = None
    # The run's reply reads the keys "message", "notes", "memory_ids" and "page".
    kept: dict[str, Any] = field(default_factory=dict)
    # Skips the node's successors, whatever else leads to them.
    vetoes: bool = False


@dataclass(frozen=True)
class Asking:
    """The node is called again with the response."""

    pending: pb.PendingInput
    kept: dict[str, Any]


def output_too_large() -> TallytreeError:
    return ResourceExhausted(
        "OUTPUT_TOO_LARGE",
        f"Its output is over {MOST_OUTPUT_BYTES // 2**20} MiB. Filter or aggregate the data first.",
    )
