"""Two memory services on one PostgreSQL, each with an embedded index of its own."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_memory.embedding.model import embedding_model
from tallytree_memory.index.background import BackgroundIndexing
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.service import MIGRATIONS
from tallytree_memory.tables import unread
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import open_database
from tests.memory.calls import (
    DISH,
    REGION,
    WHICH_DISH,
    WHICH_REGION,
    add,
    forget,
    listed,
    recall,
    remember,
)
from tests.memory.test_learning import FACT, MESSAGE, finding, held_back
from tests.support.hosting import hosted
from tests.support.scripted_model import ScriptedModel, Stall
from tests.support.stores import looking_into, store_of


@pytest.fixture
def replica(tmp_path):
    store = store_of(tmp_path, "postgres")

    @asynccontextmanager
    async def start(name, **settings):
        async with hosted(tmp_path / name, "memory", **store | settings) as server:
            yield server.caller().memory

    return start


async def test_each_change_through_one_is_seen_by_the_next_search_through_the_other(replica):
    async with replica("one") as one, replica("two") as two:
        (dish,) = await add(one, DISH)
        assert await recall(two, WHICH_DISH) == await recall(one, WHICH_DISH) == [DISH]
        soup = "my favourite dish is borscht"
        await two.UpdateMemory(pb.UpdateMemoryRequest(memory_id=dish.memory_id, text=soup))
        assert await recall(one, WHICH_DISH) == await recall(two, WHICH_DISH) == [soup]
        await forget(one, dish.memory_id)
        await asyncio.gather(*(add(memory, REGION) for memory in (one, two) * 4))
        assert soup not in await recall(two, WHICH_DISH)
        assert await listed(two) == [REGION]
    async with replica("three") as fresh:
        assert await recall(fresh, WHICH_REGION) == [REGION]


async def test_a_server_indexes_and_forgets_for_others_without_a_search(replica, tmp_path):
    settings = Settings(_env_file=None, home=tmp_path, **store_of(tmp_path))
    ann = Principal(DEFAULT_TENANT, "ann")
    async with replica("other") as other, open_database(settings, "memory", MIGRATIONS) as database:
        indexer = Indexer(database, embedding_model(settings.embedding_model), settings)
        index, background = await indexer.vectors(ann, 0), BackgroundIndexing(database, indexer)

        async def until_it_holds(count):
            async with asyncio.timeout(120):
                while len(await index.entry_ids(ann)) != count:
                    await asyncio.sleep(0.05)

        await background.start()
        try:
            dish, _ = await add(other, DISH, REGION)
            await until_it_holds(2)
            await forget(other, dish.memory_id)
            await until_it_holds(1)
        finally:
            await background.stop()
            await indexer.close()


async def test_a_list_waits_for_a_message_that_the_other_is_having_read(replica):
    with ScriptedModel() as model:
        model.add(held_back(stall := Stall()), finding())
        async with replica("one", **model.settings) as one, replica("two", **model.settings) as two:
            await remember(one, MESSAGE)
            await stall.reached()
            listing = asyncio.create_task(listed(two))
            await asyncio.sleep(0.3)
            stall.release()
            assert await listing == [FACT]


async def test_a_message_that_a_dead_replica_left_unread_is_read_by_another(replica, tmp_path):
    with ScriptedModel() as model:
        model.add(held_back(stall := Stall()), finding())
        async with replica("two", **model.settings) as two:
            async with replica("one", shutdown_grace_seconds=0.1, **model.settings) as one:
                await remember(one, MESSAGE)
                await stall.reached()
            with looking_into(tmp_path, "memory") as connection:
                connection.execute(unread.update().values(created_at=0))
            assert await listed(two) == [FACT]
