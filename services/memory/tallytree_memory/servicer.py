"""MemoryService: translates between protobuf and the `Keeper`."""

from collections.abc import AsyncIterator

from tallytree.errors import InvalidArgument
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree.memory.v1 import memory_pb2_grpc as pb_grpc
from tallytree_memory.keeper import Keeper
from tallytree_memory.learning.learner import Learner
from tallytree_memory.memories import Draft, Kind, Memory, Selection, parse_metadata
from tallytree_memory.store.unread import Message
from tallytree_runtime.clock import to_timestamp
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.storage.receipts import RequestKey

_KIND_TO_PROTO = {
    Kind.FACT: pb.MEMORY_KIND_FACT,
    Kind.TURN: pb.MEMORY_KIND_TURN,
    Kind.EXAMPLE: pb.MEMORY_KIND_EXAMPLE,
}
_KIND_FROM_PROTO = {number: kind for kind, number in _KIND_TO_PROTO.items()}


class MemoryServicer(pb_grpc.MemoryServiceServicer):
    def __init__(self, keeper: Keeper, learner: Learner) -> None:
        self._keeper = keeper
        self._learner = learner

    async def AddMemories(
        self, request: pb.AddMemoriesRequest, context: Context
    ) -> pb.AddMemoriesResponse:
        drafts = [_to_draft(memory, index) for index, memory in enumerate(request.memories)]
        if request.validate_only:
            await self._keeper.check(current_principal(), drafts)
            return pb.AddMemoriesResponse()
        key = RequestKey.of(request.request_id, request)
        stored = await self._keeper.add(current_principal(), drafts, key)
        return pb.AddMemoriesResponse(memories=map(_to_proto, stored))

    async def Remember(self, request: pb.RememberRequest, context: Context) -> pb.RememberResponse:
        key = RequestKey.of(request.request_id, request)
        owner = current_principal()
        message = Message(request.text, request.source_graph_id, request.source_node_id)
        if request.extract_only:
            found = await self._learner.statements(owner, message)
            return pb.RememberResponse(
                memories=(_to_proto(message.draft(s.written)) for s in found)
            )
        stored, superseded = await self._learner.remember(owner, message, request.builtin_only, key)
        return pb.RememberResponse(
            memories=map(_to_proto, stored), superseded=map(_to_proto, superseded)
        )

    async def UpdateMemory(
        self, request: pb.UpdateMemoryRequest, context: Context
    ) -> pb.UpdateMemoryResponse:
        changes = {
            f.name: v for f, v in request.ListFields() if f.name in ("text", "metadata_json")
        }
        key = RequestKey.of(request.request_id, request)
        memory = await self._keeper.update(current_principal(), request.memory_id, changes, key)
        return pb.UpdateMemoryResponse(memory=_to_proto(memory))

    async def GetMemoryHistory(
        self, request: pb.GetMemoryHistoryRequest, context: Context
    ) -> pb.GetMemoryHistoryResponse:
        page = await self._keeper.history(
            current_principal(), request.memory_id, Paging.of(request)
        )
        return pb.GetMemoryHistoryResponse(
            memories=map(_to_proto, page.items), next_page_token=page.next_token
        )

    async def IndexMemories(
        self, request: pb.IndexMemoriesRequest, context: Context
    ) -> AsyncIterator[pb.IndexMemoriesResponse]:
        async for done, total in self._keeper.index(current_principal()):
            yield pb.IndexMemoriesResponse(done_count=done, total_count=total)

    async def SearchMemories(
        self, request: pb.SearchMemoriesRequest, context: Context
    ) -> pb.SearchMemoriesResponse:
        found = await self._keeper.search(
            current_principal(), request.query, _to_selection(request), request.top_k
        )
        return pb.SearchMemoriesResponse(
            matches=(
                pb.ScoredMemory(memory=_to_proto(m.memory), score=m.score) for m in found.matches
            ),
            kinds_held=(_KIND_TO_PROTO[kind] for kind in found.kinds_held),
        )

    async def GetMemory(
        self, request: pb.GetMemoryRequest, context: Context
    ) -> pb.GetMemoryResponse:
        memory = await self._keeper.get(current_principal(), request.memory_id)
        return pb.GetMemoryResponse(memory=_to_proto(memory))

    async def ListMemories(
        self, request: pb.ListMemoriesRequest, context: Context
    ) -> pb.ListMemoriesResponse:
        selection = _to_selection(request, request.include_superseded)
        page = await self._keeper.page(current_principal(), selection, Paging.of(request))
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

    async def FindForgotten(
        self, request: pb.FindForgottenRequest, context: Context
    ) -> pb.FindForgottenResponse:
        found = await self._keeper.forgotten_among(
            current_principal(), list(request.source_node_ids)
        )
        return pb.FindForgottenResponse(source_node_ids=found)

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


def _to_selection(
    request: pb.SearchMemoriesRequest | pb.ListMemoriesRequest, with_superseded: bool = False
) -> Selection:
    metadata = parse_metadata(request.metadata_filter_json or "{}")
    return Selection(_to_kind(request.kind), metadata, with_superseded)


def _to_draft(memory: pb.Memory, index: int) -> Draft:
    try:
        return Draft(
            text=memory.text,
            kind=_to_kind(memory.kind) or Kind.FACT,
            memory_id=memory.memory_id,
            metadata_json=memory.metadata_json,
            said_at=memory.time,
            source_graph_id=memory.source_graph_id,
            source_node_id=memory.source_node_id,
            superseded_by=memory.superseded_by,
        )
    except InvalidArgument as invalid:
        invalid.facts["index"] = str(index)
        raise


def _to_proto(memory: Memory | Draft) -> pb.Memory:
    return pb.Memory(
        memory_id=memory.memory_id,
        text=memory.text,
        kind=_KIND_TO_PROTO[memory.kind],
        metadata_json=memory.metadata_json or "{}",
        time=memory.said_at,
        source_graph_id=memory.source_graph_id,
        source_node_id=memory.source_node_id,
        superseded_by=memory.superseded_by or "",
        create_time=to_timestamp(memory.created_at) if isinstance(memory, Memory) else None,
    )
