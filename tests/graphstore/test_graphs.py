"""Naming, listing, renaming and deleting graphs, and keeping users apart."""

import pytest

from tallytree.errors import AlreadyExists, InvalidArgument, NotFound
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tests.graphstore.trees import (
    branch,
    id_of,
    listed,
    node,
    pages,
    save,
    search,
    stored_rows,
    whole,
)
from tests.support.errors import fails_with

METHODS = pb.DESCRIPTOR.services_by_name["GraphStoreService"].methods
NAMING = [method.name for method in METHODS if "alias" in method.input_type.fields_by_name]
PAGED = [method.name for method in METHODS if "page_token" in method.input_type.fields_by_name]


async def call(store, method, **given):
    """Call any method, with those of these fields that its request has."""
    kind = getattr(pb, f"{method}Request")
    fields = {"node_id": id_of("a"), "query": "a", "new_title": "changed"} | given
    known = kind.DESCRIPTOR.fields_by_name
    answer = getattr(store, method)(kind(**{k: v for k, v in fields.items() if k in known}))
    return [part async for part in answer] if method == "ExportGraph" else await answer


async def rename(store, alias="talk", **fields):
    return (await store.RenameGraph(pb.RenameGraphRequest(alias=alias, **fields))).graph


@pytest.mark.parametrize("method", NAMING)
@pytest.mark.parametrize("name", [{"alias": "talk"}, {"graph_id": id_of("g")}], ids=["alias", "id"])
async def test_another_users_graph_looks_exactly_like_an_unknown_one(
    store, stranger, refused, method, name
):
    with fails_with(NotFound, "GRAPH_NOT_FOUND") as unknown:
        await call(stranger, method, **name)
    await save(store, "a>b", **name)
    with refused(NotFound, "GRAPH_NOT_FOUND") as theirs:
        await call(stranger, method, **name)
    assert theirs.value.message == unknown.value.message
    assert await call(store, method, **name)


@pytest.mark.parametrize("method", NAMING)
async def test_a_graph_is_named_in_one_way(store, refused, method):
    graph = (await save(store, "a")).graph
    with refused(InvalidArgument, "INVALID_GRAPH_NAME"):
        await call(store, method, alias="talk", graph_id=graph.graph_id)
    with refused(InvalidArgument, "INVALID_ID"):
        await call(store, method, graph_id="talk")
    if method != "SearchNodes":
        with refused(InvalidArgument, "INVALID_GRAPH_NAME"):
            await call(store, method)


async def test_two_users_hold_the_same_ids_and_alias_without_meeting(store, stranger):
    for client, paths in ((store, "a>b>secret"), (stranger, "b>a")):
        await save(client, paths, graph_id=id_of("g"), request_id="same")
        await client.RenameGraph(pb.RenameGraphRequest(graph_id=id_of("g"), new_alias="talk"))
    mine = await whole(store)
    assert await branch(stranger) == ["b", "a"]
    assert [graph.node_count for graph in await listed(stranger)] == [2]
    assert await search(stranger, "secret") == []
    await stranger.DeleteGraph(pb.DeleteGraphRequest(alias="talk"))
    assert await whole(store) == mine
    assert await branch(store) == ["a", "b", "secret"]


async def test_a_caller_who_names_no_user_is_not_everyone(server, store):
    await save(store, "a")
    assert await listed(server.caller(None).graphstore) == []


async def test_graphs_are_listed_most_recently_changed_first(store):
    for alias in "vwxyz":
        await save(store, "a", alias=alias)
    await save(store, "a>b", alias="w")
    await rename(store, "v", new_title="renamed")
    await save(store, "a", alias="x")
    found = await pages(store.ListGraphs, pb.ListGraphsRequest(page_size=2))
    assert ["".join(graph.alias for graph in page.graphs) for page in found] == ["vw", "zy", "x"]


@pytest.mark.parametrize("method", PAGED)
async def test_bad_paging_is_refused(store, method):
    await save(store, "a>b")
    with fails_with(InvalidArgument, "INVALID_PAGE_SIZE"):
        await call(store, method, alias="talk", page_size=-1)
    with fails_with(InvalidArgument, "INVALID_PAGE_TOKEN"):
        await call(store, method, alias="talk", page_token="nonsense")


@pytest.mark.parametrize("method", ["GetGraph", "GetBranch"])
async def test_a_page_token_is_refused_for_another_graph(store, method):
    await save(store, "a>b")
    await save(store, "c>d", alias="other")
    token = (await call(store, method, alias="talk", page_size=1)).next_page_token
    with fails_with(InvalidArgument, "INVALID_PAGE_TOKEN"):
        await call(store, method, alias="other", page_token=token)


async def test_a_page_holds_100_items_by_default_and_1000_at_most(store):
    await save(store, nodes=[node(str(number)) for number in range(1001)])
    for asked, given in ((0, 100), (5000, 1000)):
        assert len((await call(store, "GetGraph", alias="talk", page_size=asked)).nodes) == given


async def test_a_rename_keeps_what_is_unset_and_clears_what_is_empty(store):
    graph_id = (await save(store, "a", title="old")).graph.graph_id
    renamed = await rename(store, new_title="新标题")
    assert (renamed.title, renamed.alias) == ("新标题", "talk")
    renamed = await rename(store, new_alias="chat")
    assert (renamed.title, renamed.alias, renamed.graph_id) == ("新标题", "chat", graph_id)
    with fails_with(NotFound, "GRAPH_NOT_FOUND"):
        await branch(store)
    assert await rename(store, "chat", new_alias="chat") == renamed
    cleared = await rename(store, "chat", new_title="", new_alias="")
    assert (cleared.title, cleared.alias) == ("", "")
    assert await listed(store) == [cleared]


@pytest.mark.parametrize(
    ("fields", "kind", "reason"),
    [
        ({"new_alias": "other", "new_title": "lost"}, AlreadyExists, "ALIAS_TAKEN"),
        ({"new_alias": "x" * 257}, InvalidArgument, "INVALID_ALIAS"),
        ({"new_title": "x" * 257}, InvalidArgument, "INVALID_TITLE"),
    ],
)
async def test_a_refused_rename_changes_nothing(store, refused, fields, kind, reason):
    await save(store, "a")
    await save(store, "a", alias="other")
    with refused(kind, reason):
        await rename(store, **fields)


async def test_a_delete_removes_one_graph_whole_and_frees_its_alias(server, user, store):
    await save(store, "a>b", alias="other")
    before = stored_rows(server.settings.home, user)
    await save(store, "a>b a>c")
    assert (await store.DeleteGraph(pb.DeleteGraphRequest(alias="talk"))).deleted_node_count == 3
    assert stored_rows(server.settings.home, user) == before
    assert (await save(store, "z")).graph.node_count == 1
