import pytest

from tallytree.errors import InvalidArgument, NotFound
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree_runtime.clock import now_micros
from tallytree_runtime.ids import is_id
from tests.graphstore.trees import (
    MIB,
    branch,
    chain,
    edge,
    edges,
    id_of,
    listed,
    names,
    node,
    nodes,
    save,
    whole,
)


async def test_a_first_save_creates_the_graph_and_makes_its_last_node_current(store):
    started = now_micros()
    saved = await save(store, "a>b", title="Выручка")
    graph = saved.graph
    assert (saved.added_node_count, saved.added_edge_count) == (2, 1)
    assert is_id(graph.graph_id)
    assert (graph.alias, graph.title, graph.node_count) == ("talk", "Выручка", 2)
    assert graph.current_node_id == id_of("b")
    assert started <= graph.create_time.ToMicroseconds() <= graph.update_time.ToMicroseconds()
    assert (await whole(store)).graph == graph


async def test_a_save_without_a_name_always_creates_a_graph(store):
    first, second = [(await save(store, alias="")).graph for _ in range(2)]
    assert first.graph_id != second.graph_id
    assert (first.alias, first.current_node_id, first.node_count) == ("", "", 0)


async def test_a_caller_may_choose_the_id_and_only_the_first_title_counts(store):
    await save(store, "a", graph_id=id_of("mine"), title="first")
    graph = (await save(store, "a>b", graph_id=id_of("mine"), title="second")).graph
    assert (graph.graph_id, graph.title, graph.node_count) == (id_of("mine"), "first", 2)


async def test_held_ids_are_ignored_and_only_the_rest_is_added(store):
    await save(store, "a>b")
    saved = await save(store, "a>b>c", nodes=[node("c"), node("b", "rewritten")])
    assert (saved.added_node_count, saved.added_edge_count) == (1, 1)
    assert saved.graph.current_node_id == id_of("c")
    assert (await whole(store)).nodes[1].data_json == node("b").data_json


async def test_saving_held_nodes_again_does_not_move_the_current_node(store):
    await save(store, "a>b")
    latest = (await save(store, "b>c")).graph
    repeat = await save(store, "a>b", current_node_id=id_of("b"))
    assert repeat == pb.SaveChangesResponse(graph=latest)


async def test_any_node_can_be_made_current_with_or_without_new_ones(store):
    assert (await save(store, "a>b", current_node_id=id_of("a"))).graph.current_node_id == id_of(
        "a"
    )
    await save(store, "a>c", current_node_id=id_of("b"))
    assert await branch(store) == ["a", "b"]
    await save(store, current_node_id=id_of("c"))
    assert await branch(store) == ["a", "c"]


async def test_nodes_and_edges_may_come_in_any_order(store):
    await save(store, nodes=nodes("d c x b a"), edges=edges("c>d a>b b>c"))
    graph = await whole(store)
    assert names(graph.nodes) == ["x", "a", "b", "c", "d"]
    assert graph.graph.current_node_id == id_of("a")
    assert await branch(store, "d") == ["a", "b", "c", "d"]


async def test_an_edge_keeps_a_given_id_and_is_the_same_edge_under_another(store):
    await save(store, "a b c", edges=[edge("a", "b", edge_id=id_of("e")), edge("b", "c")])
    again = await save(store, edges=[edge("a", "b"), edge("c", "a", edge_id=id_of("e"))])
    given, derived = (await whole(store)).edges
    assert again.added_edge_count == 0
    assert given == edge("a", "b", edge_id=id_of("e"))
    assert is_id(derived.edge_id)


async def test_an_exact_repeat_within_a_request_counts_once(store):
    saved = await save(store, nodes=nodes("a b") * 2, edges=edges("a>b") * 2)
    assert (saved.added_node_count, saved.added_edge_count) == (2, 1)


async def test_the_store_sets_a_nodes_time_and_parent(store):
    started = now_micros()
    await save(store, nodes=[node("a", create_time={"seconds": 1}, parent_node_id=id_of("x"))])
    [stored] = (await whole(store)).nodes
    assert stored.create_time.ToMicroseconds() >= started
    assert stored.parent_node_id == ""


async def test_two_graphs_may_hold_one_node_id(store):
    await save(store, "a>b")
    await save(store, "b>a", alias="other")
    assert await branch(store) == ["a", "b"]
    assert await branch(store, alias="other") == ["b", "a"]


@pytest.mark.parametrize("alias", ["talk", "not yet created"])
@pytest.mark.parametrize(
    ("paths", "kind", "reason"),
    [
        ("unknown>x", NotFound, "PARENT_NOT_FOUND"),
        ("theirs>x", NotFound, "PARENT_NOT_FOUND"),
        ("elsewhere>x", InvalidArgument, "PARENT_IN_OTHER_GRAPH"),
        ("x>unknown", NotFound, "NODE_NOT_FOUND"),
        ("x>x", InvalidArgument, "CYCLE"),
        ("x>y>x y>z", InvalidArgument, "CYCLE"),
        ("x>z y>z", InvalidArgument, "SECOND_PARENT"),
    ],
)
async def test_a_bad_parent_stores_nothing_not_even_a_new_graph(
    store, stranger, refused, alias, paths, kind, reason
):
    await save(store, "a>b")
    await save(store, "elsewhere", alias="other")
    await save(stranger, "theirs")
    with refused(kind, reason):
        await save(store, paths, alias=alias, nodes=nodes("x y z"), request_id="r")


