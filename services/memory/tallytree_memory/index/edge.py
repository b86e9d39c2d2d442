"""The vector index on disk, in Qdrant Edge: a point for each passage, and none of its text."""

import asyncio
import errno
import json
import os
import shutil
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self, TypeVar

import qdrant_edge as qdrant
import structlog
from filelock import FileLock

from tallytree_memory.embedding.vectors import Vectors
from tallytree_memory.index.interface import Entry, IndexLost, ModelStamp
from tallytree_memory.index.passages import best_passages, point_id
from tallytree_memory.memories import Kind
from tallytree_runtime.identity import Principal

T = TypeVar("T")

_FORMAT = 1
_SCROLL_POINTS = 2000
# Edge maps sparse files. Touching a page that the disk has no room for kills the whole process.
_LEAST_FREE_BYTES = 32 * 2**20

log = structlog.get_logger()


class EdgeIndex:
    """A `VectorIndex` for one process at a time.

    The manifest names the model, and is blank from the start of a write until it is flushed. A
    shard that no manifest vouches for is thrown away, so Edge needs no write-ahead log.
    """

    def __init__(self, folder: Path, model: ModelStamp) -> None:
        self._folder = folder
        self._manifest = folder / "manifest.json"
        self._model = model
        # Outside the folder, so that deleting the index does not let a second opener in.
        self._lock = FileLock(f"{folder}.lock", blocking=False, thread_local=False)
        self._shard: qdrant.EdgeShard | None = None
        self._thread = ThreadPoolExecutor(1, "memory-index")

    @classmethod
    async def open(cls, folder: Path, model: ModelStamp) -> Self | None:
        """None if another process has it open, or the folder cannot be used."""
        index = cls(folder, model)
        try:
            await asyncio.wrap_future(index._thread.submit(index._open))
        except BaseException as failure:
            await index.close()
            if not isinstance(failure, Exception):
                raise
            log.info("the memory index on disk is not available", why=str(failure))
            return None
        return index

    async def entry_ids(self, owner: Principal) -> set[str]:
        def scroll(shard: qdrant.EdgeShard) -> set[str]:
            found: set[str] = set()
            offset = None
            while True:
                request = qdrant.ScrollRequest(offset, _SCROLL_POINTS, _filter(owner), ["entry"])
                points, offset = shard.scroll(request)
                found.update(map(_entry_id, points))
                if offset is None:
                    return found

        return await self._run(scroll)

    async def put(self, owner: Principal, entries: Sequence[Entry]) -> None:
        points = [
            qdrant.Point(
                point_id(owner, entry, number),
                passage.tolist(),
                owner.key | {"entry": entry.entry_id, "kind": entry.kind.value},
            )
            for entry in entries
            for number, passage in enumerate(entry.passages)
        ]
        await self._write(qdrant.UpdateOperation.upsert_points(points))

    async def remove(self, owner: Principal, entry_ids: Collection[str]) -> None:
        if entry_ids:
            chosen = _filter(owner, entry_ids=entry_ids)
            await self._write(qdrant.UpdateOperation.delete_points_by_filter(chosen))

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
        await asyncio.wrap_future(self._thread.submit(self._close))

    async def _search(self, query: Vectors, chosen: qdrant.Filter, limit: int) -> dict[str, float]:
        async def hits(passage: list[float], wanted: int) -> list[tuple[str, float]]:
            nearest = qdrant.Query.Nearest(passage)
            request = qdrant.QueryRequest(
                wanted, query=nearest, filter=chosen, with_payload=["entry"]
            )
            return [
                (_entry_id(p), p.score) for p in await self._run(lambda shard: shard.query(request))
            ]

        return await best_passages(query, limit, hits)

    async def _write(self, operation: qdrant.UpdateOperation) -> None:
        def write(shard: qdrant.EdgeShard) -> None:
            self._write_manifest("")
            shard.update(operation)
            self._vouch_for(shard)

        await self._run(write)

    async def _run(self, work: Callable[[qdrant.EdgeShard], T]) -> T:
        def guarded() -> T:
            if self._shard is None:
                raise IndexLost(self)
            try:
                self._require_room()
                return work(self._shard)
            except BaseException as failure:  # A panic in Edge is not an Exception.
                log.warning("the memory index failed, and will be rebuilt", why=str(failure))
                with suppress(OSError):
                    self._manifest.unlink()
                self._close()
                raise IndexLost(self) from failure

        return await asyncio.wrap_future(self._thread.submit(guarded))

    def _open(self) -> None:
        self._lock.acquire()
        self._require_room()
        self._shard = self._load() or self._create()

    def _require_room(self) -> None:
        place = self._folder if self._folder.exists() else self._folder.parent
        if shutil.disk_usage(place).free < _LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, "its disk is nearly full")

    def _load(self) -> qdrant.EdgeShard | None:
        # Whatever is wrong with the files, even if Edge panics at them, the cure is the same.
        with suppress(BaseException):
            manifest = json.loads(self._manifest.read_text())
            if manifest["format"] == _FORMAT and self._model.matches(
                ModelStamp(**manifest["model"])
            ):
                return qdrant.EdgeShard.load(str(self._folder / "shard"), self._config())
        return None

    def _create(self) -> qdrant.EdgeShard:
        log.info("starting a new memory index", model=self._model.name)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._write_manifest("")
        path = self._folder / "shard"
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        shard = qdrant.EdgeShard.create(str(path), self._config())
        for field in ("tenant", "subject", "kind", "entry"):
            keyword = qdrant.PayloadSchemaType.Keyword
            shard.update(qdrant.UpdateOperation.create_field_index(field, keyword))
        self._vouch_for(shard)
        return shard

    def _config(self) -> qdrant.EdgeConfig:
        vectors = qdrant.EdgeVectorParams(len(self._model.probe), qdrant.Distance.Cosine)
        return qdrant.EdgeConfig(vectors, wal_enabled=False)

    def _vouch_for(self, shard: qdrant.EdgeShard) -> None:
        shard.flush()
        self._write_manifest(json.dumps({"format": _FORMAT, "model": asdict(self._model)}))

    def _write_manifest(self, text: str) -> None:
        with self._manifest.open("w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())

    def _close(self) -> None:
        shard, self._shard = self._shard, None
        if shard is not None:
            with suppress(BaseException):  # Every write was flushed when it was made.
                shard.close()
        self._lock.release()


def _filter(
    owner: Principal, kinds: Collection[Kind] = (), entry_ids: Collection[str] | None = None
) -> qdrant.Filter:
    """The only way that a filter is made: to Edge, an empty one means everyone."""
    must: list[Any] = [
        qdrant.FieldCondition(field, qdrant.MatchValue(value)) for field, value in owner.key.items()
    ]
    if kinds:
        must.append(qdrant.FieldCondition("kind", qdrant.MatchAny(list(map(str, kinds)))))
    if entry_ids is not None:
        must.append(qdrant.FieldCondition("entry", qdrant.MatchAny(list(entry_ids))))
    return qdrant.Filter(must=must)


def _entry_id(point: qdrant.Record | qdrant.ScoredPoint) -> str:
    return str((point.payload or {})["entry"])
