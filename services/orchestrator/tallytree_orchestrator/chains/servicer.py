"""Translates between gRPC and stored chains."""

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.chains.library import Library
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.storage.receipts import RequestKey


class ChainMethods:
    """A part of the orchestrator's servicer."""

    def __init__(self, library: Library) -> None:
        self._library = library

    async def PutChain(self, request: pb.PutChainRequest, context: Context) -> pb.PutChainResponse:
        expected = request.expected_revision if request.HasField("expected_revision") else None
        key = RequestKey.of(request.request_id, request)
        chain = await self._library.put(current_principal(), request.text, expected, key)
        return pb.PutChainResponse(chain=chain)

    async def GetChain(self, request: pb.GetChainRequest, context: Context) -> pb.GetChainResponse:
        chain = await self._library.get(current_principal(), request.name, request.revision)
        return pb.GetChainResponse(chain=chain)

    async def ListChains(
        self, request: pb.ListChainsRequest, context: Context
    ) -> pb.ListChainsResponse:
        page = await self._library.latest(current_principal(), Paging.of(request))
        return pb.ListChainsResponse(chains=page.items, next_page_token=page.next_token)

    async def DeleteChain(
        self, request: pb.DeleteChainRequest, context: Context
    ) -> pb.DeleteChainResponse:
        key = RequestKey.of(request.request_id, request)
        await self._library.delete(current_principal(), request.name, key)
        return pb.DeleteChainResponse()

    async def ValidateChain(
        self, request: pb.ValidateChainRequest, context: Context
    ) -> pb.ValidateChainResponse:
        return await self._library.validate(request.text)
