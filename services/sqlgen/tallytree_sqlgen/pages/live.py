"""Runs stored pages, and lists what their filters can take."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from tallytree.errors import InvalidArgument, TallytreeError
from tallytree.values import Cell
from tallytree_runtime.pacing import compute
from tallytree_runtime.paging import Paged, Paging
from tallytree_sqlgen.audit.attempts import Attempt
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.guard import instants
from tallytree_sqlgen.pages.captions import with_notes
from tallytree_sqlgen.pages.filters import options
from tallytree_sqlgen.pages.filters.values import Selection, invalid_value
from tallytree_sqlgen.pages.layout import filter_types, language_of
from tallytree_sqlgen.pages.library import Pages
from tallytree_sqlgen.pages.model import Page, Requery
from tallytree_sqlgen.pages.requery import (
    NoPattern,
    Values,
    Wanted,
    as_source_changed,
    cannot_filter,
    prepare_page,
    require_filter,
)
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.queries import SHORT_SQL, prepare

T = TypeVar("T")

_LONGEST_SEARCH = 200
_FEW_VALUES = 20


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
    pages: Pages
    planner: Planner

    async def query(
        self, attempt: Attempt, page_id: str, asked: PageQuery
    ) -> AsyncGenerator[Answered, None]:
        """The queries run together, and are given in order. Closing this stops the rest."""
        page, catalog = await self._open(attempt, page_id, asked.now)
        attempt.asked = {artifact.artifact_id: artifact.component for artifact in page.artifacts}
        title, prepared = await _prepare(page, asked, catalog)
        if any(one.conditions for one in prepared):
            language = language_of(page.page_json)
            rewrites = (self._rewrite(one, catalog, asked.now, language) for one in prepared)
            async with _started(rewrites) as tasks:
                prepared = [await task for task in tasks]
        with attempt.running([one.query for one in prepared], asked.max_rows) as batch:
            for position, one in enumerate(prepared):
                yield Answered("" if position else title, one, await batch.rows(position))

    async def options(
        self,
        attempt: Attempt,
        page_id: str,
        filter_id: str,
        text: str,
        paging: Paging,
        now: datetime,
    ) -> Paged[Cell]:
        page, catalog = await self._open(attempt, page_id, now)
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
        with as_source_changed(artifact):
            with_null = not text and options.may_be_missing(target, catalog)
            plan = options.options_plan(target, text)
            query = await asyncio.to_thread(prepare, plan, catalog, now)
        rows = await attempt.run(query, needed)
        return options.page_of_options(rows, paging, with_null=with_null)

    async def _open(self, attempt: Attempt, page_id: str, now: datetime) -> tuple[Page, Catalog]:
        stored, source = await self.pages.with_source(attempt.principal, page_id)
        _, catalog = await attempt.open(source)
        return await self.pages.as_seen(attempt.principal, stored, catalog, now), catalog

    async def _rewrite(
        self, one: Requery, catalog: Catalog, now: datetime, language: str
    ) -> Requery:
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
        kept = (note for note in query.notes if note in (instants.NOTE, query.restriction))
        reading = with_notes("", kept, language)
        return replace(one, query=query, mode="generate_json", reading=reading)


async def _prepare(page: Page, asked: PageQuery, catalog: Catalog) -> tuple[str, list[Requery]]:
    work = partial(prepare_page, page, asked.wanted, asked.values, catalog, asked.now)
    with suppress(NoPattern):
        return work(only_by_pattern=True)
    return await compute(work, is_brief=_is_brief(page, asked, catalog))


def _is_brief(page: Page, asked: PageQuery, catalog: Catalog) -> bool:
    """Whether it is a few short plans that stay short. Written SQL takes far longer to read."""
    targets = (target for each in page.artifacts for target in each.filter_targets.values())
    try:
        # A filter on instants may write out every change of the user's clocks.
        if any(t.column_in(catalog).holds_instants for t in targets):
            return False
    except InvalidArgument:
        return False
    chosen = (v.cells for v in asked.values.values() if isinstance(v, Selection))
    return (
        not asked.wanted
        and sum(map(len, chosen)) <= _FEW_VALUES
        and sum(len(artifact.shown_sql) for artifact in page.artifacts) <= SHORT_SQL
        and not any(isinstance(artifact.component.query, str) for artifact in page.artifacts)
    )


@asynccontextmanager
async def _started(work: Iterable[Awaitable[T]]) -> AsyncIterator[Sequence[asyncio.Future[T]]]:
    tasks = list(map(asyncio.ensure_future, work))
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
