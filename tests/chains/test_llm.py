from tallytree.chains import AsyncChains
from tests.chains.building import code, graph, line, reason
from tests.support.scripted_model import Reply, Stall


def llm(prompt="Hello.", **fields):
    return {"type": "llm", "prompt": prompt, **fields}


async def test_a_reply_streams_under_its_nodes_name_with_its_options(with_model, model):
    stall = Stall()
    model.add(Reply("<think>hidden</think>So far", stall, " and the rest."))
    options = {"model": "other", "temperature": 0.7, "max_tokens": 33, "output": "markdown"}
    chain = line(say=llm("About {{ input.topic }}", system="Be brief.", **options))
    chains, said = AsyncChains(with_model), ""
    async with chains.stream(text=chain.text, inputs={"topic": "tea"}) as stream:
        async for event in stream:
            if event.HasField("node_delta"):
                assert event.node_delta.node == "say"
                said += event.node_delta.text
                stall.release()
    assert said == "So far and the rest."
    assert (await chains.result(stream.run_id)).nodes["say"] == {"text": said}
    (request,) = model.requests
    assert [request.body[key] for key in ("model", "temperature", "max_tokens")] == [
        "other",
        0.7,
        33,
    ]
    assert request.text == "Be brief.\n\nReply in Markdown.\nAbout tea"


async def test_json_is_found_in_prose_and_never_completed(with_model, model):
    model.add("No idea.", Reply('{"mood": "b', finish="length"), 'Here: ```{"mood": "glad"}```')
    chain = line(ask=llm(output="json", retries=2, retry_interval_ms=0))
    result = await chain.run_async(with_model)
    assert result.nodes["ask"] == {"mood": "glad"}
    assert [step.status for step in result.steps[1:]] == ["failed", "failed", "succeeded"]


async def test_a_failure_elsewhere_hangs_up_on_the_model(with_model, model, tmp_path):
    model.add(Reply("So far", Stall()))
    gate = tmp_path / "gate"
    waiting = {"type": "count", "arguments": {"file": str(tmp_path / "n"), "gate": str(gate)}}
    chain = graph(
        "start say", "start wait bad", say=llm(is_async=True), wait=waiting, bad=code("1 / 0")
    )
    async with AsyncChains(with_model).stream(text=chain.text) as stream:
        async for event in stream:
            if event.HasField("node_delta"):
                gate.touch()
    await model.disconnected()
    assert event.error.failed_node == "bad"


async def test_with_no_model_a_node_fails_unless_it_has_a_stand_in(run):
    assert reason(await run(line(say=llm()))) == "MODEL_NOT_SET"
    result = await run(line(say=llm(without_model="Number {{ iteration }}")))
    assert result.nodes["say"] == {"text": "Number 1"}
