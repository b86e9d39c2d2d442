"""Takes up runs that have no worker, and removes old events."""

import asyncio

import structlog

from tallytree_orchestrator.runs import event_log, leases
from tallytree_orchestrator.runs.model import by_owner
from tallytree_orchestrator.runs.worker import Worker
from tallytree_runtime.failures import as_tallytree_error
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
        await _expire_events(database, retention_seconds)
    except Exception as failure:
        log.warning("sweep failed", reason=as_tallytree_error(failure).reason)


async def _expire_events(database: Database, retention_seconds: float) -> None:
    expired = await database.read(event_log.find_expired, retention_seconds, _RUNS_AT_ONCE)
    for owner, owned in by_owner(expired).items():
        await database.write_for(owner, event_log.expire, owned)
