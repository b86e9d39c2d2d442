"""Runs stored pages, and lists what their filters can take."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from tallytree.errors import InvalidArgument, TallytreeError
from tallytree.values import Cell
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.guard import instants
from tallytree_sqlgen.pages.filters import options
from tallytree_sqlgen.pages.filters.values import invalid_value
from tallytree_sqlgen.pages.layout import filter_types
from tallytree_sqlgen.pages.model import Page
from tallytree_sqlgen.pages.requery import (
    Requery,
    Values,
    Wanted,
    as_source_changed,
    cannot_filter,
    prepare_page,
    require_filter,
)
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.queries import prepare
from tallytree_sqlgen.sources.registry import Sources

T = TypeVar("T")

# Leaves the runner free for other people while a page of slow queries runs.
_QUERIES_AT_ONCE = 6
_LONGEST_SEARCH = 200


@dataclass(frozen=True)
class PageQuery:
    wanted: Sequence[Wanted]
    values: Values
    now: datetime
    max_rows: int


@dataclass(frozen=True)
class Answered:
    # Only with the first.
    page_title: str
    requery: Requery
    rows: Rows


@dataclass(frozen=True)
class LivePages:
    sources: Sources
    runner: Runner
    planner: Planner

    async def query(
        self, principal: Principal, page: Page, asked: PageQuery
    ) -> AsyncGenerator[Answered, None]:
        """The queries run together, and are given in order. Closing this stops the rest."""
        source, catalog = await self.sources.open(principal, page.source_id)
        title, prepared = await asyncio.to_thread(
            prepare_page, page, asked.wanted, asked.values, catalog, asked.now
        )
        async with _started(self._rewrite(one, catalog, asked.now) for one in prepared) as tasks:
            prepared = [await task for task in tasks]
        turns = asyncio.Semaphore(_QUERIES_AT_ONCE)

        async def run(one: Requery) -> Answered:
            async with turns:
                rows = await self.runner.run(source, one.query, asked.max_rows)
            return Answered(title if one is prepared[0] else "", one, rows)

        async with _started(map(run, prepared)) as runs:
            for running in runs:
                yield await running

    async def options(
        self,
        principal: Principal,
        page: Page,
        filter_id: str,
        text: str,
        paging: Paging,
        now: datetime,
    ) -> Paged[Cell]:
        filter_type = require_filter(filter_id, filter_types(page.page_json))
        if filter_type != "select":
            raise InvalidArgument(
                "NOT_A_SELECT_FILTER", f"{filter_id!r} is a {filter_type}, so it has no options."
            )
        if len(text) > _LONGEST_SEARCH:
            raise invalid_value(f"Search for up to {_LONGEST_SEARCH} characters.")
        needed = options.rows_needed(paging)
        artifact = next(a for a in page.artifacts if filter_id in a.filter_targets)
        target = artifact.filter_targets[filter_id]
        source, catalog = await self.sources.open(principal, page.source_id)
        with as_source_changed(artifact):
            with_null = not text and options.may_be_missing(target, catalog)
            plan = options.options_plan(target, text)
            query = await asyncio.to_thread(prepare, plan, catalog, now)
        rows = await self.runner.run(source, query, needed)
        return options.page_of_options(rows, paging, with_null=with_null)

    async def _rewrite(self, one: Requery, catalog: Catalog, now: datetime) -> Requery:
        if not one.conditions:
            return one
        artifact, sentences = one.artifact, [sentence for sentence, _ in one.conditions]
        try:
            sql = await self.planner.rewrite_sql(
                catalog, now, artifact.request_text, one.query.shown_sql, sentences
            )
            query = await asyncio.to_thread(prepare, sql, catalog, now)
        except TallytreeError as failure:
            raise cannot_filter(artifact, failure.message) from None
        written = query.shown_sql.replace("''", "'").replace("\\\\", "\\")
        if not all(text in written for _, needed in one.conditions for text in needed):
            raise cannot_filter(artifact, "The model left the value out of its SQL. Try again.")
        reading = instants.NOTE if instants.NOTE in query.notes else ""
        return replace(one, query=query, mode="generate_json", reading=reading)


@asynccontextmanager
async def _started(work: Iterable[Awaitable[T]]) -> AsyncIterator[Sequence[asyncio.Future[T]]]:
    tasks = list(map(asyncio.ensure_future, work))
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
