"""One server on a disk that fills up, again and again."""

import os

import duckdb
import pytest

from tallytree import AsyncClient, Client
from tallytree.errors import ResourceExhausted
from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.memory.v1 import memory_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.failures import as_tallytree_error
from tallytree_runtime.ids import new_id
from tests.faults.small_disk import small_disk
from tests.sqlgen.service import calls
from tests.support import needs
from tests.support.errors import fails_with
from tests.support.processes import Command, finish
from tests.support.shop import make_database
from tests.support.stores import only_on_sqlite

pytestmark = only_on_sqlite

WORDS = "id,word\n" + "".join(f"{n},{os.urandom(12).hex()}\n" for n in range(20_000))
# Each stops an import at another step.
ROOM = (0, 300_000, 900_000, 1_400_000)


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with small_disk(tmp_path_factory.mktemp("small"), allowed_data=data) as disk:
        yield disk


@pytest.fixture(scope="module")
def server(disk):
    with disk.up("--data", make_database(disk.folder / "shop.sqlite")) as server:
        # An index that first opened on a full disk would stay in RAM until the next start.
        with Client(server.address, user=new_id(), timeout=180) as client:
            fact = memory_pb2.Memory(text="I like tea")
            client.memory.AddMemories(memory_pb2.AddMemoriesRequest(memories=[fact]))
            client.memory.SearchMemories(memory_pb2.SearchMemoriesRequest(query="tea"))
        yield server


@pytest.fixture
async def client(server):
    async with AsyncClient(server.address, user=new_id(), timeout=180) as client:
        yield client


async def start_run(client):
    run = (await client.orchestrator.StartRun(pb.AskRequest(text="hello", skip_memory=True))).run
    await client.watch(run.run_id).answer()
    return run.run_id


async def run_ids(client):
    return [run.run_id for run in (await client.orchestrator.ListRuns(pb.ListRunsRequest())).runs]


async def save_graph(client):
    request = graphstore_pb2.SaveChangesRequest(graph_id=new_id(), create_if_missing=True)
    return (await client.graphstore.SaveChanges(request)).graph.graph_id


async def graph_ids(client):
    listed = await client.graphstore.ListGraphs(graphstore_pb2.ListGraphsRequest())
    return [graph.graph_id for graph in listed.graphs]


async def add_fact(client, *texts):
    facts = [memory_pb2.Memory(text=text) for text in texts or [new_id()]]
    added = await client.memory.AddMemories(memory_pb2.AddMemoriesRequest(memories=facts))
    return added.memories[0].memory_id


async def fact_ids(client):
    listed = await client.memory.ListMemories(memory_pb2.ListMemoriesRequest())
    return [memory.memory_id for memory in listed.memories]


async def build_page(client):
    return (await calls.build(client.sqlgen, calls.orders())).page_id


async def page_ids(client):
    return await calls.page_ids(client.sqlgen)


STORES = {
    "orchestrator": (start_run, run_ids),
    "graphstore": (save_graph, graph_ids),
    "memory": (add_fact, fact_ids),
    "sqlgen": (build_page, page_ids),
}


@pytest.mark.parametrize("store", STORES)
async def test_a_store_refuses_clearly_still_reads_and_works_again(disk, client, store):
    write, read = STORES[store]
    acknowledged = [await write(client)]
    with disk.full():
        with fails_with(ResourceExhausted, "DISK_FULL", f"{store}.sqlite"):
            await write(client)
        assert await read(client) == acknowledged
    acknowledged.append(await write(client))
    assert sorted(await read(client)) == sorted(acknowledged)


@pytest.mark.parametrize("room", ROOM)
async def test_an_upload_leaves_the_file_that_it_would_replace(disk, client, room):
    await calls.upload(client.sqlgen, "words.csv", b"id,word\n1,old\n")
    counting = {"query": "SELECT COUNT(*) FROM words", "source": "words"}
    with disk.full(but_for=room), fails_with(ResourceExhausted, "DISK_FULL"):
        await calls.upload(client.sqlgen, "words.csv", WORDS.encode(), replace=True)
    assert calls.rows_of(await calls.preview(client.sqlgen, **counting)) == [(1,)]
    await calls.upload(client.sqlgen, "words.csv", WORDS.encode(), replace=True)
    assert calls.rows_of(await calls.preview(client.sqlgen, **counting)) == [(20_000,)]


@pytest.mark.parametrize(
    ("kind", "room"), [*(("csv", room) for room in ROOM), ("parquet", 300_000)]
)
async def test_an_import_blames_the_disk_and_not_the_file(disk, client, kind, room):
    path = disk.settings["allowed_data"] / f"words.{kind}"
    path.with_suffix(".csv").write_text(WORDS)
    if kind == "parquet":
        with duckdb.connect() as writer:
            writer.read_csv(str(path.with_suffix(".csv"))).write_parquet(str(path))
    with disk.full(but_for=room), fails_with(ResourceExhausted, "DISK_FULL"):
        await calls.add(client.sqlgen, path)
    assert await calls.source_names(client.sqlgen) == ["shop"]
    assert (await calls.add(client.sqlgen, path)).name == "words"


async def test_memories_are_found_while_their_index_has_no_room(disk, client):
    async def best(query):
        found = await client.memory.SearchMemories(memory_pb2.SearchMemoriesRequest(query=query))
        return found.matches[0].memory.text

    await add_fact(client, "I like dumplings")
    assert await best("which food do I like?") == "I like dumplings"
    assert (disk.root / "home" / "memory-index" / "manifest.json").exists()
    with disk.full(but_for=1_000_000):
        await add_fact(client, "I keep a parrot", *(f"Locker {n}" for n in range(300)))
        assert await best("which bird do I keep?") == "I keep a parrot"
        assert not (disk.root / "home" / "memory-index" / "manifest.json").exists()
    assert await best("which food do I like?") == "I like dumplings"


async def test_the_stores_open_on_a_full_disk_after_a_crash(disk, server):
    async with AsyncClient(server.address) as client:
        answer = await client.ask("orders by channel", skip_memory=True)
    with disk.full():
        server.kill()
        listed = disk.run("history", "--json")
    assert answer.conversation_id in listed.stdout, listed.stderr


def test_a_log_that_cannot_be_written_fails_no_call(tmp_path):
    with needs.device("/dev/full").open("wb") as log:
        command = Command(tmp_path, log_level="info").start("history", "--json", stderr=log)
    assert finish(command).code == 0


def test_any_other_write_to_a_full_disk_is_no_internal_fault():
    with pytest.raises(OSError, match="No space") as failure:
        needs.device("/dev/full").write_text("words")
    assert as_tallytree_error(failure.value).reason == "DISK_FULL"
