"""Runs prepared queries within the server's limits."""

import asyncio
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tallytree.errors import InvalidArgument
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.execution.batch import Batch, Ended
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.queries import Query
from tallytree_sqlgen.sources.model import Source

DEFAULT_ROWS = 1000
QUERIES_AT_ONCE = 16


class Runner:
    def __init__(self, settings: Settings) -> None:
        self._seconds = settings.query_timeout_seconds
        self._row_limit = settings.row_limit
        # Threads of its own, so that slow queries never hold up the rest of the process.
        self._threads = ThreadPoolExecutor(QUERIES_AT_ONCE, "query")
        self._running: set[Batch] = set()

    @contextmanager
    def running(
        self, source: Source, queries: Sequence[Query], max_rows: int, ended: Ended
    ) -> Iterator[Batch]:
        """Leaving this stops those that have not ended."""
        if max_rows < 0:
            raise InvalidArgument("INVALID_MAX_ROWS", "max_rows can't be negative.")
        most_rows = min(max_rows or DEFAULT_ROWS, self._row_limit)
        batch = Batch(source, queries, most_rows, self._seconds, ended)
        self._running.add(batch)
        try:
            batch.start(self._threads)
            yield batch
        finally:
            self._running.discard(batch)
            batch.stop()

    async def run(self, source: Source, query: Query, max_rows: int) -> Rows:
        """For the service's own queries, which are not audited."""
        with self.running(source, [query], max_rows, ended=lambda *_: None) as batch:
            return await batch.rows(0)

    async def close(self) -> None:
        for batch in self._running:
            batch.stop()
        await asyncio.to_thread(self._threads.shutdown)
