"""Takes up runs that have no worker, and removes old events."""

import asyncio

import structlog

from tallytree_orchestrator.runs import event_log, leases
from tallytree_orchestrator.runs.worker import Worker
from tallytree_runtime.clock import MICROS_PER_SECOND, now_micros
from tallytree_runtime.interceptor import as_tallytree_error
from tallytree_runtime.storage.database import Database

_EVERY_SECONDS = 1
_RUNS_AT_ONCE = 200

log = structlog.get_logger()


async def sweep_for_ever(database: Database, worker: Worker, retention_seconds: float) -> None:
    while True:
        await asyncio.sleep(_EVERY_SECONDS)
        await sweep(database, worker, retention_seconds)


async def sweep(database: Database, worker: Worker, retention_seconds: float) -> None:
    try:
        for run in await database.read(leases.find_due, list(worker.runners), _RUNS_AT_ONCE):
            await worker.take_up(run)
        await _expire_events(database, worker, retention_seconds)
    except Exception as failure:
        log.warning("sweep failed", reason=as_tallytree_error(failure).reason)


async def _expire_events(database: Database, worker: Worker, retention_seconds: float) -> None:
    before = max(0, now_micros() - round(retention_seconds * MICROS_PER_SECOND))
    if not await database.read(event_log.find_expired, before, 1):
        return
    for run in await database.write(event_log.expire, before, _RUNS_AT_ONCE):
        # Its worker did this already, unless it died just as the run ended.
        if run.state.ended and (runner := worker.runners.get(run.kind)):
            await runner.clean_up(run)
