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
from tallytree_sqlgen.questions import Questions
from tallytree_sqlgen.rpc.servicer import SqlGenServicer
from tallytree_sqlgen.sources.locations import Locations
from tallytree_sqlgen.sources.registry import Sources
from tallytree_sqlgen.tables import MIGRATIONS


@asynccontextmanager
async def open_service(environment: Environment) -> AsyncIterator[Service]:
    settings = environment.settings
    async with open_database(settings.home, "sqlgen", MIGRATIONS) as database:
        catalogs, runner = Catalogs(), Runner(settings)
        sources = Sources(database, Locations(settings), catalogs)
        pages = Pages(database, sources)
        questions = Questions(settings, environment.peers, sources, pages)
        async with AsyncExitStack() as stack:
            for part in (catalogs, runner, questions):
                stack.push_async_callback(part.close)
            await sources.share(settings.data)
            servicer = SqlGenServicer(settings, sources, questions, runner, pages)
            yield Service(
                sqlgen_pb2.DESCRIPTOR.services_by_name["SqlGenService"].full_name,
                partial(sqlgen_pb2_grpc.add_SqlGenServiceServicer_to_server, servicer),
            )
