import pytest

from tallytree.errors import AlreadyExists, NotFound
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tests.graphstore.trees import (
    branch,
    edges,
    export,
    id_of,
    listed,
    node,
    nodes,
    restore,
    save,
    stored_rows,
)
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.stores import only_on_sqlite

# Each of these writes with the request id "r", and its payload depends on the name.
WRITES = {
    "save": lambda store, name: save(store, name, alias="", title=name, request_id="r"),
    "append": lambda store, name: save(store, f"{name}>new", request_id="r"),
    "move": lambda store, name: store.SetCurrentNode(
        pb.SetCurrentNodeRequest(alias="talk", node_id=id_of(name), request_id="r")
    ),
    "rename": lambda store, name: store.RenameGraph(
        pb.RenameGraphRequest(alias="talk", new_title=name, request_id="r")
    ),
    "delete": lambda store, name: store.DeleteGraph(
        pb.DeleteGraphRequest(alias="talk" if name == "a" else name, request_id="r")
    ),
    "import": lambda store, name: restore(
        store, [pb.GraphPart(graph={"graph_id": id_of("g")}), pb.GraphPart(nodes=nodes(name))], "r"
    ),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
async def test_a_repeat_returns_the_first_result_and_changes_nothing(server, user, store, write):
    await save(store, "a>b")
    first = await write(store, "a")
    await save(store, "later")
    await store.RenameGraph(pb.RenameGraphRequest(alias="talk", new_title="later"))
    before = stored_rows(server.settings.home, user)
    assert await write(store, "a") == first
    assert stored_rows(server.settings.home, user) == before


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
async def test_a_request_id_is_refused_for_another_payload(store, refused, write):
    await save(store, "a>b")
    await write(store, "a")
    with refused(AlreadyExists, "REQUEST_ID_REUSED"):
        await write(store, "b")


async def test_a_repeated_delete_of_an_empty_graph_succeeds(store):
    await save(store)
    for _ in range(2):
        assert await WRITES["delete"](store, "a") == pb.DeleteGraphResponse()


async def test_a_refused_request_can_be_sent_again_once_it_is_valid(store):
    request = {"nodes": nodes("b"), "edges": edges("a>b"), "request_id": "r"}
    with fails_with(NotFound, "PARENT_NOT_FOUND"):
        await save(store, **request)
    await save(store, "a")
    await save(store, **request)
    assert await branch(store) == ["a", "b"]


async def test_a_late_repeat_does_not_bring_a_deleted_graph_back(store):
    first = await save(store, "a", title="private", request_id="r")
    neighbour = {"alias": "other", "title": f"about {first.graph.graph_id}", "request_id": "n"}
    kept = await save(store, "a", **neighbour)
    await store.DeleteGraph(pb.DeleteGraphRequest(alias="talk"))
    first.graph.title = first.graph.alias = ""
    assert await save(store, "a", title="private", request_id="r") == first
    assert await save(store, "a", **neighbour) == kept
    assert await listed(store) == [kept.graph]


@only_on_sqlite
async def test_no_file_keeps_a_deleted_conversations_text(tmp_path):
    def files_with_the_text():
        return [path.name for path in tmp_path.iterdir() if b"zebra" in path.read_bytes()]

    async with hosted(tmp_path, "graphstore") as server:
        store = server.caller().graphstore
        text = [node("a", "zebra text " * 2000)]
        await save(store, alias="zebra one", title="zebra title", nodes=text, request_id="1")
        await store.RenameGraph(
            pb.RenameGraphRequest(alias="zebra one", new_alias="zebra two", request_id="2")
        )
        await restore(store, await export(store, "zebra two"), "3")
    assert files_with_the_text() == ["graphstore.sqlite"]
    async with hosted(tmp_path, "graphstore") as server:
        store = server.caller().graphstore
        await store.DeleteGraph(pb.DeleteGraphRequest(alias="zebra two", request_id="4"))
        assert "zebra" not in repr(stored_rows(tmp_path, "ann"))
    assert files_with_the_text() == []
