"""MemoryService: translates between protobuf and the `Keeper`."""

from tallytree.errors import InvalidArgument
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree.memory.v1 import memory_pb2_grpc as pb_grpc
from tallytree_memory.keeper import Keeper
from tallytree_memory.memories import Draft, Kind, Memory
from tallytree_runtime.clock import to_timestamp
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.storage.receipts import RequestKey

_KIND_TO_PROTO = {Kind.FACT: pb.MEMORY_KIND_FACT, Kind.TURN: pb.MEMORY_KIND_TURN}
_KIND_FROM_PROTO = {number: kind for kind, number in _KIND_TO_PROTO.items()}


class MemoryServicer(pb_grpc.MemoryServiceServicer):
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper

    async def AddMemories(
        self, request: pb.AddMemoriesRequest, context: Context
    ) -> pb.AddMemoriesResponse:
        drafts = list(map(_to_draft, request.memories))
        key = RequestKey.of(request.request_id, request)
        stored = await self._keeper.add(current_principal(), drafts, key)
        return pb.AddMemoriesResponse(memories=map(_to_proto, stored))

    async def Remember(self, request: pb.RememberRequest, context: Context) -> pb.RememberResponse:
        key = RequestKey.of(request.request_id, request)
        facts = await self._keeper.facts_in(
            request.text, request.source_graph_id, request.source_node_id
        )
        if request.validate_only:
            return pb.RememberResponse(memories=map(_to_proto, facts))
        stored = await self._keeper.keep(current_principal(), facts, key)
        return pb.RememberResponse(memories=map(_to_proto, stored))

    async def SearchMemories(
        self, request: pb.SearchMemoriesRequest, context: Context
    ) -> pb.SearchMemoriesResponse:
        matches = await self._keeper.search(
            current_principal(), request.query, _to_kind(request.kind), request.top_k
        )
        return pb.SearchMemoriesResponse(
            matches=(pb.ScoredMemory(memory=_to_proto(m.memory), score=m.score) for m in matches)
        )

    async def GetMemory(
        self, request: pb.GetMemoryRequest, context: Context
    ) -> pb.GetMemoryResponse:
        memory = await self._keeper.get(current_principal(), request.memory_id)
        return pb.GetMemoryResponse(memory=_to_proto(memory))

    async def ListMemories(
        self, request: pb.ListMemoriesRequest, context: Context
    ) -> pb.ListMemoriesResponse:
        kind, paging = _to_kind(request.kind), Paging.of(request)
        page = await self._keeper.page(current_principal(), kind, paging)
        return pb.ListMemoriesResponse(
            memories=map(_to_proto, page.items), next_page_token=page.next_token
        )

    async def ForgetMemories(
        self, request: pb.ForgetMemoriesRequest, context: Context
    ) -> pb.ForgetMemoriesResponse:
        key = RequestKey.of(request.request_id, request)
        count = await self._keeper.forget(
            current_principal(), list(request.memory_ids), request.all, key
        )
        return pb.ForgetMemoriesResponse(forgotten_count=count)

    async def Embed(self, request: pb.EmbedRequest, context: Context) -> pb.EmbedResponse:
        vectors = await self._keeper.embed(list(request.texts))
        return pb.EmbedResponse(
            vectors=(pb.Vector(values=vector) for vector in vectors), model=self._keeper.model_name
        )


def _to_kind(kind: pb.MemoryKind.ValueType) -> Kind | None:
    if kind != pb.MEMORY_KIND_UNSPECIFIED and kind not in _KIND_FROM_PROTO:
        raise InvalidArgument(
            "INVALID_KIND", f"{kind} is not a kind of memory that this server knows."
        )
    return _KIND_FROM_PROTO.get(kind)


def _to_draft(memory: pb.Memory) -> Draft:
    return Draft(
        text=memory.text,
        kind=_to_kind(memory.kind) or Kind.FACT,
        memory_id=memory.memory_id,
        metadata_json=memory.metadata_json,
        said_at=memory.time,
        source_graph_id=memory.source_graph_id,
        source_node_id=memory.source_node_id,
    )


def _to_proto(memory: Memory | Draft) -> pb.Memory:
    return pb.Memory(
        memory_id=memory.memory_id,
        text=memory.text,
        kind=_KIND_TO_PROTO[memory.kind],
        metadata_json=memory.metadata_json or "{}",
        time=memory.said_at,
        source_graph_id=memory.source_graph_id,
        source_node_id=memory.source_node_id,
        create_time=to_timestamp(memory.created_at) if isinstance(memory, Memory) else None,
    )
