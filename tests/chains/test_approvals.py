"""Runs that wait for a person, over RespondToRun and in a conversation."""

import pytest

from tallytree import AsyncClient
from tallytree.chains import AsyncChains
from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tests.chains.building import (
    approval,
    code,
    count_in,
    counter,
    end,
    graph,
    line,
    ran,
    reason,
    skipped,
)
from tests.support.errors import fails_with


def two_at_once(**more):
    asking = {name: approval(f"Do {name}?", is_async=True) for name in ("a", "b")}
    return graph("start a do_a done", "start b do_b done", done=end("Over."), **asking | more)


async def test_each_answer_reaches_its_own_approval(run, client, chains, server):
    waiting = await run(two_at_once())
    a, b = waiting.answer.approvals
    assert (waiting.status, a.description, b.description) == ("waiting", "Do a?", "Do b?")
    async with AsyncClient(server.address, user="mallory") as other:
        with fails_with(NotFound, "RUN_NOT_FOUND"):
            await other.approve(waiting.run_id, input_id=a.input_id)

    await client.approve(waiting.run_id, input_id=b.input_id)
    half = await chains.result(waiting.run_id)
    assert (ran(half), half.answer.approvals) == (["start", "b", "do_b"], (a,))
    await client.reject(waiting.run_id, "too early", input_id=a.input_id)
    result = await chains.result(waiting.run_id)
    assert (ran(result), skipped(result)) == (["start", "b", "do_b", "a", "done"], {"do_a"})
    assert result.nodes["a"] == {"approved": False, "reason": "too early", "arguments": {}}


async def test_a_conversation_can_answer_an_approval_that_an_earlier_pause_left_open(
    chains, client, ann
):
    await chains.put(two_at_once(do_b=approval("Really?", is_async=True)).text)
    asked = await client.ask("/run test")
    here = {"conversation_id": asked.conversation_id}
    second = await client.ask(f"approve {asked.approvals[1].input_id[:8]}", **here)
    assert [each.description for each in second.approvals] == ["Do a?", "Really?"]
    await client.ask("approve", **here)
    assert (await client.ask("yes", **here)).reply == "Over."
    pauses = ["approval", "approval", "decision"] * 2 + ["approval", "decision"]
    assert await ann.line(asked.conversation_id) == ["command", *pauses, "assistant"]


async def test_a_rejection_stops_an_action_that_another_edge_leads_to(run, client, chains):
    waiting = await run(graph("start act", "start ok act", ok=approval()))
    await client.reject(waiting.run_id)
    result = await chains.result(waiting.run_id)
    assert (result.status, skipped(result)) == ("succeeded", {"act"})
    assert "You rejected ok" in result.message


async def test_a_rejection_may_fail_the_run_or_take_another_branch(run, client, chains):
    waiting = await run(line(ok=approval(if_rejected="fail", retries=1)))
    await client.reject(waiting.run_id, "no budget")
    assert reason(await chains.result(waiting.run_id)) == "REJECTED"

    edges = ("ok", "yes", "nodes['ok']['approved']"), ("ok", "no", "not nodes['ok']['approved']")
    waiting = await run(graph("start ok", *edges, ok=approval(if_rejected="continue")))
    await client.reject(waiting.run_id)
    assert ran(await chains.result(waiting.run_id)) == ["start", "ok", "no"]


async def test_an_edit_keeps_the_form_of_the_arguments(run, client, chains):
    arguments = {"limit": "{{ 2 + 3 }}", "to": "sales"}
    chain = line(ok=approval(arguments=arguments), done=end("{{ nodes.ok.arguments }}"))
    waiting = await run(chain)
    for wrong in ({"limit": "many"}, {"other": 1}):
        with fails_with(InvalidArgument, "INVALID_EDIT"):
            await client.edit(waiting.run_id, wrong)
    await client.edit(waiting.run_id, {"limit": 7})
    assert (await chains.result(waiting.run_id)).message == '{"limit": 7, "to": "sales"}'


async def test_a_loop_asks_once_for_each_iteration(run, client, chains, tmp_path):
    chain = line(
        ok=approval("Round {{ iteration }}?", loop={"max": 3, "interval_ms": 0}),
        act=counter(tmp_path / "n"),
    )
    result, asked = await run(chain), []
    while result.status == "waiting":
        asked.append(result.answer.approvals[0].description)
        await client.approve(result.run_id)
        result = await chains.result(result.run_id)
    assert (asked, count_in(tmp_path / "n")) == (["Round 1?", "Round 2?", "Round 3?"], 1)


async def test_an_approval_in_its_turn_does_not_wait_for_a_loop(run, client, chains):
    poll = code("{}", is_async=True, loop={"interval_ms": 10, "until": "'ok' in nodes"})
    waiting = await run(graph("start poll done", "start ok done", poll=poll, ok=approval()))
    assert waiting.status == "waiting"
    await client.approve(waiting.run_id)
    result = await chains.result(waiting.run_id)
    polls = [step.iteration for step in result.steps if step.node == "poll"]
    assert (polls, ran(result)[-1]) == (list(range(1, len(polls) + 1)), "done")


async def test_an_async_approval_does_not_hold_up_a_loop(run):
    poll = code("{}", is_async=True, loop={"interval_ms": 10, "max": 3})
    waiting = await run(graph("start ok", "start poll", poll=poll, ok=approval(is_async=True)))
    assert (waiting.status, ran(waiting).count("poll")) == ("waiting", 3)


# With the start and the counter, these end a batch of records before, at and after the pause.
@pytest.mark.parametrize("iterations", [97, 98, 205])
async def test_after_a_restart_a_run_goes_on_from_its_approval(another, user, tmp_path, iterations):
    before, action = tmp_path / "before", tmp_path / "action"
    busy = code("{'n': iteration}", loop={"max": iterations, "interval_ms": 0})
    chain = line(add=counter(before), busy=busy, ok=approval(), act=counter(action))
    async with another() as person, AsyncClient(person.server.address, user=user) as client:
        waiting = await chain.run_async(client)
    async with another() as person, AsyncClient(person.server.address, user=user) as client:
        await client.approve(waiting.run_id)
        result = await AsyncChains(client).result(waiting.run_id)
        with fails_with(FailedPrecondition, "INPUT_NOT_PENDING"):
            await client.approve(waiting.run_id)
    assert (count_in(before), count_in(action)) == (1, 1)
    assert ran(result) == ["start", "add", *["busy"] * iterations, "ok", "act"]
