import random

import pytest

from tallytree.errors import InvalidArgument, NotFound
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tests.graphstore.trees import (
    branch,
    chain,
    edges,
    export,
    id_of,
    names,
    nodes,
    on_one_backend,
    pages,
    restore,
    save,
    whole,
)
from tests.support.errors import fails_with


async def test_a_branch_holds_its_own_nodes_and_none_of_its_siblings(store):
    await save(store, "page>retail>narrowed")
    await save(store, "page>weekly>regrouped second>root")
    assert await branch(store, "regrouped") == ["page", "weekly", "regrouped"]
    assert await branch(store, "narrowed") == ["page", "retail", "narrowed"]
    assert await branch(store, "page") == ["page"]
    assert await branch(store) == ["second", "root"]


async def test_a_branch_comes_with_its_graph_and_each_nodes_parent(store):
    graph = (await save(store, "a>b>c")).graph
    page = await store.GetBranch(pb.GetBranchRequest(graph_id=graph.graph_id, max_nodes=2))
    assert page.graph == graph
    assert [node.parent_node_id for node in page.nodes] == [id_of("a"), id_of("b")]


async def test_a_graph_without_nodes_has_an_empty_branch(store):
    await save(store)
    assert await branch(store) == []
    assert not (await whole(store)).nodes


@pytest.mark.parametrize("page_size", [0, 1, 2])
@pytest.mark.parametrize(("kept", "expected"), [(1, "e"), (3, "cde"), (5, "abcde"), (9, "abcde")])
async def test_max_nodes_keeps_those_nearest_the_leaf(store, kept, expected, page_size):
    await save(store, "a>b>c>d>e")
    assert await branch(store, max_nodes=kept, page_size=page_size) == list(expected)


async def test_paging_stays_on_its_branch_when_the_current_node_moves(store):
    await save(store, "a>b>c>d")
    first = await store.GetBranch(pb.GetBranchRequest(alias="talk", page_size=2))
    await save(store, "a>x>y>z")
    assert await branch(store, page_token=first.next_page_token) == ["c", "d"]
    with fails_with(InvalidArgument, "INVALID_PAGE_TOKEN"):
        await branch(store, "z", page_token=first.next_page_token)


@on_one_backend
async def test_every_branch_of_a_random_tree_is_the_way_up_from_its_leaf(store):
    dice = random.Random(7)
    ways, grown = {0: ["0"]}, []
    for child in range(1, 400):
        parent = dice.randrange(max(child - 4, 0), child)
        ways[child] = [*ways[parent], str(child)]
        grown.append(f"{parent}>{child}")
        if dice.random() < 0.2 or child == 399:
            await save(store, " ".join(grown))
            grown.clear()
    for leaf in dice.sample(list(ways), 25):
        size, kept = dice.randint(3, 30), dice.choice([0, dice.randint(1, 150)])
        assert await branch(store, str(leaf), page_size=size, max_nodes=kept) == ways[leaf][-kept:]


@on_one_backend
async def test_a_chain_5000_deep_is_saved_read_moved_and_deleted(store, stranger):
    paths = chain(5000)
    expected = paths.split(">")
    await save(store, nodes=nodes(paths)[::-1], edges=edges(paths), current_node_id=id_of("4999"))
    assert await branch(store) == expected
    assert await branch(store, max_nodes=3) == expected[-3:]
    with fails_with(InvalidArgument, "CYCLE"):
        await save(store, "4999>0")
    with fails_with(InvalidArgument, "CYCLE"):
        await save(store, f"{paths}>0", alias="ring")
    await restore(stranger, await export(store))
    assert await branch(stranger, page_size=1000) == expected
    assert (await store.DeleteGraph(pb.DeleteGraphRequest(alias="talk"))).deleted_node_count == 5000


async def test_the_whole_graph_comes_oldest_first_with_the_edges_into_each_page(store):
    for paths in ("a>b", "a>c", "d", "b>e"):
        await save(store, paths)
    found = await pages(store.GetGraph, pb.GetGraphRequest(alias="talk", page_size=2))
    assert [names(page.nodes) for page in found] == [["a", "b"], ["c", "d"], ["e"]]
    ends = [[(e.source_node_id, e.target_node_id) for e in page.edges] for page in found]
    assert ends == [[(id_of(parent), id_of(child))] for parent, child in ("ab", "ac", "be")]


async def test_setting_the_current_node_changes_the_default_branch(store):
    before = (await save(store, "a>b a>c")).graph
    moved = await store.SetCurrentNode(pb.SetCurrentNodeRequest(alias="talk", node_id=id_of("b")))
    assert moved.graph.current_node_id == id_of("b")
    assert moved.graph.update_time.ToMicroseconds() > before.update_time.ToMicroseconds()
    assert await branch(store) == ["a", "b"]


@pytest.mark.parametrize(
    ("node_id", "kind", "reason"),
    [
        (id_of("unknown"), NotFound, "NODE_NOT_FOUND"),
        (id_of("elsewhere"), NotFound, "NODE_NOT_FOUND"),
        ("b", InvalidArgument, "INVALID_ID"),
    ],
)
async def test_only_a_graphs_own_node_can_be_current_or_a_leaf(
    store, refused, node_id, kind, reason
):
    await save(store, "a>b")
    await save(store, "elsewhere", alias="other")
    with refused(kind, reason):
        await store.SetCurrentNode(pb.SetCurrentNodeRequest(alias="talk", node_id=node_id))
    with refused(kind, reason):
        await store.GetBranch(pb.GetBranchRequest(alias="talk", leaf_node_id=node_id))


async def test_a_missing_node_id_and_a_negative_max_nodes_are_refused(store, refused):
    await save(store, "a")
    with refused(InvalidArgument, "INVALID_ID"):
        await store.SetCurrentNode(pb.SetCurrentNodeRequest(alias="talk"))
    with refused(InvalidArgument, "INVALID_MAX_NODES"):
        await branch(store, max_nodes=-1)
