"""How a worker's events and checkpoints reach the store, and those who watch."""

import asyncio

import pytest
import sqlalchemy as sa

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.runs import checkpoints, leases, store
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_orchestrator.runs.control import Runs
from tallytree_orchestrator.runs.model import LeaseLost, NewRun, Position, State
from tallytree_orchestrator.runs.wakeups import Wakeups
from tallytree_orchestrator.runs.worker import Worker
from tallytree_orchestrator.service import MIGRATIONS
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.storage.database import open_database
from tests.support.stores import settings_of

ANN = Principal("default", "ann")


@pytest.fixture(scope="module")
async def database(tmp_path_factory):
    settings = settings_of(tmp_path_factory.mktemp("home"), "sqlite")
    async with open_database(settings, "orchestrator", MIGRATIONS) as database:
        yield database


@pytest.fixture
def wakeups():
    return Wakeups()


@pytest.fixture
async def attempt(database, wakeups):
    """Its lease has lapsed, and is still the newest."""
    run = await database.write(store.create, NewRun(new_id(), ANN, "any", {}, "hi", "", ""))
    return Attempt(await database.write(leases.take, run, 0), database, wakeups)


@pytest.fixture
def watch(database, wakeups, attempt):
    runs = Runs(database, wakeups, Worker(database, wakeups, {}, 30), Attachments(database, 1))
    return lambda: runs.watch(ANN, Position(attempt.run.run_id, 0))


def checkpoint(name):
    return {
        "namespace": "",
        "checkpoint_id": name,
        "parent_id": None,
        "encoding": "",
        "content": b"",
    }


async def stored(database, attempt):
    """The run's checkpoint, and the number of its last event."""
    found = await database.read(checkpoints.load, ANN, attempt.run.run_id, "")
    run = await database.read(store.get, ANN, attempt.run.run_id)
    return found and found[0].checkpoint_id, run.last_sequence


async def test_the_newest_checkpoint_is_stored_with_the_events(database, attempt):
    attempt.reach(checkpoint("a"))
    attempt.narrate("one")
    attempt.reach(checkpoint("b"))
    await attempt.flush()
    assert await stored(database, attempt) == ("b", 1)

    attempt.reach(checkpoint("c"))
    await attempt.flush()
    assert await stored(database, attempt) == ("c", 1)


@pytest.mark.parametrize(("state", "kept"), [(State.AWAITING_INPUT, "a"), (State.SUCCEEDED, None)])
async def test_only_a_run_that_will_go_on_keeps_its_last_checkpoint(database, attempt, state, kept):
    attempt.reach(checkpoint("a"))
    await attempt.settle(state, pb.Answer())
    assert await stored(database, attempt) == (kept, 1)


async def test_a_worker_that_lost_its_lease_stores_nothing_and_tells_no_one(
    database, wakeups, attempt, watch
):
    successor = Attempt(await database.write(leases.take, attempt.run, 3600), database, wakeups)
    first = asyncio.ensure_future(anext(events := watch()))
    attempt.narrate("stale")
    attempt.reach(checkpoint("stale"))
    with pytest.raises(LeaseLost):
        await attempt.flush()
    assert await stored(database, attempt) == (None, 0)

    await successor.settle(State.SUCCEEDED, pb.Answer())
    assert (await first).HasField("complete")
    assert [event async for event in events] == []


async def test_a_watcher_that_falls_behind_gets_what_a_replay_does(attempt, watch):
    events, seen = watch(), []
    for batches in (1, 1, 3, 1, 2):
        for _ in range(batches):
            attempt.narrate("one")
            attempt.narrate("two")
            await attempt.flush()
        seen += [await anext(events) for _ in range(2 * batches)]
    await attempt.settle(State.SUCCEEDED, pb.Answer())
    seen += [event async for event in events]

    assert [event.sequence for event in seen] == list(range(1, 18))
    assert seen == [event async for event in watch()]


async def test_the_first_event_is_the_same_whichever_attempt_stores_it(
    database, wakeups, attempt, watch
):
    def opening():
        return pb.RunEvent(context_snapshot=pb.ContextSnapshot(conversation_id="talk"))

    with wakeups.following(attempt.run.run_id) as changed:
        successor = Attempt(await database.write(leases.take, attempt.run, 3600), database, wakeups)
        with pytest.raises(LeaseLost):
            await attempt.open_with(opening())
        (early,) = (await changed()).events
    assert await stored(database, attempt) == (None, 0)

    await successor.open_with(opening())
    await successor.settle(State.SUCCEEDED, pb.Answer())
    first, last = [event async for event in watch()]
    assert (first, last.sequence) == (early, 2)


async def test_a_worker_that_lost_its_lease_learns_so_without_writing(database, attempt):
    await attempt.require_lease()
    await database.write(leases.take, attempt.run, 3600)
    with pytest.raises(LeaseLost):
        await attempt.require_lease()


async def test_a_first_event_that_was_sent_and_not_stored_keeps_its_number(
    database, attempt, watch
):
    refusal = (
        "CREATE TRIGGER refuse BEFORE INSERT ON orchestrator_events "
        "BEGIN SELECT raise(ABORT, 'no room'); END"
    )
    await database.write(lambda connection: connection.exec_driver_sql(refusal))
    with pytest.raises(sa.exc.IntegrityError):
        await attempt.open_with(pb.RunEvent(context_snapshot=pb.ContextSnapshot()))
    await database.write(lambda connection: connection.exec_driver_sql("DROP TRIGGER refuse"))
    await attempt.settle(State.FAILED, pb.Answer())

    kinds = [(event.sequence, event.WhichOneof("kind")) async for event in watch()]
    assert kinds == [(1, "context_snapshot"), (2, "error")]
