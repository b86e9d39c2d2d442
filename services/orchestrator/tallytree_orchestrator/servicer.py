"""Translates between gRPC and runs."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing

from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.orchestrator.v1 import orchestrator_pb2_grpc as pb_grpc
from tallytree_orchestrator.agent.intake import Intake
from tallytree_orchestrator.agent.responses import Responses
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.chains.library import Library
from tallytree_orchestrator.chains.servicer import ChainMethods
from tallytree_orchestrator.commands.interface import Command
from tallytree_orchestrator.commands.registry import describe_commands
from tallytree_orchestrator.runs.control import Runs
from tallytree_orchestrator.runs.model import Position, Run, State, StopReason
from tallytree_runtime.clock import to_timestamp
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging

_STATES = {pb.RunState.Value(f"RUN_STATE_{state}"): state for state in State}


class OrchestratorServicer(ChainMethods, pb_grpc.OrchestratorServiceServicer):
    def __init__(
        self,
        intake: Intake,
        responses: Responses,
        runs: Runs,
        attachments: Attachments,
        library: Library,
        commands: Mapping[str, Command],
    ) -> None:
        super().__init__(library)
        self._commands = commands
        self._intake = intake
        self._responses = responses
        self._runs = runs
        self._attachments = attachments

    async def Ask(self, request: pb.AskRequest, context: Context) -> AsyncIterator[pb.RunEvent]:
        position = await self._intake.receive(current_principal(), request)
        async with aclosing(self._runs.watch(current_principal(), position)) as events:
            async for event in events:
                yield event

    async def RunChain(
        self, request: pb.RunChainRequest, context: Context
    ) -> AsyncIterator[pb.RunEvent]:
        position = await self._intake.run_chain(current_principal(), request)
        async with aclosing(self._runs.watch(current_principal(), position)) as events:
            async for event in events:
                yield event

    async def Invoke(self, request: pb.AskRequest, context: Context) -> pb.InvokeResponse:
        position = await self._intake.receive(current_principal(), request)
        await self._runs.wait(current_principal(), position.run_id, lambda run: run.state.settled)
        return pb.InvokeResponse(run=await self._whole(position.run_id))

    async def StartRun(self, request: pb.AskRequest, context: Context) -> pb.StartRunResponse:
        position = await self._intake.receive(current_principal(), request)
        # The first event says that the message is in the conversation.
        await self._runs.wait(
            current_principal(), position.run_id, lambda run: run.last_sequence > position.sequence
        )
        return pb.StartRunResponse(run=await self._as_it_began(position))

    async def WatchRun(
        self, request: pb.WatchRunRequest, context: Context
    ) -> AsyncIterator[pb.RunEvent]:
        position = Position(request.run_id, request.after_sequence)
        async with aclosing(self._runs.watch(current_principal(), position)) as events:
            async for event in events:
                yield event

    async def GetRun(self, request: pb.GetRunRequest, context: Context) -> pb.GetRunResponse:
        return pb.GetRunResponse(run=await self._whole(request.run_id))

    async def ListRuns(self, request: pb.ListRunsRequest, context: Context) -> pb.ListRunsResponse:
        if request.state and request.state not in _STATES:
            raise InvalidArgument("INVALID_STATE", f"{request.state} is not a state of a run.")
        page = await self._runs.newest_first(
            current_principal(),
            request.conversation_id,
            _STATES.get(request.state),
            Paging.of(request),
            request.chain,
        )
        return pb.ListRunsResponse(runs=map(_to_proto, page.items), next_page_token=page.next_token)

    async def RespondToRun(
        self, request: pb.RespondToRunRequest, context: Context
    ) -> pb.RespondToRunResponse:
        position = await self._responses.receive(current_principal(), request)
        return pb.RespondToRunResponse(run=await self._as_it_began(position))

    async def CancelRun(
        self, request: pb.CancelRunRequest, context: Context
    ) -> pb.CancelRunResponse:
        await self._runs.stop(current_principal(), request.run_id, StopReason.CANCELLED)
        return pb.CancelRunResponse(run=await self._whole(request.run_id))

    async def DeleteRuns(
        self, request: pb.DeleteRunsRequest, context: Context
    ) -> pb.DeleteRunsResponse:
        count = await self._runs.erase(current_principal(), request.conversation_id)
        return pb.DeleteRunsResponse(deleted_run_count=count)

    async def GetAttachment(
        self, request: pb.GetAttachmentRequest, context: Context
    ) -> AsyncIterator[pb.GetAttachmentResponse]:
        async for part in self._attachments.parts(current_principal(), request.attachment_id):
            yield part

    async def ListCommands(
        self, request: pb.ListCommandsRequest, context: Context
    ) -> pb.ListCommandsResponse:
        page = describe_commands(self._commands, request.language, Paging.of(request))
        return pb.ListCommandsResponse(commands=page.items, next_page_token=page.next_token)

    async def _whole(self, run_id: str) -> pb.Run:
        return _to_proto(*await self._runs.get_with_answer(current_principal(), run_id))

    async def _as_it_began(self, position: Position) -> pb.Run:
        """Watching from this one's `last_sequence` misses nothing, however quick the run was."""
        run = _to_proto(await self._runs.get(current_principal(), position.run_id))
        run.state, run.last_sequence = pb.RUN_STATE_RUNNING, position.sequence
        return run


def _to_proto(run: Run, answer: pb.Answer | None = None) -> pb.Run:
    chain = pb.ChainReference(name=run.chain_name, revision=run.chain_revision)
    return pb.Run(
        run_id=run.run_id,
        state=pb.RunState.Value(f"RUN_STATE_{run.state}"),
        text=run.text,
        conversation_id=run.conversation_id,
        message_node_id=run.message_node_id,
        last_sequence=run.last_sequence,
        answer=answer,
        create_time=to_timestamp(run.created_at),
        update_time=to_timestamp(run.updated_at),
        chain=chain if chain.name else None,
    )
