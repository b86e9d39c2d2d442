"""Export and import, and graphs that are larger than a message."""

import asyncio

import pytest

from tallytree.errors import (
    AlreadyExists,
    DeadlineExceeded,
    InvalidArgument,
    NotFound,
    ResourceExhausted,
    Unavailable,
)
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree.replicas import MAX_MESSAGE_BYTES
from tallytree_graphstore.history import History
from tallytree_graphstore.imports import MAX_IMPORT_BYTES, MAX_IMPORT_NODES
from tallytree_graphstore.model import GraphName
from tallytree_graphstore.service import MIGRATIONS
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.storage.database import open_database
from tests.graphstore.trees import (
    MIB,
    branch,
    chain,
    edge,
    edges,
    export,
    id_of,
    listed,
    names,
    node,
    nodes,
    pages,
    restore,
    save,
    search,
    whole,
)
from tests.support.errors import fails_with

DEFAULT_CLIENT_LIMIT = 4_000_000


def part(paths="", **graph):
    return pb.GraphPart(
        graph={"graph_id": id_of("g"), "alias": "talk"} | graph,
        nodes=nodes(paths),
        edges=edges(paths),
    )


async def test_an_import_keeps_ids_times_names_and_the_current_node(store, stranger):
    await save(store, "a>b", title="Выручка")
    await save(store, "c root", edges=[edge("a", "c", edge_id=id_of("e"))])
    await save(store, current_node_id=id_of("b"))
    parts = await export(store)
    imported = await restore(stranger, parts)
    assert imported == pb.ImportGraphResponse(graph=parts[0].graph, added_node_count=4)
    assert await export(stranger) == parts == [await whole(store)]
    assert await search(stranger, "ROOT") == ["root"]


async def test_a_graph_without_nodes_travels_too(store, stranger):
    graph = (await save(store, title="empty")).graph
    assert (await restore(stranger, await export(store))).graph == graph


async def test_importing_twice_adds_nothing_and_keeps_later_work(store):
    await save(store, "a>b")
    parts = await export(store)
    latest = (await save(store, "b>c")).graph
    assert await restore(store, parts) == pb.ImportGraphResponse(graph=latest)


async def test_a_newer_export_adds_what_is_missing_and_keeps_the_names(store, stranger):
    await save(store, "a>b", title="theirs")
    await restore(stranger, await export(store))
    await stranger.RenameGraph(pb.RenameGraphRequest(alias="talk", new_title="mine"))
    await save(stranger, "a>own")
    await save(store, "b>c")
    merged = await restore(stranger, await export(store))
    assert (merged.added_node_count, merged.graph.node_count, merged.graph.title) == (1, 4, "mine")
    assert await branch(stranger) == ["a", "b", "c"]
    assert await branch(stranger, "own") == ["a", "own"]


async def test_imported_nodes_may_come_in_any_order_and_are_read_oldest_first(store):
    seconds = {"late": 30, "child": 0, "early": 20, "root": 10}
    timed = [node(name, create_time={"seconds": at}) for name, at in seconds.items()]
    links = pb.GraphPart(edges=edges("root>late root>early>child"))
    await restore(store, [part(), links, *(pb.GraphPart(nodes=[each]) for each in timed)])
    stored = (await whole(store)).nodes
    assert names(stored) == ["root", "early", "child", "late"]
    assert [each.create_time.seconds for each in stored] == [10, 20, 0, 30]


@pytest.mark.parametrize(
    ("parts", "kind", "reason"),
    [
        ([], InvalidArgument, "INVALID_IMPORT"),
        ([pb.GraphPart(nodes=nodes("a"))], InvalidArgument, "INVALID_IMPORT"),
        ([part("a"), part("b")], InvalidArgument, "INVALID_IMPORT"),
        ([part("a>b", node_count=3)], InvalidArgument, "IMPORT_INCOMPLETE"),
        ([part("a", graph_id="")], InvalidArgument, "INVALID_ID"),
        ([part("a", title="x" * 257)], InvalidArgument, "INVALID_TITLE"),
        ([part("a", alias="\0")], InvalidArgument, "INVALID_ALIAS"),
        ([part("a", create_time={"seconds": 2**62})], InvalidArgument, "INVALID_TIME"),
        ([part("a", update_time={"nanos": -1})], InvalidArgument, "INVALID_TIME"),
        ([part("a", alias="other")], AlreadyExists, "ALIAS_TAKEN"),
        ([part("a", current_node_id=id_of("z"))], NotFound, "NODE_NOT_FOUND"),
        ([part("a>b"), pb.GraphPart(edges=edges("b>a"))], InvalidArgument, "CYCLE"),
        ([part("a>b c"), pb.GraphPart(edges=edges("c>b"))], InvalidArgument, "SECOND_PARENT"),
        ([part("a"), pb.GraphPart(edges=edges("z>a"))], NotFound, "PARENT_NOT_FOUND"),
        ([part("a"), pb.GraphPart(edges=edges("x>a"))], InvalidArgument, "PARENT_IN_OTHER_GRAPH"),
        (
            [part("a"), pb.GraphPart(nodes=[node("b", data_json="{")])],
            InvalidArgument,
            "INVALID_NODE_DATA",
        ),
    ],
)
async def test_a_refused_import_stores_nothing(store, refused, parts, kind, reason):
    await save(store, "x", alias="other")
    with refused(kind, reason):
        await restore(store, parts)


