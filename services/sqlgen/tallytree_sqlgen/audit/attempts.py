"""The way from a call to a user's data, which leaves an audit entry however it ends."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from tallytree.errors import TallytreeError
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import is_id, new_id
from tallytree_runtime.logs import current_request_id
from tallytree_sqlgen.audit.log import AuditLog
from tallytree_sqlgen.audit.model import Entry, Outcome, Route
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.execution.batch import Batch
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.queries import Query
from tallytree_sqlgen.sources.discretion import withholding_location
from tallytree_sqlgen.sources.model import Located, Source
from tallytree_sqlgen.sources.registry import Sources

# Twice what written SQL may have, since it grows when it is written out.
_LONGEST_TEXT = 100_000


@dataclass(frozen=True)
class Attempts:
    sources: Sources
    runner: Runner
    log: AuditLog

    @contextmanager
    def start(self, principal: Principal, route: Route, page_id: str = "") -> Iterator["Attempt"]:
        """An error before any query has started is recorded as a refusal."""
        self.log.require_room()
        attempt = Attempt(self, principal, route, page_id if is_id(page_id) else "")
        try:
            yield attempt
        except TallytreeError as error:
            attempt.note_refusal(error)
            raise


class Attempt:
    def __init__(self, parts: Attempts, principal: Principal, route: Route, page_id: str) -> None:
        self.principal = principal
        # What the call asks for, by artifact id where it has one.
        self.asked: dict[str, Component] = {}
        self._parts = parts
        self._route = route
        self._page_id = page_id
        self._source: Source | None = None
        self._began = time.perf_counter()
        self._has_run = False

    async def open(self, named: str | Located) -> tuple[Source, Catalog]:
        sources = self._parts.sources
        located = await sources.locate(self.principal, named) if isinstance(named, str) else named
        self._source = located.source
        self._source, catalog = await sources.open(self.principal, located)
        return self._source, catalog

    @contextmanager
    def running(self, queries: Sequence[Query], max_rows: int) -> Iterator[Batch]:
        assert self._source, "a source is opened first"
        with (
            withholding_location(self.principal, self._source),
            self._parts.runner.running(self._source, queries, max_rows, self._note_end) as batch,
        ):
            self._has_run = True
            yield batch

    async def run(self, query: Query, max_rows: int) -> Rows:
        with self.running([query], max_rows) as batch:
            return await batch.rows(0)

    def note_refusal(self, error: TallytreeError) -> None:
        if self._has_run:
            return
        culprit = self.asked.get(error.facts.get("artifact_id", ""))
        queries = (component.query for component in ([culprit] if culprit else self.asked.values()))
        text = "\n\n".join(
            query if isinstance(query, str) else query.model_dump_json() for query in queries
        )
        self._record(time.perf_counter() - self._began, text, "refused", error.reason, 0, False)

    def _note_end(self, query: Query, result: Rows | BaseException, seconds: float) -> None:
        outcome: Outcome = "failed"
        reason, count = "", 0
        if isinstance(result, Rows):
            outcome, count = "succeeded", len(result.rows)
        elif isinstance(result, asyncio.CancelledError):
            outcome = "cancelled"
        else:
            reason = result.reason if isinstance(result, TallytreeError) else "INTERNAL"
        self._record(seconds, query.shown_sql, outcome, reason, count, bool(query.restriction))

    def _record(
        self, seconds: float, text: str, outcome: Outcome, reason: str, count: int, restricted: bool
    ) -> None:
        micros, source = round(seconds * 1e6), self._source
        entry = Entry(
            tenant=self.principal.tenant,
            subject=self.principal.subject,
            started_at=now_micros() - micros,
            entry_id=new_id(),
            source_id=source.source_id if source else "",
            source_name=source.name if source else "",
            route=self._route,
            page_id=self._page_id,
            query_text=text[:_LONGEST_TEXT].encode(errors="replace").decode(),
            restricted=restricted,
            outcome=outcome,
            reason=reason,
            row_count=count,
            duration_micros=micros,
            request_id=current_request_id(),
        )
        self._parts.log.record(entry)
