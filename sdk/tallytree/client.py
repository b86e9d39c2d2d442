"""The clients. Both connect on first use, and raise the classes of `tallytree.errors`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

from tallytree.access.v1 import access_pb2_grpc
from tallytree.answers import Answer, read_answer
from tallytree.asking import AskOptions, ask_request, edit_of, response_request
from tallytree.channels import async_channel, sync_channel
from tallytree.graphstore.v1 import graphstore_pb2_grpc
from tallytree.memory.v1 import memory_pb2_grpc
from tallytree.metadata import Metadata, identity_metadata
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.orchestrator.v1 import orchestrator_pb2_grpc
from tallytree.sqlgen.v1 import sqlgen_pb2_grpc
from tallytree.streams import AsyncRunStream, RunStream
from tallytree.tls import Tls

DEFAULT_ADDRESS = "127.0.0.1:50051"


class _Connection:
    _open_channel: ClassVar[Callable[..., Any]]
    if TYPE_CHECKING:
        access: Any
        orchestrator: Any
        graphstore: Any
        memory: Any
        sqlgen: Any

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | Callable[[], str] | None = None,
        user: str | None = None,
        service_key: str | None = None,
        tls: Tls | bool | None = None,
        allow_plaintext: bool = False,
        timeout: float | None = None,
        graphstore_address: str | None = None,
        memory_address: str | None = None,
        sqlgen_address: str | None = None,
    ) -> None:
        """`address` is the orchestrator's, and that of every service not given its own.

        `token` is an API key or an OIDC token, or a function that gives the current one. With
        sign-in off, `user` names the caller. `timeout` is the seconds that one call may take, its
        retries and a whole stream included.
        """
        fixed = identity_metadata(user, None if callable(token) else token, service_key)

        def metadata() -> Metadata:
            return identity_metadata(user, token(), service_key) if callable(token) else fixed

        self._channels: dict[str, Any] = {}

        def channel(service: str, at: str | None) -> Any:
            at = at or address
            if at not in self._channels:
                name = "Tallytree" if at == address else f"the {service} service"
                self._channels[at] = type(self)._open_channel(
                    at,
                    name=name,
                    metadata=metadata,
                    timeout=timeout,
                    tls=Tls() if tls is True else tls or None,
                    allow_plaintext=allow_plaintext,
                    retry=True,
                )
            return self._channels[at]

        self.access = access_pb2_grpc.AccessServiceStub(channel("access", address))
        self.orchestrator = orchestrator_pb2_grpc.OrchestratorServiceStub(
            channel("orchestrator", address)
        )
        self.graphstore = graphstore_pb2_grpc.GraphStoreServiceStub(
            channel("graphstore", graphstore_address)
        )
        self.memory = memory_pb2_grpc.MemoryServiceStub(channel("memory", memory_address))
        self.sqlgen = sqlgen_pb2_grpc.SqlGenServiceStub(channel("sqlgen", sqlgen_address))


class Client(_Connection):
    """Talks to a Tallytree server. Threads may share one."""

    _open_channel = sync_channel
    access: access_pb2_grpc.AccessServiceStub
    orchestrator: orchestrator_pb2_grpc.OrchestratorServiceStub
    graphstore: graphstore_pb2_grpc.GraphStoreServiceStub
    memory: memory_pb2_grpc.MemoryServiceStub
    sqlgen: sqlgen_pb2_grpc.SqlGenServiceStub

    def ask(self, text: str, **options: Unpack[AskOptions]) -> Answer:
        """Send a message and wait. A refused request raises; a failed run is an answer."""
        with self.stream(text, **options) as run:
            return run.answer()

    def stream(self, text: str, **options: Unpack[AskOptions]) -> RunStream:
        """Like `ask`, event by event. The message is sent when the stream is first read."""
        events = self.orchestrator.Ask(ask_request(text, **options))
        return RunStream(events, self.orchestrator.WatchRun)

    def watch(self, run_id: str, *, after_sequence: int = 0) -> RunStream:
        """Follow a run, live or finished, from the event after `after_sequence`."""
        request = pb.WatchRunRequest(run_id=run_id, after_sequence=after_sequence)
        watch = self.orchestrator.WatchRun
        return RunStream(watch(request), watch, run_id, after_sequence)

    def respond(self, run_id: str, text: str, *, input_id: str = "") -> RunStream:
        """Answer a question or an approval in words, and follow the run from there."""
        return self._resume(response_request(run_id, input_id, text=text))

    def approve(self, run_id: str, *, input_id: str = "") -> RunStream:
        """Let an action run as it was shown. With several open, `input_id` is required."""
        return self._resume(response_request(run_id, input_id, approve={}))

    def reject(self, run_id: str, reason: str = "", *, input_id: str = "") -> RunStream:
        """Stop an action. The agent acts on a reason, and stops without one."""
        return self._resume(response_request(run_id, input_id, reject={"reason": reason}))

    def edit(self, run_id: str, arguments: Mapping[str, Any], *, input_id: str = "") -> RunStream:
        """Let an action run with these arguments changed. If they fail its checks, this raises."""
        return self._resume(response_request(run_id, input_id, edit=edit_of(arguments)))

    def _resume(self, request: pb.RespondToRunRequest) -> RunStream:
        run = self.orchestrator.RespondToRun(request).run
        return self.watch(run.run_id, after_sequence=run.last_sequence)

    def cancel(self, run_id: str) -> Answer:
        """Stop a run. One that has already ended keeps its answer."""
        run = self.orchestrator.CancelRun(pb.CancelRunRequest(run_id=run_id)).run
        return read_answer(run_id, run.answer, {})

    def download(self, attachment_id: str) -> bytes:
        """The content of a file that you attached or a command made."""
        parts = self.orchestrator.GetAttachment(
            pb.GetAttachmentRequest(attachment_id=attachment_id)
        )
        return b"".join(part.content for part in parts)

    def close(self) -> None:
        for channel in self._channels.values():
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(_Connection):
    """Like `Client`, for asyncio. Create it inside the event loop that will use it."""

    _open_channel = async_channel
    access: access_pb2_grpc.AccessServiceAsyncStub
    orchestrator: orchestrator_pb2_grpc.OrchestratorServiceAsyncStub
    graphstore: graphstore_pb2_grpc.GraphStoreServiceAsyncStub
    memory: memory_pb2_grpc.MemoryServiceAsyncStub
    sqlgen: sqlgen_pb2_grpc.SqlGenServiceAsyncStub

    async def ask(self, text: str, **options: Unpack[AskOptions]) -> Answer:
        async with self.stream(text, **options) as run:
            return await run.answer()

    def stream(self, text: str, **options: Unpack[AskOptions]) -> AsyncRunStream:
        events = self.orchestrator.Ask(ask_request(text, **options))
        return AsyncRunStream(events, self.orchestrator.WatchRun)

    def watch(self, run_id: str, *, after_sequence: int = 0) -> AsyncRunStream:
        request = pb.WatchRunRequest(run_id=run_id, after_sequence=after_sequence)
        watch = self.orchestrator.WatchRun
        return AsyncRunStream(watch(request), watch, run_id, after_sequence)

    async def respond(self, run_id: str, text: str, *, input_id: str = "") -> AsyncRunStream:
        return await self._resume(response_request(run_id, input_id, text=text))

    async def approve(self, run_id: str, *, input_id: str = "") -> AsyncRunStream:
        return await self._resume(response_request(run_id, input_id, approve={}))

    async def reject(self, run_id: str, reason: str = "", *, input_id: str = "") -> AsyncRunStream:
        return await self._resume(response_request(run_id, input_id, reject={"reason": reason}))

    async def edit(
        self, run_id: str, arguments: Mapping[str, Any], *, input_id: str = ""
    ) -> AsyncRunStream:
        return await self._resume(response_request(run_id, input_id, edit=edit_of(arguments)))

    async def _resume(self, request: pb.RespondToRunRequest) -> AsyncRunStream:
        run = (await self.orchestrator.RespondToRun(request)).run
        return self.watch(run.run_id, after_sequence=run.last_sequence)

    async def cancel(self, run_id: str) -> Answer:
        run = (await self.orchestrator.CancelRun(pb.CancelRunRequest(run_id=run_id))).run
        return read_answer(run_id, run.answer, {})

    async def download(self, attachment_id: str) -> bytes:
        parts = self.orchestrator.GetAttachment(
            pb.GetAttachmentRequest(attachment_id=attachment_id)
        )
        return b"".join([part.content async for part in parts])

    async def close(self) -> None:
        for channel in self._channels.values():
            await channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
