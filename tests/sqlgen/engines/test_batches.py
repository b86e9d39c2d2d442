"""Queries that find every thread taken."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

from tallytree.errors import Unavailable
from tallytree_sqlgen.execution.batch import Batch
from tallytree_sqlgen.queries import Query
from tests.support.errors import fails_with


async def test_a_query_that_gets_no_turn_ends_with_an_error_and_never_runs(databases):
    database = databases.create("sqlite", "CREATE TABLE t (x INTEGER)")
    source, ended, free = SimpleNamespace(engine=database.engine, kind="sqlite"), [], Event()
    batch = Batch(source, [Query("SELECT 1", {}, "")] * 3, 10, 0.05, lambda *end: ended.append(end))
    with ThreadPoolExecutor(1) as threads:
        threads.submit(free.wait)
        batch.start(threads)
        try:
            with fails_with(Unavailable, "DATA_BUSY"):
                await batch.rows(0)
        finally:
            free.set()
    await asyncio.sleep(0)
    assert [(outcome.reason, seconds) for _, outcome, seconds in ended] == [("DATA_BUSY", 0)] * 3
