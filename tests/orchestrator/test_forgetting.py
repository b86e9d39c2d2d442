"""What is forgotten reaches no model, by any of the nodes that held it."""

from tallytree.memory.v1 import memory_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.history.grounds import Grounds
from tallytree_runtime.home import read_service_key
from tests.client import ambiguity
from tests.orchestrator.people import orchestrator_beside
from tests.support.hosting import hosted
from tests.support.shop import make_database

HERE = {"conversation_alias": "here"}


async def test_a_forgotten_fact_leaves_the_prompts_of_its_branch(chatter, model):
    model.add("A penguin walks in.", "It is Zembla.", "Zembla again!", "All about Zembla.", "Ha.")
    await chatter.answer("tell me a joke", **HERE)
    stated = await chatter.invoke("my region is Zembla", **HERE)
    for text in ("/memories", "what is my region?", "tell me a riddle", "/summarize"):
        await chatter.answer(text, **HERE)
    await chatter.answer("/forgte my region is Zembla", **HERE)
    assert "Zembla" in model.requests[2].text

    await chatter.forget("Zembla")
    model.otherwise = "Fine."
    await chatter.answer("tell me another joke", **HERE)
    await chatter.answer("/summarize", **HERE)
    await chatter.answer("tell me a joke", parent_node_id=stated.message_node_id, **HERE)

    assert len(model.requests) == 7
    assert all("Zembla" not in r.text and "penguin" in r.text for r in model.requests[4:])


async def test_a_fact_that_was_drawn_after_the_reply_takes_its_message_along(chatter, model):
    model.add("Zembla sounds cold.", "Who rules Zembla?", "A penguin walks in.", "Ha.")
    run = await chatter.invoke("greetings from Zembla, tell me a joke", **HERE)
    drawn = memory_pb2.Memory(
        text="I am in Zembla",
        source_graph_id=run.conversation_id,
        source_node_id=run.message_node_id,
    )
    await chatter.peers.memory.AddMemories(memory_pb2.AddMemoriesRequest(memories=[drawn]))

    await chatter.answer("tell me a riddle", **HERE)

    await chatter.answer("/forget Zembla")
    for _ in range(2):
        await chatter.answer("tell me a joke", **HERE)

    assert not any("Zembla" in request.text for request in model.requests[2:])
    assert "penguin" in model.requests[3].text


async def test_a_forgotten_line_leaves_its_meetings_summary(chatter, model):
    model.add("Omar will hire drivers.", "Ha.", "The launch moves.")
    await chatter.bring_meeting(**HERE)
    await chatter.answer("/summarize", **HERE)

    await chatter.forget("drivers")
    await chatter.answer("tell me a joke", **HERE)
    model.otherwise = "Short."
    await chatter.answer("/summarize", **HERE)

    assert "drivers" in model.requests[0].text
    assert not any("drivers" in request.text for request in model.requests[1:])
    assert "12 May" in model.requests[-1].text


async def test_the_model_is_offered_messages_but_no_commands_or_decisions(
    server, tmp_path, user, model
):
    model.otherwise = lambda request: {"facts": []} if request.schema else "Fine."
    key = {"service_key": read_service_key(server.settings)}
    async with hosted(tmp_path / "memory", "memory", **key, **model.settings) as memory:
        beside = {"memory_address": memory.address, **model.settings}
        async with orchestrator_beside(server, tmp_path / "home", user, **beside) as ann:
            waiting = await ann.invoke("orders by channel", review=True)
            await ann.decide(waiting, "reject I have always hated Zembla")
            await ann.answer("/help I have been to Ruritania")
            await ann.answer("I have been to Lilliput", skip_memory=True)
            await ann.answer("my region is north")
        await memory.caller(user).memory.ListMemories(memory_pb2.ListMemoriesRequest())

    (read,) = [request.text for request in model.requests if request.schema]
    assert "my region is north" in read


async def test_deleting_runs_stops_a_waiting_one_and_spares_other_users(tmp_path):
    trips = make_database(tmp_path / "trips.sqlite", ambiguity.SCHEMA)
    async with hosted(tmp_path / "home", data=(str(trips),)) as server:
        ann, ben = (server.caller(name).orchestrator for name in ("ann", "ben"))
        run = (await ann.Invoke(pb.AskRequest(text=ambiguity.QUESTION, skip_memory=True))).run
        assert run.state == pb.RUN_STATE_AWAITING_INPUT
        request = pb.DeleteRunsRequest(conversation_id=run.conversation_id)
        counts = [(await user.DeleteRuns(request)).deleted_run_count for user in (ben, ann, ann)]
        assert counts == [0, 1, 0]
        assert not (await ann.ListRuns(pb.ListRunsRequest())).runs


def test_what_rests_on_several_readings_of_a_meeting_rests_on_the_fullest():
    readings = Grounds(meeting_sizes=frozenset(("weekly", size) for size in range(1, 51)))
    assert readings.as_data()["meeting_sizes"] == {"weekly": 50}
