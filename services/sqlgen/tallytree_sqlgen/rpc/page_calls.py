"""The RPCs that run components and keep pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import datetime

from tallytree.common.v1.common_pb2 import Clock
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import to_value
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.identity import current_caller, current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.audit.attempts import Attempts
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.pages.library import PageOrder, Pages
from tallytree_sqlgen.pages.live import LivePages, PageQuery
from tallytree_sqlgen.pages.model import Sharing
from tallytree_sqlgen.pages.requery import Wanted
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.queries import at_hand, prepare
from tallytree_sqlgen.questions import check_length
from tallytree_sqlgen.rpc.pages import answered_parts, page_to_proto, values_from_proto
from tallytree_sqlgen.rpc.proposals import (
    component_from_proto,
    proposal_from_proto,
)
from tallytree_sqlgen.rpc.results import result_parts


class PageCalls:
    _settings: Settings
    _attempts: Attempts
    _planner: Planner
    _pages: Pages

    @property
    def _live(self) -> LivePages:
        return LivePages(self._pages, self._planner)

    def _now(self, clock: Clock | None = None) -> datetime:
        return resolve_clock(clock or Clock(), self._settings.time_zone)

    async def Preview(
        self, request: pb.PreviewRequest, context: Context
    ) -> AsyncIterator[pb.PreviewResponse]:
        component, now = component_from_proto(request.component), self._now(request.clock)
        with self._attempts.start(current_principal(), "preview") as attempt:
            attempt.asked = {"": component}
            _, catalog = await attempt.open(request.source)
            asked = component.query, catalog, now
            query = at_hand(*asked) or await asyncio.to_thread(prepare, *asked)
            if request.validate_only:
                rows = Rows((), (), truncated=False)
            else:
                rows = await attempt.run(query, request.max_rows)
        async for part in result_parts(component, query, rows):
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
        page = await self._pages.get(current_principal(), request.page_id, self._now())
        return pb.GetPageResponse(page=page_to_proto(page))

    async def ListPages(
        self, request: pb.ListPagesRequest, context: Context
    ) -> pb.ListPagesResponse:
        found = await self._pages.list(
            current_principal(), Paging.of(request), request.include_shared
        )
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
            now=self._now(request.clock),
            max_rows=request.max_rows,
        )
        principal = current_principal()
        if request.as_owner and current_caller().credential == "none":
            principal = await self._pages.owner_of(principal, request.page_id)
        with self._attempts.start(principal, "page", request.page_id) as attempt:
            async with aclosing(self._live.query(attempt, request.page_id, asked)) as answers:
                async for answered in answers:
                    async for response in answered_parts(answered):
                        yield response

    async def ListFilterOptions(
        self, request: pb.ListFilterOptionsRequest, context: Context
    ) -> pb.ListFilterOptionsResponse:
        page_id, paging = request.page_id, Paging.of(request)
        with self._attempts.start(current_principal(), "filter_options", page_id) as attempt:
            found = await self._live.options(
                attempt, page_id, request.filter_id, request.query, paging, self._now()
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

    async def SharePage(
        self, request: pb.SharePageRequest, context: Context
    ) -> pb.SharePageResponse:
        sharing = Sharing(request.sharing.everyone, tuple(request.sharing.users))
        key = RequestKey.of(request.request_id, request)
        page = await self._pages.share(current_principal(), request.page_id, sharing, key)
        return pb.SharePageResponse(page=page_to_proto(page))
