"""Runs prepared queries within the server's limits."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from tallytree.errors import InvalidArgument
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.operations import SqlQuery
from tallytree_sqlgen.engines.engine import Run
from tallytree_sqlgen.engines.failures import failed, timed_out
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
        self._turns = asyncio.Semaphore(QUERIES_AT_ONCE)
        self._running: set[Run] = set()

    async def run(self, source: Source, query: Query, max_rows: int) -> Rows:
        """Cancelling this stops the query. Waiting for a turn does not count towards its time."""
        if max_rows < 0:
            raise InvalidArgument("INVALID_MAX_ROWS", "max_rows can't be negative.")
        with SqlQuery(source.kind) as reported:
            rows = await self._run(source, query, max_rows)
            reported.note({"db.response.returned_rows": len(rows.rows)})
            return rows

    async def _run(self, source: Source, query: Query, max_rows: int) -> Rows:
        assert source.engine, "only an opened source can be queried"
        most_rows = min(max_rows or DEFAULT_ROWS, self._row_limit)
        run = source.engine.run(query, most_rows, self._seconds)
        self._running.add(run)
        try:
            async with self._turns, asyncio.timeout(self._seconds):
                return await asyncio.wrap_future(self._threads.submit(run.fetch))
        except InvalidArgument as error:
            if query.restriction and error.reason == "QUERY_FAILED":
                raise failed(
                    "its message is withheld, as it might quote a restricted row"
                ) from None
            raise
        except TimeoutError:
            raise timed_out(self._seconds) from None
        finally:
            run.stop()
            self._running.discard(run)

    async def close(self) -> None:
        for run in self._running:
            run.stop()
        await asyncio.to_thread(self._threads.shutdown)
