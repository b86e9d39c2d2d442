"""The chain calls of a client. A chain is given by its stored `name`, or by its `text`."""

from typing import Unpack

from tallytree.chains.requests import RunOptions, run_request
from tallytree.chains.results import ChainResult, StepLog
from tallytree.client import AsyncClient, Client
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.paging import paginate, paginate_async
from tallytree.streams import AsyncRunStream, RunStream


class Chains:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._rpc = client.orchestrator

    def run(
        self, name: str | None = None, *, text: str | None = None, **options: Unpack[RunOptions]
    ) -> ChainResult:
        """Go on until it ends or waits. A refused request raises; a failed run does not."""
        return _gather(self.stream(name, text=text, **options))

    def stream(
        self, name: str | None = None, *, text: str | None = None, **options: Unpack[RunOptions]
    ) -> RunStream:
        """Like `run`, event by event. The run starts when the stream is first read."""
        return RunStream(self._rpc.RunChain(run_request(name, text, **options)), self._rpc.WatchRun)

    def result(self, run_id: str) -> ChainResult:
        """Of a whole run, once it ends or waits again. Call it after `client.approve`."""
        return _gather(self._client.watch(run_id))

    def validate(self, text: str) -> pb.ValidateChainResponse:
        return self._rpc.ValidateChain(pb.ValidateChainRequest(text=text))

    def put(self, text: str, *, expected_revision: int | None = None) -> pb.Chain:
        request = pb.PutChainRequest(text=text, expected_revision=expected_revision)
        return self._rpc.PutChain(request).chain

    def get(self, name: str, *, revision: int = 0) -> pb.Chain:
        return self._rpc.GetChain(pb.GetChainRequest(name=name, revision=revision)).chain

    def list(self) -> list[pb.Chain]:
        pages = paginate(self._rpc.ListChains, pb.ListChainsRequest())
        return [chain for page in pages for chain in page.chains]

    def delete(self, name: str) -> None:
        self._rpc.DeleteChain(pb.DeleteChainRequest(name=name))


class AsyncChains:
    """Like `Chains`, for an `AsyncClient`."""

    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._rpc = client.orchestrator

    async def run(
        self, name: str | None = None, *, text: str | None = None, **options: Unpack[RunOptions]
    ) -> ChainResult:
        return await _gather_async(self.stream(name, text=text, **options))

    def stream(
        self, name: str | None = None, *, text: str | None = None, **options: Unpack[RunOptions]
    ) -> AsyncRunStream:
        events = self._rpc.RunChain(run_request(name, text, **options))
        return AsyncRunStream(events, self._rpc.WatchRun)

    async def result(self, run_id: str) -> ChainResult:
        return await _gather_async(self._client.watch(run_id))

    async def validate(self, text: str) -> pb.ValidateChainResponse:
        return await self._rpc.ValidateChain(pb.ValidateChainRequest(text=text))

    async def put(self, text: str, *, expected_revision: int | None = None) -> pb.Chain:
        request = pb.PutChainRequest(text=text, expected_revision=expected_revision)
        return (await self._rpc.PutChain(request)).chain

    async def get(self, name: str, *, revision: int = 0) -> pb.Chain:
        return (await self._rpc.GetChain(pb.GetChainRequest(name=name, revision=revision))).chain

    async def list(self) -> list[pb.Chain]:
        pages = paginate_async(self._rpc.ListChains, pb.ListChainsRequest())
        return [chain async for page in pages for chain in page.chains]

    async def delete(self, name: str) -> None:
        await self._rpc.DeleteChain(pb.DeleteChainRequest(name=name))


def _gather(run: RunStream) -> ChainResult:
    log = StepLog()
    with run:
        for event in run:
            log.add(event)
        return log.result(run.answer())


async def _gather_async(run: AsyncRunStream) -> ChainResult:
    log = StepLog()
    async with run:
        async for event in run:
            log.add(event)
        return log.result(await run.answer())
