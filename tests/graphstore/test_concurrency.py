import asyncio
from collections import Counter

import pytest

from tallytree.errors import AlreadyExists
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tests.graphstore.trees import branch, edges, listed, names, nodes, on_one_backend, save, whole
from tests.support.hosting import hosted
from tests.support.stores import backends, looking_into, only_on_sqlite, store_of

CLIENTS = 64
TURNS = 4


def thread_of(client):
    return [f"{client}.{turn}" for turn in range(TURNS)]


async def append_turns(store, client):
    """Send each turn twice at once, as a client that retries too early does."""
    answers, parent = [], "root"
    for name in thread_of(client):
        answers += await asyncio.gather(*(save(store, f"{parent}>{name}") for _ in range(2)))
        parent = name
    return answers


async def assert_nothing_lost_or_doubled(stores):
    threads = await asyncio.gather(*(append_turns(s, client) for client, s in enumerate(stores)))
    answers = [answer for thread in threads for answer in thread]
    expected = ["root", *(name for client in range(len(stores)) for name in thread_of(client))]
    [graph] = await listed(stores[0])
    stored = await whole(stores[0])
    assert {answer.graph.graph_id for answer in answers} == {graph.graph_id}
    assert Counter(names(stored.nodes)) == Counter(expected)
    assert sum(answer.added_node_count for answer in answers) == graph.node_count == len(expected)
    assert sum(a.added_edge_count for a in answers) == len(stored.edges) == len(expected) - 1
    assert graph.current_node_id == stored.nodes[-1].node_id
    for client, store in enumerate(stores):
        assert await branch(store, thread_of(client)[-1]) == ["root", *thread_of(client)]


@on_one_backend
async def test_64_clients_race_to_create_one_alias_and_append_to_it(server, user):
    await assert_nothing_lost_or_doubled([server.caller(user).graphstore for _ in range(CLIENTS)])


@pytest.mark.parametrize("kind", backends("sqlite", "postgres"))
async def test_two_servers_on_one_store_share_a_conversation(tmp_path, kind):
    store_of(tmp_path, kind)
    async with hosted(tmp_path, "graphstore") as one, hosted(tmp_path, "graphstore") as two:
        await assert_nothing_lost_or_doubled([s.caller().graphstore for s in (one, two) * 4])


async def test_one_request_sent_by_64_clients_at_once_is_carried_out_once(server, user):
    stores = [server.caller(user).graphstore for _ in range(CLIENTS)]
    answers = await asyncio.gather(*(save(s, "a", alias="", request_id="r") for s in stores))
    assert answers == [answers[0]] * CLIENTS
    assert await listed(stores[0]) == [answers[0].graph]


async def test_of_graphs_renamed_to_one_alias_at_once_one_gets_it(store):
    for alias in "abcdefgh":
        await save(store, alias=alias)
    requests = [pb.RenameGraphRequest(alias=alias, new_alias="prize") for alias in "abcdefgh"]
    answers = await asyncio.gather(*map(store.RenameGraph, requests), return_exceptions=True)
    assert Counter(map(type, answers)) == {pb.RenameGraphResponse: 1, AlreadyExists: 7}


async def test_two_simultaneous_replies_to_one_node_both_survive_a_restart(tmp_path):
    async with hosted(tmp_path, "graphstore") as server:
        await save(server.caller().graphstore, "question")
        await asyncio.gather(
            *(
                save(server.caller().graphstore, nodes=nodes(name), edges=edges(f"question>{name}"))
                for name in ("yes", "no")
            )
        )
        before = await whole(server.caller().graphstore)
    async with hosted(tmp_path, "graphstore") as server:
        store = server.caller().graphstore
        assert await branch(store, "yes") == ["question", "yes"]
        assert await branch(store, "no") == ["question", "no"]
        assert await whole(store) == before


@only_on_sqlite
async def test_a_write_waits_over_5_seconds_for_a_locked_database_while_reads_go_on(tmp_path):
    async with hosted(tmp_path, "graphstore") as server:
        store = server.caller().graphstore
        await save(store, "a")
        with looking_into(tmp_path, "graphstore") as other:
            other.exec_driver_sql("BEGIN IMMEDIATE")
            write = asyncio.create_task(save(store, "a>b"))
            assert await branch(store) == ["a"]
            await asyncio.wait([write], timeout=5.5)
            assert not write.done()
        assert (await write).added_node_count == 1
        assert await branch(store) == ["a", "b"]
