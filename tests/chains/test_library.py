"""Stored chains, their inputs, and /run."""

from datetime import date

import pytest

from tallytree import AsyncClient, paginate_async
from tallytree.chains import AsyncChains
from tallytree.errors import (
    AlreadyExists,
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    ResourceExhausted,
)
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.chains import store
from tests.chains.building import approval, count_in, counter, end, graph, line
from tests.support.errors import fails_with

INPUTS = {
    "n": {"type": "integer"},
    "rate": {"type": "number", "default": 0.5},
    "on": {"type": "boolean", "default": False},
    "day": {"type": "date", "default": None},
    "tags": {"type": "json", "default": ["a"]},
    "region": {"default": "north", "options": ["north", "south"]},
}
TYPED = graph("start done", start={"inputs": INPUTS}, done=end("{{ input.region }}"))


async def test_revisions_are_kept_and_a_run_pins_its_own(chains, client, ann):
    first, second = (line(ok=approval(), done=end(word)).text for word in ("One.", "Two."))
    assert [(await chains.put(first)).revision for _ in range(2)] == [1, 1]
    waiting = await chains.run("test")
    with fails_with(FailedPrecondition, "CHAIN_CHANGED"):
        await chains.put(second, expected_revision=0)
    assert (await chains.put(second, expected_revision=1)).revision == 2
    assert [(await chains.get("test", revision=n)).text for n in (1, 0)] == [first, second]
    assert [(chain.revision, chain.text) for chain in await chains.list()] == [(2, "")]
    await chains.run(text=second)

    await chains.delete("test")
    with fails_with(NotFound, "CHAIN_NOT_FOUND"):
        await chains.get("test", revision=1)
    assert (await (await client.approve(waiting.run_id)).answer()).reply == "One."
    (run,) = await ann.runs(chain="test")
    assert (run.run_id, run.chain.name, run.chain.revision) == (waiting.run_id, "test", 1)


async def test_a_users_revisions_are_bounded_until_a_chain_is_deleted(chains, server, monkeypatch):
    monkeypatch.setattr(store, "MOST_REVISIONS", 2)
    first, second, third = (line(done=end(word)).text for word in "abc")
    assert [(await chains.put(text)).revision for text in (first, second, second)] == [1, 2, 2]
    for text in (third, third.replace("test", "other")):
        with fails_with(ResourceExhausted, "CHAIN_QUOTA_EXCEEDED"):
            await chains.put(text)
    async with AsyncClient(server.address, user="one with room") as other:
        assert (await AsyncChains(other).put(third)).revision == 1
    await chains.delete("test")
    assert (await chains.put(third)).revision == 1


async def test_another_user_sees_nothing_of_a_chain(chains, server):
    await chains.put(TYPED.text)
    async with AsyncClient(server.address, user="mallory") as client:
        other = AsyncChains(client)
        assert await other.list() == []
        for call in (other.get, other.run, other.delete):
            with fails_with(NotFound, "CHAIN_NOT_FOUND"):
                await call("test")


async def test_an_invalid_chain_is_neither_stored_nor_started(chains, ann):
    text = graph("start a a").text
    for call in (chains.put(text), chains.run(text=text)):
        with fails_with(InvalidArgument, "INVALID_CHAIN", "Line 7: These edges form a cycle"):
            await call
    assert (await chains.list(), await ann.runs()) == ([], [])


async def test_a_repeated_request_runs_once(run, tmp_path, user):
    chain = line(add=counter(tmp_path / "n"))
    first, second = [await run(chain, request_id="once") for _ in range(2)]
    assert (first, count_in(tmp_path / "n")) == (second, 1)
    assert first.nodes["add"] == {"count": 1, "user": user}
    with fails_with(AlreadyExists, "REQUEST_ID_REUSED"):
        await run(TYPED, request_id="once")


async def test_inputs_take_their_declared_types(run, chains):
    result = await run(TYPED, inputs={"n": "3", "on": True, "day": date(2024, 3, 31)})
    defaults = {"rate": 0.5, "tags": ["a"], "region": "north"}
    assert result.nodes["start"] == {"n": 3, "on": True, "day": "2024-03-31", **defaults}
    form = (await chains.validate(TYPED.text)).graph.inputs
    assert [each.name for each in form if each.required] == ["n"]
    assert [each.default_text for each in form] == ["", "0.5", "false", "", '["a"]', "north"]


@pytest.mark.parametrize(
    ("inputs", "saying"),
    [
        ({}, "'n' is required"),
        ({"n": "1.5"}, "a whole number"),
        ({"n": 1, "rate": "NaN"}, "a number"),
        ({"n": 1, "day": "31/03/24"}, "a date"),
        ({"n": 1, "region": "west"}, "one of north, south"),
        ({"n": 1, "regoin": "south"}, "Did you mean 'region'"),
    ],
)
async def test_a_wrong_input_is_refused(run, inputs, saying):
    with fails_with(InvalidArgument, "INVALID_INPUT", saying):
        await run(TYPED, inputs=inputs)


async def test_run_is_a_command_of_the_conversation(chains, client, ann):
    await chains.put(TYPED.text)
    answer = await client.ask("""/run test n=1 region=south tags='["a b"]'""")
    command, reply = await ann.nodes(answer.conversation_id)
    assert (command["type"], command["name"]) == ("command", "run")
    assert (reply["text"], reply["chain"], reply["chain_revision"]) == ("south", "test", 1)

    assert "- test" in (await client.ask("/run")).reply
    unknown, lacking = await client.ask("/run tset"), await client.ask("/run test n")
    assert (unknown.status, unknown.problem.reason) == ("declined", "CHAIN_NOT_FOUND")
    assert "- test" in unknown.reply
    assert (lacking.status, lacking.problem.reason) == ("declined", "INVALID_INPUT")


async def test_commands_are_listed_as_help_lists_them(client):
    pages = paginate_async(client.orchestrator.ListCommands, pb.ListCommandsRequest(page_size=4))
    commands = [command async for page in pages for command in page.commands]
    assert [each.help for each in commands] == (await client.ask("/help")).reply.splitlines()[1:]
    assert {each.name for each in commands if each.takes_meeting_token} == {"meet", "teams"}
    russian = await client.orchestrator.ListCommands(pb.ListCommandsRequest(language="ru"))
    assert "цепочек" in next(each.help for each in russian.commands if each.name == "run")
