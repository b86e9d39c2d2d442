"""Opens the orchestrator: its store, its worker and the agent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.orchestrator.v1 import orchestrator_pb2_grpc as pb_grpc
from tallytree.tools import NODE_ENTRY_POINT_GROUP
from tallytree_orchestrator.agent import turn
from tallytree_orchestrator.agent.intake import Intake
from tallytree_orchestrator.agent.responses import Responses
from tallytree_orchestrator.agent.runner import Agent
from tallytree_orchestrator.agent.state import Equipment
from tallytree_orchestrator.approvals.policy import RESERVED_NAMES, Policy
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.chains.format import nodes
from tallytree_orchestrator.chains.interpreters import Interpreters
from tallytree_orchestrator.chains.library import Library
from tallytree_orchestrator.chains.runner import ChainRunner
from tallytree_orchestrator.commands.registry import all_commands
from tallytree_orchestrator.runs.attempt import Runner
from tallytree_orchestrator.runs.control import Runs
from tallytree_orchestrator.runs.outages import waiting_out_outages
from tallytree_orchestrator.runs.sweeper import sweep, sweep_for_ever
from tallytree_orchestrator.runs.wakeups import Wakeups
from tallytree_orchestrator.runs.worker import Worker
from tallytree_orchestrator.sandbox import Limits, PythonSandbox
from tallytree_orchestrator.servicer import OrchestratorServicer
from tallytree_orchestrator.tools.arguments import BUILT_IN
from tallytree_orchestrator.tools.custom import load_custom_tools
from tallytree_runtime.model.client import connect_model
from tallytree_runtime.server import Environment, Service
from tallytree_runtime.storage.database import open_database

MIGRATIONS = Path(__file__).with_name("migrations")


@asynccontextmanager
async def open_service(environment: Environment) -> AsyncIterator[Service]:
    settings = environment.settings
    peers = waiting_out_outages(environment.peers, settings.outage_wait_seconds)
    custom_tools = await asyncio.to_thread(load_custom_tools, [*BUILT_IN, *RESERVED_NAMES])
    custom_nodes = await asyncio.to_thread(
        load_custom_tools, nodes.BUILT_IN, NODE_ENTRY_POINT_GROUP
    )
    policy = Policy.read(settings.approve, [*BUILT_IN, *custom_tools])
    async with AsyncExitStack() as stack:
        if model := connect_model(settings):
            stack.push_async_callback(model.close)
        database = await stack.enter_async_context(
            open_database(settings, "orchestrator", MIGRATIONS)
        )
        limits = Limits(settings.code_timeout_seconds, settings.code_memory_megabytes)
        sandbox = PythonSandbox(limits)
        stack.push_async_callback(sandbox.close)
        interpreters = Interpreters(sandbox, limits)
        stack.push_async_callback(interpreters.close)
        library = Library(database, custom_nodes, interpreters)
        attachments = Attachments(database, settings.attachment_quota_megabytes)
        commands = all_commands(attachments, library)
        equipment = Equipment(
            peers, settings, model, policy, sandbox, custom_tools, custom_nodes, commands
        )
        agent = Agent(equipment, database)
        stack.push_async_callback(agent.close)
        wakeups = Wakeups()
        runners: dict[str, Runner] = {
            turn.KIND: agent,
            turn.CHAIN_KIND: ChainRunner(agent, database, interpreters),
        }
        worker = Worker(database, wakeups, runners, settings.run_lease_seconds)
        runs = Runs(database, wakeups, worker, attachments, settings.user_limit("active_runs"))
        responses = Responses(runs, equipment, agent.saved_state)
        intake = Intake(runs, responses, library, equipment)
        servicer = OrchestratorServicer(intake, responses, runs, attachments, library, commands)
        chores: list[asyncio.Task[None]] = []

        async def start() -> None:
            if environment.long_lived:
                agent.load()
            retention = settings.event_retention_seconds
            await sweep(database, worker, retention)
            chores.append(asyncio.create_task(wakeups.listen(database)))
            chores.append(asyncio.create_task(worker.keep_leases()))
            chores.append(asyncio.create_task(sweep_for_ever(database, worker, retention)))

        async def drain() -> None:
            await worker.drain(settings.shutdown_grace_seconds)
            wakeups.close()
            for chore in chores:
                chore.cancel()
            await asyncio.gather(*chores, return_exceptions=True)

        yield Service(
            pb.DESCRIPTOR.services_by_name["OrchestratorService"].full_name,
            partial(pb_grpc.add_OrchestratorServiceServicer_to_server, servicer),
            start,
            drain,
        )
