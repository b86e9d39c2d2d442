import asyncio
import sqlite3
from contextlib import AsyncExitStack, closing

from structlog.testing import capture_logs

from tallytree.errors import Unavailable
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tests.orchestrator.people import checkpointed_runs, kinds, prose, stages, until_it_speaks
from tests.support.errors import fails_with
from tests.support.scripted_model import Reply, Stall
from tests.support.stores import only_on_sqlite
from tests.support.waiting import eventually


async def test_cancelling_hangs_up_on_the_model_and_the_conversation_goes_on(chatter, model):
    model.add(Reply("So far", Stall(), " never."), "Again.")
    stream = chatter.stream("tell me a joke")
    run_id = (await until_it_speaks(stream)).run_id

    run = await chatter.cancel(run_id)

    await model.disconnected()
    assert (run.state, run.answer.problem.reason) == (pb.RUN_STATE_CANCELLED, "RUN_CANCELLED")
    assert [event async for event in stream][-1].error == run.answer
    node = (await chatter.nodes(run.conversation_id))[-1]
    assert (node["status"], node["partial_text"]) == ("cancelled", "So far")
    done = await chatter.invoke("tell me a joke", conversation_id=run.conversation_id)
    assert done.answer.reply == "Again."
    assert await chatter.cancel(done.run_id) == done


async def test_a_cancel_at_any_moment_leaves_one_outcome(another, tmp_path):
    async def cancel_after(ann, seconds):
        started = await ann.start("orders by channel")
        await asyncio.sleep(seconds)
        run = await ann.cancel(started.run_id)
        outcome = {pb.RUN_STATE_CANCELLED: "error", pb.RUN_STATE_SUCCEEDED: "assistant"}[run.state]
        assert await ann.line(run.conversation_id) == ["user", outcome]
        events = await ann.watch(run.run_id)
        assert [event.sequence for event in events] == list(range(1, run.last_sequence + 1))

    async with another() as ann:
        for step in range(16):
            await cancel_after(ann, step * 0.008)
    assert checkpointed_runs(tmp_path / "home") == set()


async def test_a_dropped_stream_leaves_the_run_going(chatter, model):
    stall = Stall()
    model.add(Reply("So far", stall, " and the rest."))
    stream = chatter.stream("tell me a joke")
    seen = await until_it_speaks(stream)

    await stream.aclose()
    stall.release()
    rest = await chatter.watch(seen.run_id, seen.sequence)

    assert prose([seen, *rest]) == rest[-1].complete.reply == "So far and the rest."


async def test_a_second_orchestrator_on_the_store_watches_and_cancels(chatter, another, model):
    model.add(Reply("So far", Stall()))
    started = await chatter.start("tell me a joke")

    async with another() as elsewhere:
        stream = elsewhere.follow(started.run_id)
        await until_it_speaks(stream)
        assert (await elsewhere.cancel(started.run_id)).state == pb.RUN_STATE_CANCELLED
        assert kinds([event async for event in stream]) == ["error"]
    await model.disconnected()


async def test_a_lease_is_renewed_so_no_one_else_takes_a_slow_run(another, model):
    stall = Stall()
    model.add("Warm.", Reply(stall, "At last."))
    settings = model.settings | {"run_lease_seconds": 3}
    async with another(**settings) as ann:
        await ann.invoke("tell me a joke")
        async with another(**settings):
            started = await ann.start("tell me a joke")
            await asyncio.sleep(4.5)
            stall.release()
            run = await ann.finished(started.run_id)

    assert (run.answer.reply, len(model.requests)) == ("At last.", 2)


async def test_stopping_lets_a_run_finish_and_refuses_new_ones(another, model):
    stall = Stall()
    model.add(Reply(stall, "Just in time."))

    async def release_once_stopping(ann):
        async def is_refused():
            try:
                await ann.start("")
            except Exception as refusal:
                return refusal.reason == "SHUTTING_DOWN"

        await eventually(is_refused)
        stall.release()

    async with another(**model.settings, shutdown_grace_seconds=60) as ann:
        started = await ann.start("tell me a joke")
        outsider = ann.outlasting()
        releasing = asyncio.create_task(release_once_stopping(outsider))
    await releasing

    assert (await ann.nodes(started.conversation_id))[-1]["text"] == "Just in time."
    await outsider.close()


async def test_a_run_that_is_handed_back_goes_on_at_the_next_start(another, model):
    stall = Stall()
    model.add(Reply(stall), "Second try.")
    settings = model.settings | {"shutdown_grace_seconds": 1, "run_lease_seconds": 3600}
    async with another(**settings) as ann:
        outsider = ann.outlasting()
        asking = asyncio.create_task(outsider.ask("tell me a joke"))
        await stall.reached()
    with fails_with(Unavailable, "SHUTTING_DOWN") as stopped:
        await asking
    await outsider.close()

    async with another(**settings) as ann:
        events = await ann.watch(stopped.value.facts["run_id"])

    assert prose(events) == "Second try."
    assert stages(events) == ["recall", "extract", "chat"]
    assert await ann.line(events[-1].complete.conversation_id) == ["user", "assistant"]


async def test_a_half_spoken_reply_is_marked_unfinished_after_a_restart(another, model):
    model.add(Reply("So far", Stall()))
    settings = model.settings | {"shutdown_grace_seconds": 0.1}
    async with another(**settings) as ann:
        seen = await until_it_speaks(ann.stream("tell me a joke"))

    async with another(**settings) as ann:
        run = await ann.finished(seen.run_id)

    assert (run.state, run.answer.problem.reason) == (pb.RUN_STATE_FAILED, "RUN_UNFINISHED")
    node = (await ann.nodes(run.conversation_id))[-1]
    assert (node["status"], node["partial_text"]) == ("unfinished", "So far")
    assert len(model.requests) == 1


@only_on_sqlite
async def test_watchers_get_an_error_while_the_store_keeps_failing(another, tmp_path):
    def change_store(script):
        with closing(sqlite3.connect(tmp_path / "home" / "orchestrator.sqlite")) as store:
            store.executescript(script)

    async with another(run_lease_seconds=1) as ann, AsyncExitStack() as stack:
        # Drawing each traceback would take seconds.
        stack.enter_context(capture_logs())
        change_store(
            "CREATE TRIGGER broken BEFORE INSERT ON orchestrator_events "
            "BEGIN SELECT RAISE(ABORT, 'broken'); END"
        )
        with fails_with(Unavailable, "RUN_NOT_STORED") as failure:
            await ann.invoke("orders by channel", skip_memory=True)
        run_id = failure.value.facts["run_id"]
        with fails_with(Unavailable, "RUN_NOT_STORED"):
            await ann.watch(run_id)

        change_store("DROP TRIGGER broken")

        async def has_ended():
            return (await ann.get(run_id)).state != pb.RUN_STATE_RUNNING

        await eventually(has_ended)
