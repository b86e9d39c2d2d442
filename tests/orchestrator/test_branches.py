import asyncio
from collections import Counter

from tallytree.errors import NotFound
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tests.orchestrator.people import Person, rows_of
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.shop import reference_rows


async def test_a_sibling_does_not_inherit_a_filter(ann, shop):
    root = await ann.answer("total by status")
    here = {"conversation_id": root.conversation_id, "parent_node_id": root.node_id}

    retail = await ann.answer("only retail", **here)
    weekly = await ann.answer("by week", **here)

    by_status = "SELECT status, SUM(total) FROM orders WHERE channel = 'retail' GROUP BY 1"
    assert sorted(rows_of(retail)) == reference_rows(shop, by_status)
    ((everything,),) = reference_rows(shop, "SELECT SUM(total) FROM orders")
    assert sum(row[-1] or 0 for row in rows_of(weekly)) == everything
    assert "retail" not in weekly.results[0].sql


async def test_a_follow_up_finds_the_page_and_source_past_other_talk(ann):
    first = await ann.answer("orders by delivery city", source="parcels")
    await ann.answer("thanks", conversation_id=first.conversation_id)

    refined = await ann.answer("only Lima", conversation_id=first.conversation_id)

    assert rows_of(refined) == [("Lima", 2)]
    assert len({node["source_id"] for node in await ann.nodes(first.conversation_id)}) == 1


async def test_a_parent_from_another_conversation_is_refused(ann):
    one, other = await ann.answer("hello"), await ann.answer("hello")

    with fails_with(NotFound, "NODE_NOT_FOUND"):
        await ann.ask("hello", conversation_id=one.conversation_id, parent_node_id=other.node_id)
    assert await ann.line(one.conversation_id) == ["user", "assistant"]


async def test_an_alias_is_created_on_first_use_and_from_start_adds_a_root(ann):
    first = await ann.invoke("hello\n" + "there " * 50, conversation_alias="日报")
    events = await ann.ask("hello", conversation_alias="日报", from_start=True)

    place = events[0].context_snapshot
    assert (place.conversation_id, place.parent_node_id) == (first.conversation_id, "")
    assert [node["parent"] for node in await ann.nodes(first.conversation_id)].count("") == 2
    (graph,) = await ann.graphs()
    assert graph.title.startswith("hello there there")
    assert len(graph.title) == 80


async def test_64_clients_in_one_conversation_lose_and_double_nothing(server, user, ann):
    clients = [Person(server, user) for _ in range(64)]

    runs = await asyncio.gather(
        *(client.invoke("orders by channel", conversation_alias="busy") for client in clients)
    )

    assert {run.answer.status for run in runs} == {pb.ANSWER_STATUS_ANSWERED}
    (conversation_id,) = {run.conversation_id for run in runs}
    nodes = {node["id"]: node for node in await ann.nodes(conversation_id)}
    assert Counter(node["type"] for node in nodes.values()) == {"user": 64, "assistant": 64}
    assert all(nodes[run.answer.node_id]["parent"] == run.message_node_id for run in runs)


async def test_two_simultaneous_replies_to_one_node_survive_a_restart(tmp_path, shop):
    settings = {"data": (str(shop),)}
    async with hosted(tmp_path, "orchestrator", "graphstore", "sqlgen", **settings) as server:
        ann = Person(server, "ann")
        root = await ann.answer("total by status")
        here = {"conversation_id": root.conversation_id, "parent_node_id": root.node_id}
        runs = await asyncio.gather(
            ann.invoke("only retail", **here), ann.invoke("by week", **here)
        )

    async with hosted(tmp_path, "orchestrator", "graphstore", "sqlgen", **settings) as server:
        ann = Person(server, "ann")
        parents = {node["id"]: node["parent"] for node in await ann.nodes(root.conversation_id)}
        assert len(parents) == 6
        for run in runs:
            assert parents[parents[run.answer.node_id]] == root.node_id
            assert await ann.get(run.run_id) == run
