"""Opens the sqlgen service."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from tallytree.sqlgen.v1 import sqlgen_pb2, sqlgen_pb2_grpc
from tallytree_runtime.server import Environment, Service
from tallytree_runtime.storage.database import open_database
from tallytree_sqlgen.catalog.cache import Catalogs
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.pages.library import Pages
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.questions import Questions
from tallytree_sqlgen.rpc.servicer import SqlGenServicer
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.copies import Copies
from tallytree_sqlgen.sources.locations import Locations
from tallytree_sqlgen.sources.opening import Opener
from tallytree_sqlgen.sources.registry import Sources
from tallytree_sqlgen.tables import MIGRATIONS


@asynccontextmanager
async def open_service(environment: Environment) -> AsyncIterator[Service]:
    settings = environment.settings
    async with AsyncExitStack() as stack:
        planner = Planner(settings, environment.peers)
        copies, catalogs, runner = Copies(settings.home), Catalogs(), Runner(settings)
        for part in (planner, copies, catalogs, runner):
            stack.push_async_callback(part.close)
        database = await stack.enter_async_context(open_database(settings, "sqlgen", MIGRATIONS))
        access = Access(Locations(settings))
        sources = Sources(database, access, Opener(database, access, copies, catalogs))
        await sources.share(settings.data)
        pages = Pages(database, sources)
        questions = Questions(settings, planner, sources, pages)
        servicer = SqlGenServicer(settings, sources, planner, questions, runner, pages)
        yield Service(
            sqlgen_pb2.DESCRIPTOR.services_by_name["SqlGenService"].full_name,
            partial(sqlgen_pb2_grpc.add_SqlGenServiceServicer_to_server, servicer),
        )
