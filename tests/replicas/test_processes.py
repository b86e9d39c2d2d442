"""Two real replicas of every service, with homes of their own, on one PostgreSQL."""

import signal
from contextlib import AsyncExitStack

import pytest

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tests.memory.calls import DISH, add, listed
from tests.orchestrator.conftest import PARCELS
from tests.orchestrator.people import AMBIGUOUS, Person, prose
from tests.support.hosting import Hosted
from tests.support.processes import Command
from tests.support.scripted_model import Reply, ScriptedModel, Stall
from tests.support.shop import make_database
from tests.support.stores import new_store
from tests.support.waiting import eventually

JOKE = {"text": "tell me a joke", "skip_memory": True}


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="module")
async def replicas(tmp_path_factory, model):
    """They start together, and so migrate at once. Nothing here searches, so neither embeds."""
    data = make_database(tmp_path_factory.mktemp("data") / "parcels.sqlite", PARCELS)
    settings = new_store("postgres") | model.settings | {"run_lease_seconds": 2}
    settings |= {"planner": "builtin", "embedding_model": tmp_path_factory.getbasetemp() / "none"}
    async with AsyncExitStack() as stack:
        commands = [Command(tmp_path_factory.mktemp("replica"), **settings) for _ in "ab"]
        processes = [stack.enter_context(c.up("--data", data, wait=False)) for c in commands]
        people = [Person(Hosted(p.wait_until_serving().address, None), None) for p in processes]
        for person in people:
            stack.push_async_callback(person.close)
        yield processes[0], *people
        assert not [path for command in commands for path in command.home.glob("*.sqlite")]


async def test_a_frozen_worker_is_replaced_and_changes_nothing_when_it_wakes(replicas, model):
    first, one, two = replicas
    model.add(Reply(stall := Stall(), "Stale."), "Fresh.")
    run = await one.start(**JOKE)
    await stall.reached()
    first.process.send_signal(signal.SIGSTOP)
    try:
        events = await two.watch(run.run_id)
        stall.release()
    finally:
        first.process.send_signal(signal.SIGCONT)

    async def has_given_up():
        return "run taken by another worker" in first.output

    await eventually(has_given_up)
    assert (prose(events), await one.watch(run.run_id)) == ("Fresh.", events)
    assert await one.line(run.conversation_id) == ["user", "assistant"]


async def test_after_kill_9_the_other_has_everything_and_goes_on(replicas, model):
    first, one, two = replicas
    page = await one.answer("total by billing city", skip_memory=True)
    waiting = await one.invoke(**AMBIGUOUS, skip_memory=True)
    model.add(Reply(stall := Stall()), "Second try.")
    going = await one.start(**JOKE)
    await stall.reached()
    await add(one.peers.memory, DISH)
    first.kill()

    assert prose(await two.watch(going.run_id)) == "Second try."
    assert await two.line(going.conversation_id) == ["user", "assistant"]
    assert (await two.decide(waiting, "1")).state == pb.RUN_STATE_SUCCEEDED
    assert await listed(two.peers.memory) == [DISH]
    saved = await two.peers.sqlgen.GetPage(sqlgen_pb2.GetPageRequest(page_id=page.page_id))
    assert saved.page.page_id == page.page_id
    follow_up = {"conversation_id": page.conversation_id, "skip_memory": True}
    assert (await two.answer("only Oslo", **follow_up)).page_id
