"""Translates the RPCs of sqlgen.proto."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime

from tallytree.common.v1.common_pb2 import Clock
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2_grpc as pb_grpc
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.catalog.listing import list_tables
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.pages.library import PageOrder, Pages
from tallytree_sqlgen.pages.requery import Wanted, prepare_page
from tallytree_sqlgen.planning.outcomes import Fact
from tallytree_sqlgen.queries import prepare
from tallytree_sqlgen.questions import Question, Questions, check_length
from tallytree_sqlgen.rpc.catalogs import catalog_to_proto, source_to_proto
from tallytree_sqlgen.rpc.pages import page_to_proto, values_from_proto
from tallytree_sqlgen.rpc.proposals import (
    component_from_proto,
    decision_to_proto,
    proposal_from_proto,
)
from tallytree_sqlgen.rpc.results import result_parts
from tallytree_sqlgen.sources.registry import Sources


class SqlGenServicer(pb_grpc.SqlGenServiceServicer):
    def __init__(
        self,
        settings: Settings,
        sources: Sources,
        questions: Questions,
        runner: Runner,
        pages: Pages,
    ) -> None:
        self._settings = settings
        self._sources = sources
        self._questions = questions
        self._runner = runner
        self._pages = pages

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

    async def Plan(self, request: pb.PlanRequest, context: Context) -> pb.PlanResponse:
        question = Question(
            text=request.text,
            source=request.source,
            now=self._now(request.clock),
            previous_page_id=request.previous_page_id,
            facts=[Fact(fact.memory_id, fact.text) for fact in request.facts],
        )
        source, decision = await self._questions.plan(current_principal(), question)
        return decision_to_proto(decision, source.source_id)

    async def Preview(
        self, request: pb.PreviewRequest, context: Context
    ) -> AsyncIterator[pb.PreviewResponse]:
        component, now = component_from_proto(request.component), self._now(request.clock)
        source, catalog = await self._sources.open(current_principal(), request.source)
        query = await asyncio.to_thread(prepare, component.query, catalog, now)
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
            now=self._now(request.clock),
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
        values, now = values_from_proto(request.values), self._now(request.clock)
        page = await self._pages.get(current_principal(), request.page_id)
        source, catalog = await self._sources.open(current_principal(), page.source_id)
        for one in await asyncio.to_thread(prepare_page, page, wanted, values, catalog, now):
            rows = await self._runner.run(source, one.query, request.max_rows)
            mode = pb.SQL_MODE_REBUILD if one.rebuilt else pb.SQL_MODE_ORIGINAL
            artifact, sql = one.artifact, one.query.shown_sql
            async for part in result_parts(artifact.component, sql, rows, artifact.artifact_id):
                yield pb.QueryPageResponse(result=part, sql_mode=mode)

    def _now(self, clock: Clock) -> datetime:
        return resolve_clock(clock, self._settings.time_zone)
