"""Carries out the runs of chains."""

import asyncio
import json

from tallytree.errors import TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.runner import Agent
from tallytree_orchestrator.chains import replies, steps
from tallytree_orchestrator.chains.announcer import Announcer
from tallytree_orchestrator.chains.dispatcher import Dispatcher
from tallytree_orchestrator.chains.format.definition import Definition
from tallytree_orchestrator.chains.interpreters import Interpreters
from tallytree_orchestrator.chains.ledger import Ledger
from tallytree_orchestrator.chains.work import Work
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_orchestrator.runs.model import Run, to_problem
from tallytree_runtime.clock import now_micros, to_timestamp
from tallytree_runtime.storage.database import Database


class ChainRunner:
    """The agent keeps the conversation, as it does for any other message."""

    def __init__(self, agent: Agent, database: Database, interpreters: Interpreters) -> None:
        self._agent = agent
        self._database = database
        self._interpreters = interpreters

    async def advance(self, attempt: Attempt) -> pb.Answer:
        context, run = await self._agent.begin(attempt), attempt.run
        context.attempt.stage("chain", context.phrase("stage.chain", name=run.chain_name))
        # LangGraph takes a second to import.
        await self._agent.load()
        from tallytree_orchestrator.chains.journal import play

        pinned = json.loads(context.turn.chain_json)
        ledger = Ledger(await asyncio.to_thread(Definition.of, pinned["document"]))
        announced: set[steps.StepKey] = set()
        if not attempt.is_first:
            announced = await self._database.read(steps.ended_after, run, run.resumed_sequence)
        work = Work(context, self._interpreters, Announcer(attempt), ledger, pinned["inputs"])
        dispatcher = Dispatcher(work, announced)
        try:
            await play(dispatcher, self._database, run.run_id, resuming=not attempt.is_first)
        finally:
            await dispatcher.stop()
        if ledger.failure:
            raise ledger.failure

        attempt.cancellable = False
        reply = replies.final_answer if ledger.is_over else replies.waiting_answer
        return context.deliver(await reply(ledger, context))

    async def abandon(self, attempt: Attempt, error: TallytreeError) -> pb.Answer:
        answer = await self._agent.abandon(attempt, error)
        answer.failed_node = error.facts.get("node", "")
        await attempt.flush()
        for step in await self._database.read(steps.unended, attempt.run):
            step.status = pb.STEP_STATUS_CANCELLED
            step.problem.CopyFrom(to_problem(error))
            step.end_time.CopyFrom(to_timestamp(now_micros()))
            attempt.emit(pb.RunEvent(node_ended=step))
        return answer

    async def clean_up(self, run: Run) -> None:
        await self._agent.clean_up(run)
