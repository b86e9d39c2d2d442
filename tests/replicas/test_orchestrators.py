"""Two orchestrators with homes of their own, on one PostgreSQL."""

import asyncio

import pytest
from structlog.testing import capture_logs

from tallytree.errors import ResourceExhausted, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.ids import new_id
from tests.orchestrator.conftest import PARCELS
from tests.orchestrator.people import AMBIGUOUS, orchestrator_beside, prose, until_it_speaks
from tests.support.databases import DATABASES
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.scripted_model import Reply, Stall
from tests.support.shop import make_database
from tests.support.stores import new_store
from tests.support.waiting import eventually

JOKE = {"text": "tell me a joke", "skip_memory": True}


@pytest.fixture(scope="module")
def store():
    return new_store("postgres")


@pytest.fixture(scope="module")
async def peers(tmp_path_factory, store):
    home = tmp_path_factory.mktemp("peers")
    parcels = make_database(tmp_path_factory.mktemp("data") / "parcels.sqlite", PARCELS)
    async with hosted(home, "graphstore", "sqlgen", data=(str(parcels),), **store) as server:
        yield server


@pytest.fixture
def replica(peers, store, model, tmp_path):
    user = new_id()
    return lambda **settings: orchestrator_beside(
        peers, tmp_path / new_id(), user, **store | model.settings | settings
    )


@pytest.fixture
async def both(replica):
    async with replica(user_active_runs=2) as one, replica(user_active_runs=2) as two:
        yield one, two


async def test_a_run_is_watched_live_through_the_other(both, model):
    one, two = both
    model.add(Reply("So far", stall := Stall(), ", so good."))
    run = await one.start(**JOKE)
    stream = two.follow(run.run_id)
    assert (await until_it_speaks(stream)).content_delta.text == "So far"
    stall.release()
    assert prose([event async for event in stream]) == ", so good."
    assert await two.watch(run.run_id) == await one.watch(run.run_id)


async def test_a_run_is_cancelled_through_the_other(both, model):
    one, two = both
    model.add(Reply(stall := Stall()))
    run = await one.start(**JOKE)
    await stall.reached()
    assert (await two.cancel(run.run_id)).state == pb.RUN_STATE_CANCELLED
    assert await two.line(run.conversation_id) == ["user", "error"]


async def test_of_two_answers_through_two_replicas_one_counts(both):
    one, two = both
    run = await one.invoke(**AMBIGUOUS, skip_memory=True)
    answers = await asyncio.gather(
        two.decide(run, "1"), one.decide(run, "2"), return_exceptions=True
    )
    (late,) = [answer for answer in answers if isinstance(answer, TallytreeError)]
    assert late.reason == "INPUT_NOT_PENDING"
    assert (await two.finished(run.run_id)).answer.page_id
    assert (await two.line(run.conversation_id)).count("assistant") == 1


async def test_one_request_sent_to_both_starts_one_run(both, model):
    model.add("Ha.")
    runs = await asyncio.gather(*(ann.invoke(**JOKE, request_id="r") for ann in both * 4))
    assert [run.run_id for run in await both[0].runs()] == list({run.run_id for run in runs})
    assert len(model.requests) == 1


async def test_the_cap_on_active_runs_counts_all_replicas(both, model):
    one, two = both
    model.add(Reply(Stall()), Reply(Stall()))
    waiting = await one.invoke(**AMBIGUOUS, skip_memory=True)
    assert waiting.state == pb.RUN_STATE_AWAITING_INPUT
    going = [await ann.start(**JOKE) for ann in both]
    with fails_with(ResourceExhausted, "TOO_MANY_RUNS"):
        await two.start(**JOKE)
    for run in going:
        await one.cancel(run.run_id)
    assert (await two.invoke("/help")).state == pb.RUN_STATE_SUCCEEDED


async def test_a_replica_that_stops_hands_its_runs_over(replica, model):
    model.add(Reply(stall := Stall()), "Second try.")
    async with replica() as two:
        # With so long a lease, only a handover lets the other go on.
        async with replica(shutdown_grace_seconds=0.1, run_lease_seconds=3600) as one:
            run = await one.start(**JOKE)
            await stall.reached()
        assert prose(await two.watch(run.run_id)) == "Second try."
        assert await two.line(run.conversation_id) == ["user", "assistant"]


async def test_a_run_outlives_a_crash_of_the_database(both, model):
    one, two = both
    model.add(Reply("So far", stall := Stall(), ", so good."))
    seen = await until_it_speaks(two.follow((await one.start(**JOKE)).run_id))
    with DATABASES.postgres_down():
        pass
    stall.release()
    assert (await two.finished(seen.run_id)).answer.reply == "So far, so good."
    assert await two.line((await one.get(seen.run_id)).conversation_id) == ["user", "assistant"]


async def test_a_run_that_a_long_outage_stops_is_resumed_afterwards(replica, model):
    """The tool call's checkpoint can't be stored, so the model is asked for it again."""
    call = [("list_files", {})]
    model.add(Reply(stall := Stall(), tool_calls=call), Reply(tool_calls=call), "None.")
    async with replica(run_lease_seconds=1) as ann:
        run = await ann.start(**JOKE)
        await stall.reached()
        with capture_logs() as logs, DATABASES.postgres_down():

            async def has_given_up():
                return any(record["event"] == "run not stored" for record in logs)

            stall.release()
            await eventually(has_given_up)
        assert (await ann.finished(run.run_id)).answer.reply == "None."
