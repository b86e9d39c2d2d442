"""Carries out the runs that messages start."""

from __future__ import annotations

import asyncio
import importlib
from typing import TYPE_CHECKING

import structlog

from tallytree.errors import Cancelled, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context, Equipment, TurnState
from tallytree_orchestrator.agent.steps.pausing import waiting_answer
from tallytree_orchestrator.agent.transcript import Transcript
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.commands.parsing import parse_command
from tallytree_orchestrator.language.phrasebook import Phrasebook, detect_language
from tallytree_orchestrator.runs.attempt import Attempt, Unfinished
from tallytree_orchestrator.runs.model import Run, StopReason, to_problem
from tallytree_runtime.storage.database import Database

if TYPE_CHECKING:
    from tallytree_orchestrator.agent.graph import AgentGraph

log = structlog.get_logger()


class Agent:
    def __init__(self, equipment: Equipment, database: Database) -> None:
        self._equipment = equipment
        self._database = database
        self._loading: asyncio.Task[AgentGraph] | None = None

    def load(self) -> asyncio.Future[AgentGraph]:
        """LangGraph takes a second to import, which a command that asks nothing should not pay."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = asyncio.create_task(self._open_graph())
        return asyncio.shield(self._loading)

    async def close(self) -> None:
        if self._loading:
            await asyncio.wait([self._loading])

    async def saved_state(self, run_id: str) -> TurnState:
        return await (await self.load()).saved_state(run_id)

    async def begin(self, attempt: Attempt) -> Context:
        """For another kind of run that a message starts."""
        context = self._context(attempt)
        await _begin(context)
        return context

    async def advance(self, attempt: Attempt) -> pb.Answer:
        context, run = self._context(attempt), attempt.run
        saved = {} if attempt.is_first else await self.saved_state(run.run_id)
        context.transcript.source_id = saved.get("source_id", context.turn.source_id)
        await _begin(context)
        has_reply = saved.get("answer") or saved.get("next") == "wait"
        if attempt.said != saved.get("said", "") and not has_reply:
            # A model would not say the same again, and what was sent cannot be unsent.
            raise Unfinished
        state = await (await self.load()).run(context, resuming=bool(saved))

        attempt.cancellable = False
        if state["next"] == "wait":
            return context.deliver(waiting_answer(state, context))
        return context.deliver(pb.Answer.FromString(state["answer"]))

    async def abandon(self, attempt: Attempt, error: TallytreeError) -> pb.Answer:
        context = self._context(attempt)
        answer = pb.Answer(
            status=pb.ANSWER_STATUS_ERROR,
            reply=error.message,
            conversation_id=attempt.run.conversation_id,
            problem=to_problem(error),
        )
        # The message that took the place of an answer already follows the question.
        if attempt.run.stop_reason is StopReason.SUPERSEDED:
            return answer
        try:
            await _begin(context)
            partial_text = "" if context.transcript.is_waiting else attempt.said
            answer.node_id = await context.transcript.save_error(
                error.message, error.reason, _status(error), partial_text
            )
        except TallytreeError as failure:
            log.warning("error node not saved", reason=failure.reason)
            if not attempt.begun:
                # A stream begins with its place, but this one has no node to name.
                place = context.transcript.snapshot()
                place.context_snapshot.ClearField("message_node_id")
                attempt.emit(place)
        return answer

    async def clean_up(self, run: Run) -> None:
        self._equipment.meeting_tokens.pop(run.run_id, None)

    def _context(self, attempt: Attempt) -> Context:
        turn = Turn(**attempt.run.arguments)
        command = None
        if typed := parse_command(attempt.run.text):
            command = typed.name if typed.name in self._equipment.commands else ""
        transcript = Transcript(self._equipment.peers, attempt, turn, command)
        language = turn.language or detect_language(turn.earlier_request or attempt.run.text)
        return Context(attempt, turn, transcript, self._equipment, Phrasebook(language))

    async def _open_graph(self) -> AgentGraph:
        await asyncio.to_thread(importlib.import_module, "tallytree_orchestrator.agent.graph")
        from tallytree_orchestrator.agent.graph import AgentGraph
        from tallytree_orchestrator.agent.saver import TurnSaver

        return AgentGraph(TurnSaver(self._database))


async def _begin(context: Context) -> None:
    """Save the user's message, and only then tell watchers where it is."""
    if not context.attempt.begun:
        await context.transcript.save_message()
        await context.attempt.open_with(context.transcript.snapshot())


def _status(error: TallytreeError) -> str:
    if isinstance(error, Unfinished):
        return "unfinished"
    return "cancelled" if isinstance(error, Cancelled) else "failed"
