from tallytree.common.v1.common_pb2 import Clock
from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.model.messages import estimate_tokens
from tests.orchestrator.people import kinds, prose, tool_results, until_it_speaks
from tests.support.scripted_model import Reply, Stall
from tests.support.shop import reference_rows


async def test_the_reply_streams_while_the_model_writes(chatter, model):
    stall = Stall()
    model.add(Reply("<think>hidden</think>", "Once", stall, *[" more"] * 500))

    stream = chatter.stream("tell me a joke")
    first = await until_it_speaks(stream)
    stall.release()
    events = [first, *[event async for event in stream]]

    assert first.content_delta.text == "Once"
    assert prose(events) == events[-1].complete.reply == "Once" + " more" * 500
    assert kinds(events).count("content_delta") < 250


async def test_text_that_turns_out_to_be_reasoning_is_taken_back(chatter, model):
    stall = Stall()
    model.add(Reply("Let me think.", stall, "</think>", "Hello."))

    stream = chatter.stream("tell me a joke")
    first = await until_it_speaks(stream)
    stall.release()
    events = [first, *[event async for event in stream]]

    assert prose(events) == events[-1].complete.reply == "Hello."


async def test_the_model_sees_its_own_branch_and_the_recalled_facts(chatter, model):
    model.add("Root reply.", "Left reply.", "North.")
    await chatter.answer("my region is north")
    root = await chatter.answer("tell me a joke")
    here = {"conversation_id": root.conversation_id, "parent_node_id": root.node_id}
    await chatter.answer("tell me a riddle", **here)

    answer = await chatter.answer("what is my region?", **here)

    system, *dialog = (message["content"] for message in model.requests[-1].messages)
    assert dialog == ["tell me a joke", "Root reply.", "what is my region?"]
    assert "my region is north" in system
    assert len(answer.used_memory_ids) == 1


async def test_the_tools_reach_the_real_services(chatter, model, shop):
    await chatter.answer("my region is north")
    calls = [
        ("current_time", {}),
        ("recall", {"query": "my region"}),
        ("search_catalog", {"query": "payments"}),
        ("query", {"sql": "SELECT SUM(amount) AS paid FROM payments"}),
    ]
    model.add(Reply("Looking.", tool_calls=calls), "Done.")

    clock = Clock(now="2024-03-31T18:00", time_zone="Asia/Shanghai")
    events = await chatter.ask("tell me a joke", clock=clock)

    time, facts, catalog, query = tool_results(model.requests[-1])
    assert time["now"] == "2024-03-31T18:00:00+08:00"
    assert facts == {"facts": ["my region is north"]}
    assert "payments" in [table["name"] for table in catalog["tables"]]
    assert [tuple(query["rows"][0])] == reference_rows(shop, "SELECT SUM(amount) FROM payments")
    assert prose(events) == events[-1].complete.reply == "Looking.\n\nDone."


async def test_a_bad_tool_call_goes_back_to_the_model(chatter, model, shop):
    calls = [("shell", {}), ("query", {"sql": 1}), ("query", {"sql": "DELETE FROM payments"})]
    model.add(Reply(tool_calls=calls), "I can't.")

    answer = await chatter.answer("tell me a joke")

    assert [list(result) for result in tool_results(model.requests[-1])] == [["error"]] * 3
    assert answer.reply == "I can't."
    assert reference_rows(shop, "SELECT COUNT(*) FROM payments") == [(6,)]


async def test_a_model_that_always_wants_another_round_is_stopped_after_5(chatter, model):
    model.otherwise = Reply(tool_calls=[("current_time", {})])

    events = await chatter.ask("tell me a joke")

    answer = events[-1].complete
    assert len(model.requests) == 5
    assert (answer.status, answer.problem.reason) == (pb.ANSWER_STATUS_DECLINED, "TOO_MANY_ROUNDS")
    assert "stopped after 5 rounds" in prose(events)


async def test_results_are_cut_to_the_token_limit(another, model):
    model.add(Reply(tool_calls=[("query", {"sql": "SELECT * FROM readings"})]), "Done.")
    async with another(**model.settings, model_input_tokens=1500) as ann:
        answer = await ann.answer("tell me a joke", source="readings")
        too_long = await ann.answer("haha " * 1500)

    assert answer.reply == "Done."
    assert max(estimate_tokens(request.text) for request in model.requests) < 1500
    assert model.requests[1].messages[-1]["content"].endswith("[the rest was cut]")
    assert too_long.problem.reason == "PROMPT_TOO_LONG"


async def test_a_reply_that_breaks_off_is_an_error_with_its_partial_text(chatter, model):
    model.add(Reply("So far", finish=None), "Fine.")

    failed = await chatter.answer("tell me a joke")
    await chatter.answer("tell me a riddle", conversation_id=failed.conversation_id)

    assert (failed.status, failed.problem.reason) == (pb.ANSWER_STATUS_ERROR, "MODEL_UNAVAILABLE")
    node = (await chatter.nodes(failed.conversation_id))[1]
    assert (node["status"], node["partial_text"]) == ("failed", "So far")
    assert [message["role"] for message in model.requests[-1].messages] == ["system", "user"]


async def test_a_reply_that_cannot_be_saved_is_not_reported_as_saved(chatter, model):
    stall = Stall()
    model.add(Reply(stall, "Too late."))
    started = await chatter.start("tell me a joke")
    await stall.reached()

    deletion = graphstore_pb2.DeleteGraphRequest(graph_id=started.conversation_id)
    await chatter.peers.graphstore.DeleteGraph(deletion)
    stall.release()
    run = await chatter.finished(started.run_id)

    assert (run.state, run.answer.node_id) == (pb.RUN_STATE_FAILED, "")
    assert await chatter.graphs() == []