@pytest.mark.parametrize(
    ("paths", "reason"),
    [
        ("0>0", "CYCLE"),
        ("1>0", "CYCLE"),
        ("39>7", "CYCLE"),
        ("39>x>y>3", "CYCLE"),
        ("x>0", "SECOND_PARENT"),
        ("3>9", "SECOND_PARENT"),
        ("side>9", "SECOND_PARENT"),
        ("x>y>x y>5", "SECOND_PARENT"),
    ],
)
async def test_a_stored_node_never_gets_another_parent(store, refused, paths, reason):
    await save(store, f"{chain(40)} 8>side")
    with refused(InvalidArgument, reason):
        await save(store, paths)


async def test_an_unknown_current_node_stores_nothing(store, refused):
    with refused(NotFound, "NODE_NOT_FOUND"):
        await save(store, "a>b", current_node_id=id_of("unknown"))
    assert await listed(store) == []


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"alias": "talk", "graph_id": id_of("g")}, "INVALID_GRAPH_NAME"),
        ({"alias": "", "create_if_missing": False}, "INVALID_GRAPH_NAME"),
        ({"graph_id": id_of("g").upper()}, "INVALID_ID"),
        ({"current_node_id": "a"}, "INVALID_ID"),
        ({"nodes": [node("a", node_id="")]}, "INVALID_ID"),
        ({"edges": [edge("a", "b", edge_id="e")]}, "INVALID_ID"),
        ({"edges": [pb.Edge(target_node_id=id_of("a"))]}, "INVALID_ID"),
        ({"alias": "я" * 257}, "INVALID_ALIAS"),
        ({"alias": "a\0b"}, "INVALID_ALIAS"),
        ({"title": "я" * 257}, "INVALID_TITLE"),
        ({"title": "a\0b"}, "INVALID_TITLE"),
        ({"request_id": "r" * 129}, "INVALID_REQUEST_ID"),
        ({"nodes": [node("a", type="")]}, "INVALID_NODE_TYPE"),
        ({"nodes": [node("a", type="User")]}, "INVALID_NODE_TYPE"),
        ({"nodes": [node("a", type="user\n")]}, "INVALID_NODE_TYPE"),
        ({"nodes": [node("a", type="u" * 65)]}, "INVALID_NODE_TYPE"),
        ({"nodes": [node("a", "я" * (MIB // 2))]}, "NODE_TOO_LARGE"),
        ({"nodes": [node("a", "one"), node("a", "two")]}, "DUPLICATE_ID"),
        ({"edges": [edge("a", child, edge_id=id_of("e")) for child in "bc"]}, "DUPLICATE_ID"),
    ],
)
async def test_a_malformed_request_stores_nothing(store, refused, fields, reason):
    with refused(InvalidArgument, reason):
        await save(store, "a b c", **fields)


@pytest.mark.parametrize(
    ("data", "saying"),
    [
        ("{", "line 1 column 2"),
        (" ", "Expecting value"),
        ("{} {}", "Extra data"),
        ("[1]", "JSON object"),
        ("null", "JSON object"),
        ('{"n": NaN}', "no NaN"),
        ('{"n": [-Infinity]}', "no -Infinity"),
        ('{"text": "a\0b"}', "control character"),
        ("\ufeff{}", "BOM"),
        pytest.param('{"n":' + "[" * 100_000 + "]" * 100_000 + "}", "too deeply", id="deep"),
    ],
)
async def test_data_that_is_not_a_json_object_is_refused_with_the_cause(
    store, refused, data, saying
):
    with refused(InvalidArgument, "INVALID_NODE_DATA", saying):
        await save(store, nodes=[node("good"), node("bad", data_json=data)])


@pytest.mark.parametrize(
    "data",
    [
        '{"id": 9007199254740993, "sum": 12345678901234567.890, "far": 1E999, "zero": -0}',
        pytest.param('{"n": ' + "9" * 5000 + "}", id="5000 digits"),
        ' {\r\n\t"b" : 1, "a": 2, "a": "北京 \\u5317 🌳"} ',
        r'{"text": "nul \u0000, lone \ud83d and \udc00, paired \ud83c\udf33"}',
        '{"text": {"not": "a string"}}',
        pytest.param('{"text":"' + "x" * (MIB - 11) + '"}', id="exactly 1 MiB"),
    ],
)
async def test_data_comes_back_byte_for_byte(store, data):
    await save(store, nodes=[node("a", data_json=data, type="tool.result_2")])
    [stored] = (await whole(store)).nodes
    assert (stored.type, stored.data_json) == ("tool.result_2", data)


async def test_empty_data_means_an_empty_object(store):
    await save(store, nodes=[node("a", data_json="")])
    assert (await whole(store)).nodes[0].data_json == "{}"


async def test_any_text_is_an_alias_of_its_own(store):
    aliases = ["talk", "Talk", "talk ", "t%", "'; --", "会话\n一", "🌳" * 256, id_of("g")]
    for number, alias in enumerate(aliases):
        await save(store, str(number), alias=alias)
    for number, alias in enumerate(aliases):
        assert await branch(store, alias=alias) == [str(number)]