async def test_an_import_that_is_cut_off_stores_nothing(store):
    """About one cut in a hundred reaches the handler as a normal end of its stream."""
    over = asyncio.Event()

    async def stalled(number):
        yield pb.ImportGraphRequest(part=part("a", graph_id=id_of(number), alias=""))
        await over.wait()

    async def run_out_of_time(numbers):
        for number in numbers:
            with pytest.raises((DeadlineExceeded, Unavailable)):
                await store.ImportGraph(stalled(number), timeout=(2 + number % 7) / 1000)

    await asyncio.gather(*(run_out_of_time(range(start, 1200, 4)) for start in range(4)))
    over.set()
    await save(store, "a")  # Writes are served in turn, so any earlier one is done after this.
    assert [graph.alias for graph in await listed(store)] == ["talk"]


@pytest.mark.parametrize("limit", ["bytes", "nodes"])
async def test_an_import_over_a_limit_is_refused(store, refused, limit):
    if limit == "bytes":
        more = [pb.GraphPart(nodes=[node("a", "x" * MIB)])] * (MAX_IMPORT_BYTES // MIB)
    else:
        more = [pb.GraphPart(nodes=nodes("a") * 1000)] * (MAX_IMPORT_NODES // 1000)
    with refused(ResourceExhausted, "IMPORT_TOO_LARGE", "128 MiB and 100,000 nodes"):
        await restore(store, [part("first"), *more])


async def test_a_graph_larger_than_any_message_travels_in_parts_that_any_client_takes(
    store, stranger
):
    order = chain(20).split(">")
    heavy = [pb.GraphPart(nodes=[node(name, "🌳" * 250_000)]) for name in order]
    await restore(store, [part(), *heavy, pb.GraphPart(edges=edges(chain(20)))])

    parts = await export(store)
    assert sum(each.ByteSize() for each in parts) > MAX_MESSAGE_BYTES
    assert [each.HasField("graph") for each in parts] == [True] + [False] * (len(parts) - 1)
    await restore(stranger, parts)
    assert await export(stranger) == parts

    drawn = await pages(store.GetGraph, pb.GetGraphRequest(alias="talk"))
    walked = await pages(store.GetBranch, pb.GetBranchRequest(alias="talk"))
    found = await pages(store.SearchNodes, pb.SearchNodesRequest(query="🌳"))
    for messages in (parts, drawn, walked):
        assert names(each for message in messages for each in message.nodes) == order
    assert names(match.node for page in found for match in page.matches) == order[::-1]
    assert max(each.ByteSize() for each in parts + drawn + walked + found) < DEFAULT_CLIENT_LIMIT


@pytest.fixture
async def begun_export(server, user, store):
    """An export paused after its first part. Over gRPC, buffers decide when a part is read."""
    await save(store, chain(1500))
    async with open_database(server.settings, "graphstore", MIGRATIONS) as database:
        parts = History(database).export(Principal(DEFAULT_TENANT, user), GraphName(alias="talk"))
        graph, first = await anext(parts)
        assert (graph.node_count, len(first)) == (1500, 1000)
        yield parts


async def test_an_export_shows_the_graph_as_it_stood_at_the_start(store, begun_export):
    await save(store, "1499>late")
    await store.RenameGraph(pb.RenameGraphRequest(alias="talk", new_alias="renamed"))
    rest = [each async for _, batch in begun_export for each in batch]
    assert names(rest) == [str(number) for number in range(1000, 1500)]


async def test_an_export_fails_rather_than_ends_short_if_its_graph_is_deleted(store, begun_export):
    await store.DeleteGraph(pb.DeleteGraphRequest(alias="talk"))
    with fails_with(NotFound, "GRAPH_NOT_FOUND", "deleted during its export"):
        await anext(begun_export)
