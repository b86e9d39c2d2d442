"""The RPCs that run components and keep pages."""

import asyncio
from collections.abc import AsyncIterator

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.pages.library import PageOrder, Pages
from tallytree_sqlgen.pages.requery import Wanted, prepare_page
from tallytree_sqlgen.queries import prepare
from tallytree_sqlgen.questions import check_length
from tallytree_sqlgen.rpc.pages import page_to_proto, values_from_proto
from tallytree_sqlgen.rpc.proposals import (
    component_from_proto,
    proposal_from_proto,
)
from tallytree_sqlgen.rpc.results import result_parts
from tallytree_sqlgen.sources.registry import Sources


class PageCalls:
    _settings: Settings
    _sources: Sources
    _runner: Runner
    _pages: Pages

    async def Preview(
        self, request: pb.PreviewRequest, context: Context
    ) -> AsyncIterator[pb.PreviewResponse]:
        component, now = (
            component_from_proto(request.component),
            resolve_clock(request.clock, self._settings.time_zone),
        )
        source, catalog = await self._sources.open(current_principal(), request.source)
        query = await asyncio.to_thread(prepare, component.query, catalog, now)
        if request.validate_only:
            rows = Rows((), (), truncated=False)
        else:
            rows = await self._runner.run(source, query, request.max_rows)
        async for part in result_parts(component, query.shown_sql, rows):
            yield pb.PreviewResponse(result=part)

    async def BuildPage(
        self, request: pb.BuildPageRequest, context: Context
    ) -> pb.BuildPageResponse:
        check_length(request.request_text, self._settings)
        order = PageOrder(
            source=request.source,
            proposal=proposal_from_proto(request.proposal),
            request_text=request.request_text,
            now=resolve_clock(request.clock, self._settings.time_zone),
            page_id=request.page_id,
        )
        key = RequestKey.of(request.request_id, request)
        page = await self._pages.build(current_principal(), order, key)
        return pb.BuildPageResponse(page=page_to_proto(page))

    async def GetPage(self, request: pb.GetPageRequest, context: Context) -> pb.GetPageResponse:
        page = await self._pages.get(current_principal(), request.page_id)
        return pb.GetPageResponse(page=page_to_proto(page))

    async def ListPages(
        self, request: pb.ListPagesRequest, context: Context
    ) -> pb.ListPagesResponse:
        found = await self._pages.list(current_principal(), Paging.of(request))
        return pb.ListPagesResponse(
            pages=map(page_to_proto, found.items), next_page_token=found.next_token
        )

    async def QueryPage(
        self, request: pb.QueryPageRequest, context: Context
    ) -> AsyncIterator[pb.QueryPageResponse]:
        wanted = [Wanted(q.artifact_id, values_from_proto(q.local_values)) for q in request.queries]
        values, now = (
            values_from_proto(request.values),
            resolve_clock(request.clock, self._settings.time_zone),
        )
        page = await self._pages.get(current_principal(), request.page_id)
        source, catalog = await self._sources.open(current_principal(), page.source_id)
        for one in await asyncio.to_thread(prepare_page, page, wanted, values, catalog, now):
            rows = await self._runner.run(source, one.query, request.max_rows)
            mode = pb.SQL_MODE_REBUILD if one.rebuilt else pb.SQL_MODE_ORIGINAL
            artifact, sql = one.artifact, one.query.shown_sql
            async for part in result_parts(artifact.component, sql, rows, artifact.artifact_id):
                yield pb.QueryPageResponse(result=part, sql_mode=mode)
