"""JavaScript in QuickJS, without its modules for files and processes.

QuickJS's own timer counts the whole process, so it runs in a child, with a context for each call.
"""

from collections.abc import Mapping

from tallytree_orchestrator.sandbox.children import Children
from tallytree_orchestrator.sandbox.outcome import Json, Limits, Outcome, as_json, code_failed


class JavaScriptSandbox:
    def __init__(self, limits: Limits) -> None:
        self._children = Children(limits)

    async def run(
        self, code: str, inputs: Mapping[str, Json] | None = None, *, keep: str = ""
    ) -> Outcome:
        value, kept = await self._children.ask(
            "run_javascript", code_failed, code=code, inputs=dict(inputs or {}), keep=keep
        )
        most = self._children.limits.value_characters
        return Outcome(as_json(value, most), "", False, as_json(kept, most))

    async def check(self, code: str) -> None:
        """Raises CODE_FAILED if it can't be parsed. None of it runs."""
        await self._children.ask("check_javascript", code_failed, code=code)

    async def close(self) -> None:
        await self._children.close()
