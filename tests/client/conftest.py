import asyncio
import inspect
from types import SimpleNamespace

import pytest

from tallytree import AsyncClient, Client, paginate, paginate_async
from tallytree_runtime.ids import new_id
from tests.client import ambiguity
from tests.support.hosting import hosted
from tests.support.shop import make_database

READINGS = """
CREATE TABLE readings (id INTEGER PRIMARY KEY, label TEXT, amount INTEGER);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
INSERT INTO readings SELECT i, printf('%0200d', i), 9007199254740993 + i FROM n;
"""


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    return SimpleNamespace(
        shop=make_database(folder / "shop.sqlite"),
        trips=make_database(folder / "trips.sqlite", ambiguity.SCHEMA),
        readings=make_database(folder / "readings.sqlite", READINGS),
    )


@pytest.fixture(scope="module")
async def server(tmp_path_factory, data):
    sources = tuple(map(str, vars(data).values()))
    async with hosted(tmp_path_factory.mktemp("home"), data=sources) as server:
        yield server


class Either:
    """Lets one test drive both clients. The blocking one runs in a thread."""

    def __init__(self, kind):
        self.is_async = kind is AsyncClient
        self._kind = kind
        self._clients = []

    def connect(self, address, **options):
        self._clients.append(self._kind(address, **{"user": new_id()} | options))
        return self._clients[-1]

    async def call(self, method, *arguments, **options):
        if not self.is_async:
            return await asyncio.to_thread(method, *arguments, **options)
        outcome = method(*arguments, **options)
        return await outcome if inspect.isawaitable(outcome) else outcome

    async def first(self, stream):
        return await self.call(anext if self.is_async else next, stream)

    async def all(self, stream):
        return [item async for item in stream] if self.is_async else await self.call(list, stream)

    async def pages(self, method, request):
        return await self.all((paginate_async if self.is_async else paginate)(method, request))

    async def close(self):
        for client in self._clients:
            await self.call(client.close)


@pytest.fixture(params=[Client, AsyncClient], ids=["sync", "async"])
async def either(request):
    driver = Either(request.param)
    yield driver
    await driver.close()


@pytest.fixture
async def client(either, server):
    return either.connect(server.address)
