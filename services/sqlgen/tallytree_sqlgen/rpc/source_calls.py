"""The RPCs about sources and their catalogs."""

import asyncio

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.catalog.listing import list_tables
from tallytree_sqlgen.rpc.catalogs import catalog_to_proto, source_to_proto
from tallytree_sqlgen.sources.registry import Sources


class SourceCalls:
    _sources: Sources

    async def AddSource(
        self, request: pb.AddSourceRequest, context: Context
    ) -> pb.AddSourceResponse:
        key = RequestKey.of(request.request_id, request)
        source = await self._sources.add(current_principal(), request.location, request.name, key)
        return pb.AddSourceResponse(source=source_to_proto(source))

    async def GetSource(
        self, request: pb.GetSourceRequest, context: Context
    ) -> pb.GetSourceResponse:
        source = await self._sources.get(current_principal(), request.source)
        return pb.GetSourceResponse(source=source_to_proto(source))

    async def ListSources(
        self, request: pb.ListSourcesRequest, context: Context
    ) -> pb.ListSourcesResponse:
        found = await self._sources.list(current_principal(), Paging.of(request))
        return pb.ListSourcesResponse(
            sources=map(source_to_proto, found.items), next_page_token=found.next_token
        )

    async def GetCatalog(
        self, request: pb.GetCatalogRequest, context: Context
    ) -> pb.GetCatalogResponse:
        _, catalog = await self._sources.open(current_principal(), request.source)
        tables = await asyncio.to_thread(list_tables, catalog, request.query, Paging.of(request))
        return catalog_to_proto(catalog, tables)
