"""The sandboxes, and what a chain's code, conditions and templates see in them."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from tallytree_orchestrator.chains.format.parts import Condition, Language
from tallytree_orchestrator.chains.format.references import nodes_read_by
from tallytree_orchestrator.sandbox import (
    JavaScriptSandbox,
    Json,
    Limits,
    Outcome,
    Sandbox,
    Templates,
)
from tallytree_orchestrator.sandbox.outcome import WORKERS
from tallytree_orchestrator.sandbox.templates import templates_in
from tallytree_runtime.identity import current_principal

VARIABLES = ("input", "nodes", "iteration", "memory", "now")

# One user's endless loops must leave a worker for everyone else.
WORKERS_OF_ONE_USER = WORKERS - 1


@dataclass(frozen=True)
class Scope:
    input: dict[str, Json]
    nodes: Mapping[str, Json]
    now: str
    iteration: int = 1
    memory: dict[str, Json] = field(default_factory=dict)
    # Whether no incoming edge is still undecided.
    upstream_settled: bool = True
    # Only for a loop's `until`.
    output: Json = None

    def seen_by(self, source: str) -> dict[str, Json]:
        named = nodes_read_by(source)
        ids = self.nodes if named is None else (id_ for id_ in named if id_ in self.nodes)
        seen: dict[str, Json] = {
            "input": self.input,
            "nodes": {id_: self.nodes[id_] for id_ in ids},
            "iteration": self.iteration,
            "memory": self.memory,
            "now": self.now,
        }
        return seen if self.output is None else seen | {"output": self.output}


class Interpreters:
    def __init__(self, python: Sandbox, limits: Limits) -> None:
        self._python = python
        self._javascript = JavaScriptSandbox(limits)
        self._templates = Templates(limits)
        self._shares: WeakValueDictionary[Any, asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, language: Language, code: str, scope: Scope, keep: str = "") -> Outcome:
        async with self._share(language):
            if language == "python":
                return await self._python.run(code, scope.seen_by(code), keep=keep)
            context: Json = {"upstream_settled": scope.upstream_settled}
            inputs = scope.seen_by(code) | {"_context": context}
            return await self._javascript.run(code, inputs, keep=keep)

    async def holds(self, condition: Condition, scope: Scope) -> bool:
        """Each language decides what is true: JavaScript's [] is, and Python's is not."""
        code = condition.code
        if condition.language == "python":
            code = f"bool((\n{code}\n))"
        value = (await self.run(condition.language, code, scope)).value
        return isinstance(value, list | dict) or bool(value)

    async def text(self, template: str, scope: Scope) -> str:
        return str(await self._fill(template, scope, typed=False)).strip()

    async def values(self, template: Json, scope: Scope) -> Any:
        """The same shape, with its strings filled. A lone {{ value }} keeps its type."""
        return await self._fill(template, scope, typed=True)

    async def check_javascript(self, code: str) -> None:
        async with self._share("javascript"):
            await self._javascript.check(code)

    async def check_template(self, template: str) -> list[str]:
        async with self._share("templates"):
            return await self._templates.check(template)

    async def close(self) -> None:
        await self._javascript.close()
        await self._templates.close()

    async def _fill(self, template: Json, scope: Scope, *, typed: bool) -> Json:
        inputs = scope.seen_by("\n".join(templates_in(template)))
        async with self._share("templates"):
            return await self._templates.fill(template, inputs, typed=typed)

    def _share(self, sandbox: str) -> asyncio.Semaphore:
        user = current_principal()
        key = (sandbox, user.tenant, user.subject)
        return self._shares.setdefault(key, asyncio.Semaphore(WORKERS_OF_ONE_USER))
