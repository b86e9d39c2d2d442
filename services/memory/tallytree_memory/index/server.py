"""The vector index in a Qdrant server, through qdrant-client. It holds none of a user's text."""

import asyncio
from collections.abc import Awaitable, Collection, Sequence
from dataclasses import asdict
from typing import Self, TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname
from uuid import UUID

import structlog
from qdrant_client import AsyncQdrantClient, models

from tallytree.errors import FailedPrecondition, Unavailable
from tallytree_memory.embedding.vectors import Vectors
from tallytree_memory.index.interface import Entry, IndexLost, ModelStamp
from tallytree_memory.index.passages import best_passages, point_id
from tallytree_memory.memories import Kind
from tallytree_runtime.identity import Principal
from tallytree_runtime.settings import Settings

T = TypeVar("T")

# A point of no owner, which marks the collection as ours and names the model that filled it.
_STAMP = str(UUID(int=1))
_SCROLL_POINTS = 2000

log = structlog.get_logger()


class ServerIndex:
    """A `VectorIndex`. A file: URL selects qdrant-client's local mode, which is slow."""

    def __init__(self, client: AsyncQdrantClient, collection: str) -> None:
        self._client = client
        self._collection = collection

    @classmethod
    async def open(cls, settings: Settings, model: ModelStamp) -> Self:
        client = None
        try:
            client = await asyncio.to_thread(_connect, settings)
            index = cls(client, settings.qdrant_collection)
            await index._prepare(model, has_payload_indexes=not _is_local(settings))
        except Exception as failure:
            if client:
                await client.close()
            if isinstance(failure, FailedPrecondition):
                raise
            raise Unavailable(
                "MEMORY_INDEX_UNAVAILABLE",
                f"Can't use the Qdrant server ({type(failure).__name__}). The memories are safe. "
                "Check TALLYTREE_QDRANT_URL and TALLYTREE_QDRANT_API_KEY; a file: URL takes one "
                "process at a time.",
            ) from None
        return index

    async def entry_ids(self, owner: Principal) -> set[str]:
        found: set[str] = set()
        offset = None
        while True:
            points, offset = await self._call(
                self._client.scroll(
                    self._collection,
                    _filter(owner),
                    _SCROLL_POINTS,
                    offset=offset,
                    with_payload=["entry"],
                )
            )
            found.update(str((point.payload or {})["entry"]) for point in points)
            if offset is None:
                return found

    async def put(self, owner: Principal, entries: Sequence[Entry]) -> None:
        points = [
            models.PointStruct(
                id=str(UUID(point_id(owner, entry, number))),
                vector=passage.tolist(),
                payload=owner.key | {"entry": entry.entry_id, "kind": entry.kind.value},
            )
            for entry in entries
            for number, passage in enumerate(entry.passages)
        ]
        await self._call(self._client.upsert(self._collection, points, wait=True))

    async def remove(self, owner: Principal, entry_ids: Collection[str]) -> None:
        if entry_ids:
            chosen = models.FilterSelector(filter=_filter(owner, entry_ids=entry_ids))
            await self._call(self._client.delete(self._collection, chosen, wait=True))

    async def nearest(
        self, owner: Principal, query: Vectors, kinds: Collection[Kind], limit: int
    ) -> dict[str, float]:
        return await self._search(query, _filter(owner, kinds), limit)

    async def cosines(
        self, owner: Principal, query: Vectors, entry_ids: Collection[str]
    ) -> dict[str, float]:
        if not entry_ids:
            return {}
        return await self._search(query, _filter(owner, entry_ids=entry_ids), len(entry_ids))

    async def close(self) -> None:
        await self._client.close()

    async def _prepare(self, model: ModelStamp, has_payload_indexes: bool) -> None:
        """Replicas may all do this at once, so none drops a collection that suits its model."""
        client, name = self._client, self._collection
        vectors = models.VectorParams(size=len(model.probe), distance=models.Distance.COSINE)
        if await client.collection_exists(name):
            # Counted first, since the stamp is the first point that a replica adds.
            count = (await client.count(name)).count
            stamps = await client.retrieve(name, [_STAMP])
            if stamps and model.matches(ModelStamp(**(stamps[0].payload or {})["model"])):
                return
            if not stamps and count:
                raise FailedPrecondition(
                    "COLLECTION_TAKEN",
                    f"The Qdrant collection {name!r} holds another program's data. "
                    "Set TALLYTREE_QDRANT_COLLECTION to a new name.",
                )
            held = (await client.get_collection(name)).config.params.vectors
            fits = isinstance(held, models.VectorParams) and held.size == vectors.size
            if stamps or not (fits and getattr(held, "distance", None) == vectors.distance):
                await client.delete_collection(name)
        log.info("starting a new memory index", model=model.name)
        try:
            await client.create_collection(name, vectors)
        except Exception:
            if not await client.collection_exists(name):
                raise
        for field in ("tenant", "subject", "kind", "entry") if has_payload_indexes else ():
            await client.create_payload_index(name, field, models.PayloadSchemaType.KEYWORD)
        stamp = models.PointStruct(id=_STAMP, vector=model.probe, payload={"model": asdict(model)})
        await client.upsert(name, [stamp], wait=True)

    async def _search(self, query: Vectors, chosen: models.Filter, limit: int) -> dict[str, float]:
        async def hits(passage: list[float], wanted: int) -> list[tuple[str, float]]:
            found = await self._call(
                self._client.query_points(
                    self._collection,
                    passage,
                    query_filter=chosen,
                    limit=wanted,
                    with_payload=["entry"],
                )
            )
            return [(str((point.payload or {})["entry"]), point.score) for point in found.points]

        return await best_passages(query, limit, hits)

    async def _call(self, call: Awaitable[T]) -> T:
        try:
            return await call
        except Exception as failure:
            log.warning(
                "the memory index failed, and will be opened again", why=type(failure).__name__
            )
            await self.close()
            raise IndexLost(self) from None


def _is_local(settings: Settings) -> bool:
    return urlsplit(settings.qdrant_url or "").scheme == "file"


def _connect(settings: Settings) -> AsyncQdrantClient:
    if _is_local(settings):
        path = url2pathname(urlsplit(settings.qdrant_url or "").path)
        return AsyncQdrantClient(path=path, force_disable_check_same_thread=True)
    key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
    return AsyncQdrantClient(
        url=settings.qdrant_url, api_key=key, timeout=30, check_compatibility=False
    )


def _filter(
    owner: Principal, kinds: Collection[Kind] = (), entry_ids: Collection[str] | None = None
) -> models.Filter:
    """The only way that a filter is made: an empty one would mean everyone."""
    must: list[models.Condition] = [
        models.FieldCondition(key=key, match=models.MatchValue(value=value))
        for key, value in owner.key.items()
    ]
    if kinds:
        must.append(
            models.FieldCondition(key="kind", match=models.MatchAny(any=list(map(str, kinds))))
        )
    if entry_ids is not None:
        must.append(models.FieldCondition(key="entry", match=models.MatchAny(any=list(entry_ids))))
    return models.Filter(must=must)
