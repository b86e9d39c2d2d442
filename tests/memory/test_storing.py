"""AddMemories, Remember, GetMemory, ListMemories and ForgetMemories."""

import asyncio
from datetime import datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tallytree.errors import AlreadyExists, InvalidArgument, NotFound
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_memory import tables
from tallytree_memory.service import MIGRATIONS
from tallytree_runtime.ids import is_id, new_id
from tallytree_runtime.storage.database import open_database
from tests.memory.calls import DISH, REGION, add, forget, get, listed, pages, remember, turn
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.stores import backends, store_of


@pytest.fixture(scope="module", params=backends("sqlite", "postgres"))
async def server(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("memory")
    async with hosted(home, "memory", **store_of(home, request.param)) as running:
        yield running


async def test_the_migrations_build_the_tables_that_the_code_uses(server):
    def differences(connection):
        options = {"version_table": "memory_schema_version", "compare_type": not database.is_shared}
        context = MigrationContext.configure(connection, opts=options)
        return compare_metadata(context, tables.metadata)

    async with open_database(server.settings, "memory", MIGRATIONS) as database:
        assert await database.read(differences) == []


async def test_a_memory_comes_back_as_given(memory):
    given = turn(
        "  O'Neil said: 50%_off in 北京\n<b>",
        memory_id="D1:3 «я»",
        metadata_json='{"id": 9007199254740993,  "price": 0.10}',
        time="2024-03-31T18:00",
        source_graph_id=new_id(),
        source_node_id=new_id(),
    )
    (stored,) = await add(memory, given)
    assert await get(memory, given.memory_id) == stored
    assert stored.create_time.seconds > 0
    stored.ClearField("create_time")
    assert stored == given


async def test_what_is_left_out_is_filled_in(memory):
    (stored,) = await add(memory, DISH)
    assert is_id(stored.memory_id)
    assert (stored.kind, stored.metadata_json) == (pb.MEMORY_KIND_FACT, "{}")
    assert datetime.fromisoformat(stored.time).timestamp() == stored.create_time.seconds


@pytest.mark.parametrize(
    ("fact", "repeat"),
    [
        (REGION, "  My REGION\tis  north! "),
        ("мой регион — север", "Мой регион—север."),
        ("我的区域是 north", "我的区域是north。"),
    ],
)
async def test_a_repeated_fact_is_held_once(memory, fact, repeat):
    first, same_call = await add(memory, fact, repeat)
    assert [first, first, first] == [
        same_call,
        *await add(memory, repeat),
        *await remember(memory, repeat),
    ]
    assert await listed(memory) == [fact]


@pytest.mark.parametrize(
    "twins",
    [
        ["Я люблю кофе", "Я не люблю кофе"],
        [REGION, "my manager's region is south"],
        ["my limit is 15", "my limit is 1 5", "my limit is 1.5", "my limit is 15%"],
        ["I write C", "I write C#", "I write C++"],
    ],
)
async def test_near_twins_are_never_merged(memory, twins):
    await add(memory, *twins)
    assert await listed(memory, include_superseded=True) == twins
    assert twins[-1] in await listed(memory)


async def test_turns_may_repeat_and_keep_their_order(memory):
    await add(memory, turn("yes"), turn("no"), "yes", turn("yes"))
    assert await listed(memory) == ["yes", "no", "yes", "yes"]
    assert await listed(memory, kind=pb.MEMORY_KIND_TURN) == ["yes", "no", "yes"]
    assert await listed(memory, kind=pb.MEMORY_KIND_FACT) == ["yes"]


async def test_an_id_is_ignored_with_its_own_text_and_refused_with_another(memory):
    first = await add(memory, turn("yes", memory_id="a"))
    assert await add(memory, turn("yes", memory_id="a")) == first
    with fails_with(AlreadyExists, "MEMORY_ID_TAKEN"):
        await add(memory, DISH, turn("no", memory_id="a"))
    with fails_with(AlreadyExists, "MEMORY_ID_TAKEN"):
        await add(memory, turn("one", memory_id="b"), turn("two", memory_id="b"))
    assert await listed(memory) == ["yes"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"text": " \n"}, "EMPTY_TEXT"),
        ({"text": "x" * 16_001}, "TEXT_TOO_LONG"),
        ({"text": "a\0b"}, "INVALID_TEXT"),
        ({"memory_id": "x" * 129}, "INVALID_ID"),
        ({"source_graph_id": "a name"}, "INVALID_ID"),
        ({"source_node_id": "a name"}, "INVALID_ID"),
        ({"kind": 7}, "INVALID_KIND"),
        ({"time": "yesterday"}, "INVALID_TIME"),
        ({"time": "2023-02-29"}, "INVALID_TIME"),
        ({"metadata_json": "{"}, "INVALID_METADATA"),
        ({"metadata_json": "[]"}, "INVALID_METADATA"),
        ({"metadata_json": '{"a": NaN}'}, "INVALID_METADATA"),
        ({"metadata_json": "[" * 10_000}, "INVALID_METADATA"),
        ({"metadata_json": f'{{"a": "{"я" * 8192}"}}'}, "INVALID_METADATA"),
    ],
)
async def test_one_bad_memory_stores_none_of_the_batch(memory, fields, reason):
    with fails_with(InvalidArgument, reason):
        await add(memory, DISH, pb.Memory(**{"text": REGION} | fields))
    assert await listed(memory) == []


