"""The question or approvals at the end of a branch, which a plain message may answer."""

import re
from contextlib import suppress

from tallytree.errors import FailedPrecondition, NotFound
from tallytree_orchestrator.agent.branch import Branch, Node
from tallytree_orchestrator.agent.responses import Responses
from tallytree_orchestrator.approvals.decisions import Decision, read_decision
from tallytree_orchestrator.approvals.wording import SHORT_ID
from tallytree_orchestrator.language.options import pick_option
from tallytree_orchestrator.runs.control import Runs
from tallytree_orchestrator.runs.model import Input, Position
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.receipts import RequestKey

_WITH_ID = re.compile(r"(?P<word>[^\W\d]+)\s+\[?(?P<id>[0-9a-f]+)\b\]?(?P<rest>.*)", re.DOTALL)


class OpenPause:
    """For a branch that has open inputs. Answering gives None if it resumes no run."""

    def __init__(
        self, runs: Runs, responses: Responses, principal: Principal, branch: Branch
    ) -> None:
        self._runs = runs
        self._responses = responses
        self._principal = principal
        self._branch = branch
        self._first = branch.open_inputs[0]

    def option_picked_by(self, text: str) -> str:
        """Its label. Empty unless this is a question, and the text picks one option."""
        options = self._first.options if self._first.type == "question" else []
        index = pick_option(text, options)
        return "" if index is None else options[index]

    async def choose(self, text: str, key: RequestKey | None) -> Position | None:
        try:
            return await self._give(self._first, text, key)
        except FailedPrecondition as refusal:
            if refusal.reason != "INPUT_NOT_PENDING":
                raise
            return None

    async def decide(self, text: str, key: RequestKey | None) -> Position | None:
        """The branch says which approval is meant, so a late reply never reaches a newer one."""
        if self._first.type != "approval":
            return None
        approval, named = self._first, _WITH_ID.fullmatch(text.strip())
        for node in self._branch.pause:
            id_ = node.field("input_id")
            if named and named["id"] in (id_, id_[:SHORT_ID]):
                approval, text = node, named["word"] + named["rest"]
        decision = read_decision(text)
        return await self._give(approval, decision, key) if decision else None

    async def waiting_run_id(self) -> str:
        """Empty if no run waits for this any more."""
        asked = await self._asked_here(self._first)
        return self._first.field("run_id") if asked and asked.response is None else ""

    async def _give(
        self, node: Node, given: str | Decision, key: RequestKey | None
    ) -> Position | None:
        if await self._asked_here(node) is None:
            return None
        run_id, input_id = node.field("run_id"), node.field("input_id")
        return await self._responses.give(self._principal, run_id, input_id, given, key)

    async def _asked_here(self, node: Node) -> Input | None:
        """None for an imported node, whose run is elsewhere or belongs to the original."""
        with suppress(NotFound):
            run = await self._runs.get(self._principal, node.field("run_id"))
            if run.conversation_id == self._branch.conversation_id:
                return await self._runs.wait_until_asked(run, node.field("input_id"))
        return None
