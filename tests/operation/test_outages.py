"""What a person is told while a part is down, over gRPC, HTTP and the command line."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.home import read_service_key
from tests.gateway.front_end import (
    BY_CHANNEL,
    INVOKE,
    QUERY,
    SERVICES,
    STREAM,
    FrontEnd,
    ok,
    query_of,
    refusal,
    rows_of,
)
from tests.operation.watching import UNSURE
from tests.orchestrator.people import Person, kinds
from tests.support.gateway import gateway_before, hosted_gateway
from tests.support.hosting import hosted
from tests.support.processes import Command
from tests.support.scripted_model import Reply, Stall
from tests.support.waiting import eventually

MEMORY_DOWN = "Memory is down"
MODEL_DOWN = "The built-in planner stood in for the model"
# Waiting for either would outlast the test.
PATIENT = {"model_timeout_seconds": 3600, "call_timeout_seconds": 3600, "fallback_seconds": 0.3}


def command_for(site, folder):
    folder.mkdir()
    command = Command(folder, server=site.services.address, user="ann")
    return lambda *arguments: asyncio.to_thread(command.run, *arguments)


@pytest.fixture(params=["refusing", "hanging"])
def outage(request, model):
    """Settings under which both memory and the model are down."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        if request.param == "refusing":
            silent.close()
            model.stop()
        model.otherwise = lambda _: Reply(Stall())
        yield model.settings | PATIENT | {"memory_address": f"127.0.0.1:{port}"}


async def test_without_memory_and_model_pages_work_filter_and_say_so(tmp_path, shop, outage, model):
    async with hosted_gateway(tmp_path / "home", *SERVICES, data=(shop,), **outage) as site:
        ann, run = FrontEnd(site.http, "ann"), command_for(site, tmp_path / "work")
        by_grpc = await Person(site.services, "ann").answer(UNSURE)
        by_http = await ann.invoke(UNSURE)
        last_frame = (await ann.stream(UNSURE))[-1]["data"]["event_content"]
        by_command = await run("ask", UNSURE)
        query = query_of(by_http, form_values={"channel": "retail"})
        filtered = ok(await ann.post(QUERY, query))
        # A word that the data lacks is looked for by meaning, which takes memory too.
        model.otherwise = None
        unknown = await ann.invoke("orders by zodiac")

    replies = (by_grpc.reply, by_http["reply_text"], last_frame["reply_text"], by_command.stdout)
    for reply in (" ".join(reply.split()) for reply in replies):
        assert (MEMORY_DOWN in reply, MODEL_DOWN in reply) == (True, True), reply
    assert (bool(by_grpc.page_id), rows_of(by_http), by_command.code) == (True, BY_CHANNEL, 0)
    assert [result["rows"] for result in filtered["data"]["results"].values()] == [[["retail", 4]]]
    assert "could not look for words of similar meaning" in unknown["reply_text"]
    assert len([request for request in model.requests if UNSURE in request.text]) <= 1


async def test_memory_is_used_again_once_it_answers(tmp_path, shop):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        settings = {"memory_address": f"127.0.0.1:{port}", "data": (shop,), **PATIENT}
        async with hosted(tmp_path, *SERVICES, **settings) as server:
            ann = Person(server, "ann")
            assert MEMORY_DOWN in (await ann.answer("orders by channel")).reply
            silent.close()

            async def recalls():
                return MEMORY_DOWN not in (await ann.answer("orders by channel")).reply

            async with hosted(tmp_path, "memory", port=port):
                await eventually(recalls)


@asynccontextmanager
async def losing_graphstore(home, shop, model):
    """A site, and a task that stops graphstore while a run waits for the model."""
    async with AsyncExitStack() as apart:
        graphstore = await apart.enter_async_context(hosted(home / "apart", "graphstore"))
        settings = model.settings | {
            "graphstore_address": graphstore.address,
            "service_key": read_service_key(graphstore.settings),
            "data": (shop,),
        }
        model.add(Reply(stall := Stall(), finish=None))

        async def stop():
            await stall.reached()
            await apart.aclose()
            stall.release()

        async with (
            hosted(home / "rest", "orchestrator", "sqlgen", **settings) as services,
            gateway_before(services, ["orchestrator", "sqlgen"]) as site,
            asyncio.TaskGroup() as tasks,
        ):
            tasks.create_task(stop())
            yield site


