"""Opens the sqlgen service."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import structlog

from tallytree.sqlgen.v1 import sqlgen_pb2, sqlgen_pb2_grpc
from tallytree_runtime.server import Environment, Service
from tallytree_runtime.storage.database import open_database
from tallytree_sqlgen.audit.attempts import Attempts
from tallytree_sqlgen.audit.log import AuditLog
from tallytree_sqlgen.catalog.cache import Catalogs
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.pages.library import Pages
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.questions import Questions
from tallytree_sqlgen.rpc.servicer import SqlGenServicer
from tallytree_sqlgen.rules.catalogs import ViewerCatalogs
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.configured import share_configured
from tallytree_sqlgen.sources.copies import Copies
from tallytree_sqlgen.sources.locations import Locations
from tallytree_sqlgen.sources.moves import Moves
from tallytree_sqlgen.sources.opening import Opener
from tallytree_sqlgen.sources.registry import Sources
from tallytree_sqlgen.sources.vault import Vault
from tallytree_sqlgen.tables import MIGRATIONS
from tallytree_sqlgen.uploads.local_files import LocalFiles
from tallytree_sqlgen.uploads.receiving import Uploads

_TIDY_SECONDS = 60

log = structlog.get_logger()


@asynccontextmanager
async def open_service(environment: Environment) -> AsyncIterator[Service]:
    settings = environment.settings
    async with AsyncExitStack() as stack:
        planner = Planner(settings, environment.peers)
        copies, catalogs, runner = Copies(settings.home), Catalogs(), Runner(settings)
        viewers = ViewerCatalogs(runner)
        for part in (planner, copies, catalogs, runner, viewers):
            stack.push_async_callback(part.close)
        database = await stack.enter_async_context(open_database(settings, "sqlgen", MIGRATIONS))
        audit = AuditLog(database, settings.audit_retention_days)
        stack.push_async_callback(audit.close)
        moves = Moves(settings.moved_data)
        access, files = Access(Locations(settings), moves), LocalFiles(settings, database)
        opener = Opener(database, access, copies, files, catalogs, viewers)
        sources = Sources(database, access, opener, Vault(settings))
        if settings.source_key:
            await sources.encrypt_urls()
        await share_configured(opener, settings.data, moves)
        await stack.enter_async_context(_tidying(audit.expire, files.sweep))
        attempts = Attempts(sources, runner, audit)
        pages = Pages(database, sources, attempts)
        questions = Questions(settings, planner, sources, pages)
        uploads = Uploads(settings, database, access, opener, files)
        servicer = SqlGenServicer(settings, sources, uploads, planner, questions, attempts, pages)
        yield Service(
            sqlgen_pb2.DESCRIPTOR.services_by_name["SqlGenService"].full_name,
            partial(sqlgen_pb2_grpc.add_SqlGenServiceServicer_to_server, servicer),
        )


@asynccontextmanager
async def _tidying(*chores: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    """Does the chores now, and then every minute."""

    async def tidy() -> None:
        for chore in chores:
            try:
                await chore()
            except Exception as failure:
                log.warning("could not tidy up", why=str(failure))

    async def repeat() -> None:
        while True:
            await asyncio.sleep(_TIDY_SECONDS)
            await tidy()

    await tidy()
    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
