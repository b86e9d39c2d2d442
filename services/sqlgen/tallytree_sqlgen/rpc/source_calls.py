"""The RPCs about sources and their catalogs."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from contextlib import aclosing
from typing import Any

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.catalog.listing import list_tables
from tallytree_sqlgen.rpc.catalogs import catalog_to_proto, options_from_proto, source_to_proto
from tallytree_sqlgen.sources.adding import Addition
from tallytree_sqlgen.sources.copies import Progress
from tallytree_sqlgen.sources.discretion import location_for
from tallytree_sqlgen.sources.model import Source
from tallytree_sqlgen.sources.registry import Sources

_PROGRESS_SECONDS = 0.1


class SourceCalls:
    _sources: Sources

    async def AddSource(
        self, request: pb.AddSourceRequest, context: Context
    ) -> pb.AddSourceResponse:
        source = await self._sources.add(current_principal(), _addition(request))
        return pb.AddSourceResponse(source=_shown(source))

    async def ImportSource(
        self, request: pb.ImportSourceRequest, context: Context
    ) -> AsyncIterator[pb.ImportSourceResponse]:
        principal, addition = current_principal(), _addition(request.source)
        updates = _updates(lambda progress: self._sources.add(principal, addition, progress))
        async with aclosing(updates):
            async for update in updates:
                yield pb.ImportSourceResponse(**update)

    async def RefreshSource(
        self, request: pb.RefreshSourceRequest, context: Context
    ) -> AsyncIterator[pb.RefreshSourceResponse]:
        principal = current_principal()
        options = (
            options_from_proto(request.file_options) if request.HasField("file_options") else None
        )
        updates = _updates(
            lambda progress: self._sources.refresh(principal, request.source, options, progress)
        )
        async with aclosing(updates):
            async for update in updates:
                yield pb.RefreshSourceResponse(**update)

    async def RemoveSource(
        self, request: pb.RemoveSourceRequest, context: Context
    ) -> pb.RemoveSourceResponse:
        key = RequestKey.of(request.request_id, request)
        await self._sources.remove(current_principal(), request.source, key)
        return pb.RemoveSourceResponse()

    async def GetSemanticLayer(
        self, request: pb.GetSemanticLayerRequest, context: Context
    ) -> pb.GetSemanticLayerResponse:
        text, is_draft = await self._sources.layer(current_principal(), request.source)
        return pb.GetSemanticLayerResponse(yaml=text, is_draft=is_draft)

    async def SetSemanticLayer(
        self, request: pb.SetSemanticLayerRequest, context: Context
    ) -> pb.SetSemanticLayerResponse:
        key = RequestKey.of(request.request_id, request)
        await self._sources.set_layer(current_principal(), request.source, request.yaml, key)
        return pb.SetSemanticLayerResponse()

    async def GetSource(
        self, request: pb.GetSourceRequest, context: Context
    ) -> pb.GetSourceResponse:
        source = await self._sources.describe(current_principal(), request.source)
        return pb.GetSourceResponse(source=_shown(source))

    async def ListSources(
        self, request: pb.ListSourcesRequest, context: Context
    ) -> pb.ListSourcesResponse:
        found = await self._sources.list(current_principal(), Paging.of(request))
        return pb.ListSourcesResponse(
            sources=map(_shown, found.items), next_page_token=found.next_token
        )

    async def GetCatalog(
        self, request: pb.GetCatalogRequest, context: Context
    ) -> pb.GetCatalogResponse:
        _, catalog = await self._sources.open(current_principal(), request.source)
        tables = await asyncio.to_thread(list_tables, catalog, request.query, Paging.of(request))
        return catalog_to_proto(catalog, tables)


def _shown(source: Source) -> pb.Source:
    shown = source_to_proto(source)
    shown.location = location_for(current_principal(), source)
    return shown


def _addition(request: pb.AddSourceRequest) -> Addition:
    options = options_from_proto(request.file_options) if request.file_options.ByteSize() else None
    key = RequestKey.of(request.request_id, request)
    return Addition(request.location, request.name, options, key)


async def _updates(
    start: Callable[[Progress], Coroutine[Any, Any, Source]],
) -> AsyncGenerator[dict[str, Any]]:
    """The fields of each response: the newest progress a few times a second, then the source."""
    newest = sent = ("", 0.0)

    def report(file: str, fraction: float) -> None:
        nonlocal newest
        newest = file, fraction

    work = asyncio.create_task(start(report))
    try:
        while not work.done() or newest != sent:
            await asyncio.wait([work], timeout=_PROGRESS_SECONDS)
            if newest != sent:
                file, fraction = sent = newest
                name = file.encode(errors="replace").decode()
                yield {"progress": pb.ImportProgress(file=name, fraction=fraction)}
        yield {"source": _shown(work.result())}
    finally:
        work.cancel()
        await asyncio.gather(work, return_exceptions=True)