async def test_a_run_that_loses_graphstore_reports_nothing_as_saved(tmp_path, shop, model):
    async with losing_graphstore(tmp_path, shop, model) as site:
        person, ann = Person(site.services, "ann"), FrontEnd(site.http, "ann")
        events = await person.ask(UNSURE)
        frames = await ann.stream(UNSURE, {"thread_id": "t"}, after=events[0].run_id, thread_id="t")
        run = await person.get(events[0].run_id)
        refused = [await ann.post(path, ann.body(UNSURE)) for path in (INVOKE, STREAM)]

    shown = [event.data_content.WhichOneof("data") for event in events]
    assert ("preview_result" in shown, "save_result" in shown) == (True, False)
    assert run.state == pb.RUN_STATE_FAILED
    for answer in (events[-1].error, run.answer):
        assert (answer.node_id, answer.page_id, "graphstore" in answer.reply) == ("", "", True)
        assert "saved" not in answer.reply.lower()
    assert "save_result" not in str(frames)
    assert (frames[-1]["data"]["event_type"], frames[-1]["data"]["event_content"]["node_id"]) == (
        "error",
        "",
    )
    assert [refusal(response) for response in refused] == [(503, "SERVICE_UNAVAILABLE")] * 2


async def test_invoke_lists_nothing_as_saved_when_graphstore_is_lost(tmp_path, shop, model):
    async with losing_graphstore(tmp_path, shop, model) as site:
        answer = await FrontEnd(site.http, "ann").invoke(UNSURE)

    data = answer["data"]
    assert (answer["current_stage"], data["save_results"]) == ("FAILED", [])
    assert (data["meta"]["node_id"], data["errors"][0]["reason"]) == ("", "SERVICE_UNAVAILABLE")


async def test_ask_prints_nothing_as_saved_when_graphstore_is_lost(tmp_path, shop, model):
    async with losing_graphstore(tmp_path, shop, model) as site:
        asked = await command_for(site, tmp_path / "work")("ask", UNSURE)

    assert (asked.code, "graphstore" in asked.stderr) == (1, True)
    assert "saved" not in (asked.stdout + asked.stderr).lower()


async def test_an_approval_that_graphstore_missed_is_given_no_node(tmp_path, shop):
    async with AsyncExitStack() as apart:
        graphstore = await apart.enter_async_context(hosted(tmp_path, "graphstore"))
        settings = {"graphstore_address": graphstore.address, "data": (shop,)}
        async with hosted(tmp_path, "orchestrator", "sqlgen", **settings) as server:
            ann = Person(server, "ann")
            waiting = await ann.invoke("orders by channel", review=True)
            await apart.aclose()
            await ann.respond(waiting.run_id, "approve")
            events = await ann.watch(waiting.run_id, waiting.last_sequence)

    assert kinds(events) == ["context_snapshot", "error"]
    assert (events[0].context_snapshot.message_node_id, events[1].error.node_id) == ("", "")


@pytest.mark.parametrize(
    "last", ["{id: last, type: end}", "{id: last, type: approval, message: OK}"]
)
async def test_a_chain_that_loses_graphstore_reports_nothing_as_saved(tmp_path, shop, model, last):
    chain = f"""
    name: report
    nodes: [{{id: start, type: start}}, {{id: made, type: page, request: {UNSURE}}}, {last}]
    edges: [{{from: start, to: made}}, {{from: made, to: last}}]
    """
    async with losing_graphstore(tmp_path, shop, model) as site:
        rpc = site.services.caller().orchestrator
        events = [event async for event in rpc.RunChain(pb.RunChainRequest(text=chain))]

    assert (events[-1].error.problem.reason, events[-1].error.node_id) == (
        "SERVICE_UNAVAILABLE",
        "",
    )
    assert not any(event.data_content.HasField("save_result") for event in events)
