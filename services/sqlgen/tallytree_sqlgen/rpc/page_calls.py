"""The RPCs that run components and keep pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from tallytree.common.v1.common_pb2 import Clock
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import to_value
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.pages.library import PageOrder, Pages
from tallytree_sqlgen.pages.live import LivePages, PageQuery
from tallytree_sqlgen.pages.requery import Wanted
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.queries import prepare
from tallytree_sqlgen.questions import check_length
from tallytree_sqlgen.rpc.pages import answered_to_proto, page_to_proto, values_from_proto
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
    _planner: Planner
    _pages: Pages

    @property
    def _live(self) -> LivePages:
        return LivePages(self._sources, self._runner, self._planner)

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
        asked = PageQuery(
            wanted=[
                Wanted(q.artifact_id, values_from_proto(q.local_values)) for q in request.queries
            ],
            values=values_from_proto(request.values),
            now=resolve_clock(request.clock, self._settings.time_zone),
            max_rows=request.max_rows,
        )
        page = await self._pages.get(current_principal(), request.page_id)
        async with aclosing(self._live.query(current_principal(), page, asked)) as answers:
            async for answered in answers:
                artifact, sql = answered.requery.artifact, answered.requery.query.shown_sql
                parts = result_parts(artifact.component, sql, answered.rows, artifact.artifact_id)
                response = answered_to_proto(answered)
                async for part in parts:
                    response.result.CopyFrom(part)
                    yield response
                    response = pb.QueryPageResponse(
                        sql_mode=response.sql_mode,
                        unapplied_filter_ids=response.unapplied_filter_ids,
                    )

    async def ListFilterOptions(
        self, request: pb.ListFilterOptionsRequest, context: Context
    ) -> pb.ListFilterOptionsResponse:
        page = await self._pages.get(current_principal(), request.page_id)
        now = resolve_clock(Clock(), self._settings.time_zone)
        found = await self._live.options(
            current_principal(), page, request.filter_id, request.query, Paging.of(request), now
        )
        return pb.ListFilterOptionsResponse(
            values=map(to_value, found.items), next_page_token=found.next_token
        )

    async def DeletePage(
        self, request: pb.DeletePageRequest, context: Context
    ) -> pb.DeletePageResponse:
        key = RequestKey.of(request.request_id, request)
        await self._pages.delete(current_principal(), request.page_id, key)
        return pb.DeletePageResponse()
