"""Backups that are taken while Tallytree serves and users write."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import count
from zipfile import ZipFile

import pytest

from tallytree import AsyncClient, Client
from tallytree.graphstore.v1 import graphstore_pb2 as graphstore
from tallytree.memory.v1 import memory_pb2 as memory
from tallytree.sqlgen.v1 import sqlgen_pb2 as sqlgen
from tallytree_cli.backups.snapshots import take_snapshots
from tallytree_cli.stores import find_store
from tallytree_runtime.ids import new_id
from tests.backups.homes import new_home, refusal, succeed
from tests.support.hosting import hosted
from tests.support.keys import make_key
from tests.support.processes import Command
from tests.support.shop import make_database, reference_rows
from tests.support.stores import looking_into

RULE = "version: 1\ntables: {orders: {rows: [{where: channel = attribute('channel')}]}}"
# What a home may hold that is in no backup. docs/backup.md says why.
LEFT_OUT = {"service.key", "up.address", "memory-index", "imports", "demo"}


@contextmanager
def repeating(work):
    """Yields the list of its results so far, once there is one."""
    results, stop, begun = [], threading.Event(), threading.Event()

    def repeat():
        try:
            for number in count():
                results.append(work(number))
                begun.set()
                if stop.is_set():
                    return
        finally:
            begun.set()

    with ThreadPoolExecutor(1) as threads:
        going = threads.submit(repeat)
        begun.wait()
        try:
            yield results
        finally:
            stop.set()
        going.result()


def column(path, table, name):
    service = table.partition("_")[0]
    with ZipFile(path) as archive:
        tables = json.loads(archive.read("manifest.json"))["stores"][service]["tables"]
        lines = archive.read(f"stores/{service}/{table}.jsonl").splitlines()
    return {json.loads(line)[tables[table]["columns"].index(name)] for line in lines}


async def test_a_served_home_moves_to_postgres(tmp_path, archive):
    home, shop = new_home(tmp_path / "home"), make_database(tmp_path / "shop.sqlite")
    ann = make_key(home, "ann", roles=["operator"])
    bob = make_key(home, "bob", attributes={"channel": "web"})
    command = Command(tmp_path, sign_in="key", data=shop, embedding_model=tmp_path / "none")
    with command.up() as server, Client(server.address, token=ann) as client:
        assert refusal(home, "restore", archive) == "TARGET_IN_USE"
        client.sqlgen.SetSemanticLayer(sqlgen.SetSemanticLayerRequest(source="shop", yaml=RULE))
        page_id = client.ask("number of orders", skip_memory=True).page_id
        client.sqlgen.SharePage(
            sqlgen.SharePageRequest(page_id=page_id, sharing={"users": ["bob"]})
        )
        with repeating(lambda _: client.ask("orders by channel", skip_memory=True)) as answers:
            acknowledged = list(answers)
            succeed(home, "backup", "live.zip")
        assert {answer.status for answer in answers} == {"answered"}
        names = {path.name for path in home.iterdir() if path.suffix != ".lock"}
        assert {name for name in names if ".sqlite" not in name} - LEFT_OUT == {"keys.json"}

    moved = new_home(tmp_path / "moved", "postgres")
    succeed(moved, "restore", "live.zip")
    async with (
        hosted(moved, sign_in="key", data=[str(shop)]) as server,
        AsyncClient(server.address, token=ann) as owner,
        AsyncClient(server.address, token=bob) as viewer,
    ):
        for answer in acknowledged:
            branch = graphstore.GetBranchRequest(graph_id=answer.conversation_id)
            assert (await owner.graphstore.GetBranch(branch)).nodes[-1].node_id == answer.node_id
            await owner.sqlgen.GetPage(sqlgen.GetPageRequest(page_id=answer.page_id))
        (part,) = [
            p async for p in viewer.sqlgen.QueryPage(sqlgen.QueryPageRequest(page_id=page_id))
        ]
    ((web_orders,),) = reference_rows(shop, "SELECT COUNT(*) FROM orders WHERE channel = 'web'")
    assert part.result.rows[0].values[0].integer == web_orders


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_all_stores_are_of_one_instant(tmp_path, kind):
    """Each write follows one in the other store, so neither may ever be two ahead."""
    home = new_home(tmp_path / "home", kind)

    def back_up_while_writing(address):
        def write(number):
            node = graphstore.Node(node_id=new_id(), type="user", data_json="{}")
            client.graphstore.SaveChanges(
                graphstore.SaveChangesRequest(
                    alias=f"{number}", nodes=[node], create_if_missing=True
                )
            )
            turn = memory.Memory(text=f"{number}", kind=memory.MEMORY_KIND_TURN)
            client.memory.AddMemories(memory.AddMemoriesRequest(memories=[turn]))

        with Client(address) as client, repeating(write):
            for _ in range(5):
                succeed(home, "backup", "b.zip")
                graphs = column(tmp_path / "b.zip", "graphstore_graphs", "alias")
                turns = column(tmp_path / "b.zip", "memory_items", "text")
                assert graphs - {f"{len(graphs) - 1}"} <= turns <= graphs

    async with hosted(home, "graphstore", "memory") as server:
        await asyncio.to_thread(back_up_while_writing, server.address)


def test_no_snapshot_is_begun_until_every_store_is_still(lived_in, tmp_path):
    with ThreadPoolExecutor(1) as threads:
        with looking_into(lived_in, "sqlgen") as writing:
            writing.exec_driver_sql("BEGIN IMMEDIATE")
            writing.exec_driver_sql("UPDATE sqlgen_pages SET title = 'late'")
            going = threads.submit(succeed, lived_in, "backup", "b.zip")
            assert wait([going], timeout=1).not_done
        going.result()
    assert column(tmp_path / "b.zip", "sqlgen_pages", "title") == {"late"}


async def test_deleting_goes_on_during_a_long_backup(lived_in):
    async with hosted(lived_in, "graphstore") as server:
        stub, store = server.caller().graphstore, find_store(server.settings, "graphstore")
        with take_snapshots([store]) as (snapshot,):
            await stub.DeleteGraph(graphstore.DeleteGraphRequest(alias="branched"))
            aliases = snapshot.connection.exec_driver_sql("SELECT alias FROM graphstore_graphs")
            assert "branched" in aliases.scalars().all()
        store.close()
        left = await stub.ListGraphs(graphstore.ListGraphsRequest())
        assert "branched" not in [graph.alias for graph in left.graphs]
