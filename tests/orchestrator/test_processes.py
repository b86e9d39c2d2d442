"""A real `tallytree up`, for what only its log or its death can show."""

import asyncio
from contextlib import asynccontextmanager

from tallytree.metadata import TRACE_KEY
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tests.orchestrator.people import Person, prose, until_it_speaks
from tests.support.hosting import Hosted
from tests.support.processes import Command
from tests.support.scripted_model import Reply, Stall
from tests.support.waiting import eventually

ENDLESS = (
    "SELECT MAX(a.id + b.id + c.id + d.id + e.id + f.id + g.id + h.id + i.id + j.id + k.id) FROM "
    + ", ".join(f"order_lines {name}" for name in "abcdefghijk")
)


@asynccontextmanager
async def running(folder, shop, model, **settings):
    settings |= {"embedding_model": folder / "none"}
    command = Command(folder, planner="builtin", **model.settings, **settings)
    with command.up("--data", shop) as process:
        person = Person(Hosted(process.address, None), None)
        try:
            yield process, person
        finally:
            await person.close()


async def test_after_kill_9_each_turn_is_resumed_or_marked_unfinished(tmp_path, shop, model):
    silent = Stall()
    model.add(Reply("So far", Stall()), Reply(silent), "Second try.")
    async with running(tmp_path, shop, model, run_lease_seconds=2) as (process, ann):
        stream = ann.stream("tell me a joke", skip_memory=True)
        seen = await until_it_speaks(stream)
        await stream.aclose()
        unspoken = await ann.start("tell me a riddle", skip_memory=True)
        await silent.reached()
        process.kill()

    async with running(tmp_path, shop, model) as (_, ann):
        cut_off = await ann.finished(seen.run_id)
        assert prose(await ann.watch(unspoken.run_id)) == "Second try."
        await ann.answer("orders by channel", conversation_id=cut_off.conversation_id)

        assert await ann.line(unspoken.conversation_id) == ["user", "assistant"]
        assert await ann.line(cut_off.conversation_id) == ["user", "error", "user", "assistant"]
        node = (await ann.nodes(cut_off.conversation_id))[1]
        assert (node["status"], node["partial_text"]) == ("unfinished", "So far")


async def test_the_log_has_one_request_id_and_shows_a_cancelled_query(tmp_path, shop, model):
    model.add(Reply(tool_calls=[("query", {"sql": ENDLESS})]))
    async with running(tmp_path, shop, model, query_timeout_seconds=600) as (process, ann):

        def calls(request_id):
            records = [r for r in process.log_records if r.get("request_id") == request_id]
            return {(r["method"].split("/")[-1], r["outcome"]) for r in records if "method" in r}

        async def is_logged(*call, under):
            return call in calls(under)

        page = pb.AskRequest(text="orders by channel")
        await ann.rpc.Invoke(page, metadata=[(TRACE_KEY, "page")])
        await eventually(lambda: is_logged("Invoke", "OK", under="page"))
        methods = {method for method, _ in calls("page")}
        assert methods >= {"SaveChanges", "SearchMemories", "Plan", "Preview", "BuildPage"}
        assert "orders by channel" not in process.output

        slow = pb.AskRequest(text="tell me a joke", skip_memory=True)
        async for event in ann.rpc.Ask(slow, metadata=[(TRACE_KEY, "slow")]):
            if "query tool" in event.reasoning_delta.text:
                await asyncio.sleep(1)  # So that the cancel meets a query that is under way.
                assert (await ann.cancel(event.run_id)).state == pb.RUN_STATE_CANCELLED
        await eventually(lambda: is_logged("Preview", "CANCELLED", under="slow"))
        # A query that still ran would keep the process from stopping.
        assert process.stop() == 0


async def test_an_approved_action_that_is_killed_midway_is_not_repeated(
    tmp_path, shop, model, plugin
):
    counter = tmp_path / "counter"
    call = ("add_one", {"file": str(counter), "then_hang": True})
    model.add(Reply(tool_calls=[call]), "It may have counted.")

    async def has_counted():
        return counter.exists() and counter.read_text()

    async with running(tmp_path, shop, model, approve="add_one", run_lease_seconds=2) as (up, ann):
        run = await ann.invoke("tell me a joke", skip_memory=True)
        await ann.respond(run.run_id, "approve")
        await eventually(has_counted)
        up.kill()
    skipped = [r["entry_point"] for r in up.log_records if r["event"] == "custom tool skipped"]
    async with running(tmp_path, shop, model) as (_, ann):
        run = await ann.finished(run.run_id)

    assert (counter.read_text(), run.answer.reply) == ("x", "It may have counted.")
    assert "was not repeated" in model.requests[-1].text
    assert skipped == [f"counter_tools:{name}" for name in ("impostor", "missing", "Counter")]