async def test_a_batch_holds_from_1_to_1000(memory):
    texts = [f"fact {number}" for number in range(1001)]
    for batch in ([], texts):
        with fails_with(InvalidArgument, "INVALID_BATCH_SIZE"):
            await add(memory, *batch)
    assert [stored.text for stored in await add(memory, *texts[:1000])] == texts[:1000]
    assert list(map(len, await pages(memory))) == [100] * 10
    assert await listed(memory, page_size=333) == texts[:1000]


async def test_a_page_of_long_memories_fits_a_default_client(memory):
    await add(memory, *[turn("字" * 16_000)] * 100)
    found = await pages(memory)
    assert sum(map(len, found)) == 100
    assert all(sum(held.ByteSize() for held in page) < 4_000_000 for page in found)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"page_token": "nonsense"}, "INVALID_PAGE_TOKEN"),
        ({"page_size": -1}, "INVALID_PAGE_SIZE"),
        ({"kind": 7}, "INVALID_KIND"),
    ],
)
async def test_a_bad_list_request_is_refused(memory, fields, reason):
    with fails_with(InvalidArgument, reason):
        await memory.ListMemories(pb.ListMemoriesRequest(**fields))


async def test_remember_stores_the_facts_of_a_message_with_their_source(memory):
    graph, node = new_id(), new_id()
    message = f"{REGION}. Show revenue by month. Remember that {DISH}."
    stored = await remember(memory, message, source_graph_id=graph, source_node_id=node)
    assert [(fact.text, fact.source_graph_id, fact.source_node_id) for fact in stored] == [
        (REGION, graph, node),
        (DISH, graph, node),
    ]
    assert await remember(memory, "show my orders by month") == []
    assert await pages(memory) == [stored]


async def test_extract_only_names_the_facts_and_stores_nothing(memory):
    (fact,) = await remember(memory, REGION, extract_only=True, request_id="r")
    assert (fact.text, fact.memory_id) == (REGION, "")
    assert await listed(memory) == []
    assert len(await remember(memory, REGION, request_id="r")) == 1


@pytest.mark.parametrize(
    ("text", "fields", "reason"),
    [
        ("", {}, "EMPTY_TEXT"),
        ("x" * 16_001, {}, "TEXT_TOO_LONG"),
        ("hello", {"source_node_id": "a name"}, "INVALID_ID"),
        ("hello", {"request_id": "x" * 129}, "INVALID_REQUEST_ID"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_message_is_refused(memory, text, fields, reason):
    with fails_with(InvalidArgument, reason):
        await remember(memory, text, **fields)


async def test_a_repeated_request_returns_the_first_result_and_a_changed_one_is_refused(memory):
    added = await add(memory, turn("yes"), request_id="add")
    assert await add(memory, turn("yes"), request_id="add") == added
    assert await remember(memory, "hello", request_id="remember") == []
    assert await forget(memory, all=True, request_id="forget") == 1
    await add(memory, DISH)
    assert await forget(memory, all=True, request_id="forget") == 1
    for changed in (
        add(memory, turn("no"), request_id="add"),
        remember(memory, REGION, request_id="remember"),
        forget(memory, "an id", request_id="forget"),
    ):
        with fails_with(AlreadyExists, "REQUEST_ID_REUSED"):
            await changed
    assert await listed(memory) == [DISH]


async def test_a_repeated_request_does_not_bring_back_what_was_forgotten(memory):
    (fact,) = await remember(memory, REGION, request_id="r")
    await forget(memory, fact.memory_id)
    await add(memory, pb.Memory(text=DISH, memory_id=fact.memory_id))
    assert await remember(memory, REGION, request_id="r") == []
    assert await listed(memory) == [DISH]


async def test_an_unknown_id_forgets_nothing(memory):
    dish, _ = await add(memory, DISH, REGION)
    with fails_with(NotFound, "MEMORY_NOT_FOUND", "unknown"):
        await forget(memory, dish.memory_id, "unknown")
    assert await forget(memory, dish.memory_id, dish.memory_id) == 1
    with fails_with(NotFound, "MEMORY_NOT_FOUND"):
        await get(memory, dish.memory_id)
    assert await listed(memory) == [REGION]


async def test_forgetting_needs_either_ids_or_all(memory):
    (dish,) = await add(memory, DISH)
    for call, reason in (
        (forget(memory), "INVALID_SELECTION"),
        (forget(memory, dish.memory_id, all=True), "INVALID_SELECTION"),
        (forget(memory, ""), "INVALID_ID"),
        (get(memory, ""), "INVALID_ID"),
        (forget(memory, *[dish.memory_id] * 1001), "INVALID_BATCH_SIZE"),
    ):
        with fails_with(InvalidArgument, reason):
            await call
    assert await listed(memory) == [DISH]


async def test_concurrent_writers_lose_and_double_nothing(server, user, memory):
    texts = [f"fact {number}" for number in range(64)]
    results = await asyncio.gather(*(add(server.caller(user).memory, t, DISH) for t in texts))
    assert len({dish.memory_id for _, dish in results}) == 1
    assert sorted(await listed(memory)) == sorted([*texts, DISH])
