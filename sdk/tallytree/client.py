"""The clients. Both connect on first use, and raise the classes of `tallytree.errors`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack
from urllib.parse import quote

from tallytree.answers import Answer, read_answer
from tallytree.asking import AskOptions, ask_request, edit_of, response_request
from tallytree.channels import SERVICE_KEY, USER_KEY, async_channel, sync_channel
from tallytree.errors import InvalidArgument
from tallytree.graphstore.v1 import graphstore_pb2_grpc
from tallytree.memory.v1 import memory_pb2_grpc
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.orchestrator.v1 import orchestrator_pb2_grpc
from tallytree.sqlgen.v1 import sqlgen_pb2_grpc
from tallytree.streams import AsyncRunStream, RunStream

DEFAULT_ADDRESS = "127.0.0.1:50051"


class _Connection:
    _open_channel: ClassVar[Callable[..., Any]]
    if TYPE_CHECKING:
        orchestrator: Any
        graphstore: Any
        memory: Any
        sqlgen: Any

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        user: str | None = None,
        service_key: str | None = None,
        timeout: float | None = None,
        graphstore_address: str | None = None,
        memory_address: str | None = None,
        sqlgen_address: str | None = None,
    ) -> None:
        """`address` is the orchestrator's, and that of every service not given its own.

        Without `user`, the caller is the server's default user. `timeout` is the seconds that one
        call may take, a whole stream included.
        """
        metadata = _identity(user, service_key)
        self._channels: dict[str, Any] = {}

        def channel(service: str, at: str | None) -> Any:
            at = at or address
            if at not in self._channels:
                name = "Tallytree" if at == address else f"the {service} service"
                self._channels[at] = type(self)._open_channel(
                    at, name=name, metadata=lambda: metadata, timeout=timeout
                )
            return self._channels[at]

        self.orchestrator = orchestrator_pb2_grpc.OrchestratorServiceStub(
            channel("orchestrator", address)
        )
        self.graphstore = graphstore_pb2_grpc.GraphStoreServiceStub(
            channel("graphstore", graphstore_address)
        )
        self.memory = memory_pb2_grpc.MemoryServiceStub(channel("memory", memory_address))
        self.sqlgen = sqlgen_pb2_grpc.SqlGenServiceStub(channel("sqlgen", sqlgen_address))


def _identity(user: str | None, service_key: str | None) -> list[tuple[str, str]]:
    # An empty name is a caller's bug, and must not quietly become the default user.
    if user is not None and not (user.strip() and user.isprintable()):
        raise InvalidArgument("INVALID_USER", "A user's name is printable text, and not empty.")
    if service_key and not (service_key.isascii() and service_key.isprintable()):
        raise InvalidArgument("INVALID_SERVICE_KEY", "A service key is printable ASCII.")
    given = {USER_KEY: user and quote(user), SERVICE_KEY: service_key}
    return [(key, value) for key, value in given.items() if value]


class Client(_Connection):
    """Talks to a Tallytree server. Threads may share one."""

    _open_channel = sync_channel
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
