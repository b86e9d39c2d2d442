"""Checks a response to a waiting run, and only then stores it."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent import proposals
from tallytree_orchestrator.agent.chat.toolbox import Toolbox
from tallytree_orchestrator.agent.checks import check_text
from tallytree_orchestrator.agent.state import Equipment, TurnState, planned_in
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.approvals.decisions import (
    Decision,
    edit,
    read_decision,
    require_same_form,
    unknown_decision,
)
from tallytree_orchestrator.approvals.policy import CHAIN, PLAN, SQL
from tallytree_orchestrator.language.options import pick_option
from tallytree_orchestrator.language.phrasebook import Phrasebook
from tallytree_orchestrator.runs.control import Runs
from tallytree_orchestrator.runs.inputs import not_pending
from tallytree_orchestrator.runs.model import Position, Run
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.receipts import RequestKey


class Responses:
    def __init__(
        self, runs: Runs, equipment: Equipment, saved_state: Callable[[str], Awaitable[TurnState]]
    ) -> None:
        self._runs = runs
        self._equipment = equipment
        self._saved_state = saved_state

    async def receive(self, principal: Principal, request: pb.RespondToRunRequest) -> Position:
        key, settings = RequestKey.of(request.request_id, request), self._equipment.settings
        given: str | Decision
        match request.WhichOneof("response"):
            case "approve":
                given = Decision("approved", "approve")
            case "reject":
                reason = request.reject.reason.strip()
                given = Decision("rejected", f"reject {reason}".strip(), reason)
                check_text(reason or given.text, settings)
            case "edit":
                given = edit(request.edit.arguments_json)
            case _:
                given = request.text
                check_text(given, settings)
        return await self.give(principal, request.run_id, request.input_id, given, key)

    async def give(
        self,
        principal: Principal,
        run_id: str,
        input_id: str,
        given: str | Decision,
        key: RequestKey | None,
    ) -> Position:
        try:
            run, pending = await self._runs.find_pending(principal, run_id, input_id)
            if pending.HasField("question"):
                response = _read_option(given, pending.question)
            else:
                response = asdict(await self._read_decision(given, pending, run))
        except FailedPrecondition:
            # It may be this very request that answered first.
            if first := await self._runs.find_repeat(principal, key):
                return first
            raise
        return await self._runs.respond(principal, run_id, pending.input_id, response, key)

    async def _read_decision(
        self, given: str | Decision, pending: pb.PendingInput, run: Run
    ) -> Decision:
        decision = read_decision(given) if isinstance(given, str) else given
        if decision is None:
            raise unknown_decision()
        if decision.verdict == "edited":
            await self._check_edit(decision.arguments, pending, run)
        return decision

    async def _check_edit(
        self, changes: dict[str, Any], pending: pb.PendingInput, run: Run
    ) -> None:
        if pending.approval.action == CHAIN:
            require_same_form(changes, json.loads(pending.approval.arguments_json))
            return
        state, turn = await self._saved_state(run.run_id), Turn(**run.arguments)
        asked = (pb.PendingInput.FromString(each).input_id for each in state.get("asked", ()))
        if pending.input_id not in asked:
            raise not_pending()
        action, shown = pending.approval.action, json.loads(pending.approval.arguments_json)
        planned, phrase = planned_in(state), Phrasebook(state["language"])
        if action == PLAN:
            proposals.edit_plan(planned.proposal, changes, phrase)
        elif action == SQL:
            proposals.edit_sql(planned.proposal, shown, changes, phrase)
        else:
            toolbox = Toolbox(self._equipment, run.principal, turn, state["source_id"])
            await toolbox.check_edit(action, shown, changes)
            return
        await proposals.checked_sql(planned, self._equipment.peers, turn)


def _read_option(given: str | Decision, question: pb.Question) -> dict[str, Any]:
    option = pick_option(given, question.options) if isinstance(given, str) else None
    if option is None:
        listed = "; ".join(f"{n}. {label}" for n, label in enumerate(question.options, 1))
        raise InvalidArgument(
            "UNKNOWN_OPTION", f"That does not pick one option. Give its number: {listed}."
        )
    return {"text": given, "option": option}
