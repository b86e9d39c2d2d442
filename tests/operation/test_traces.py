import asyncio
import socket
import subprocess
import sys

import pytest

from tallytree.errors import InvalidArgument
from tallytree.graphstore.v1.graphstore_pb2 import ListGraphsRequest
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.settings import load_settings
from tests.gateway.front_end import SERVICES, ok
from tests.operation.watching import new_trace
from tests.orchestrator.people import Person, orchestrator_beside
from tests.support.errors import fails_with
from tests.support.gateway import hosted_gateway
from tests.support.hosting import hosted
from tests.support.scripted_model import Reply, Stall

CHAIN = """
name: private-name
nodes:
  - {id: start, type: start}
  - {id: private_count, type: query, sql: "SELECT COUNT(*) AS n FROM orders WHERE status = 'lost'"}
  - {id: private_fault, type: query, sql: "SELECT private_column FROM orders"}
  - {id: end, type: end}
edges:
  - {from: start, to: private_count}
  - {from: private_count, to: private_fault}
  - {from: private_fault, to: end}
"""
WITHOUT_SETTINGS = """
import asyncio, sys
from tallytree_cli.connecting.hosting import host_gateway
from tallytree_runtime.settings import Settings

async def main():
    settings = Settings(_env_file=None, home=sys.argv[1], http_port=0)
    async with host_gateway(["graphstore"], settings, 0):
        heavy = ("opentelemetry.sdk", "opentelemetry.exporter", "prometheus_client")
        print([name for name in sys.modules if name.startswith(heavy)])

asyncio.run(main())
"""


async def test_a_run_that_another_process_resumes_stays_in_its_trace(tmp_path, collector, model):
    trace_id, traced = new_trace()
    model.add(Reply(stall := Stall()), "Hello.")
    settings = model.settings | {"otlp_endpoint": collector.url, "shutdown_grace_seconds": 0.05}
    request = pb.AskRequest(text="hello there", skip_memory=True)
    async with hosted(tmp_path / "peers", "graphstore", "sqlgen") as peers:
        async with orchestrator_beside(peers, tmp_path / "home", "local", **settings) as ann:
            run = (await ann.rpc.StartRun(request, metadata=tuple(traced.items()))).run
            await stall.reached()
        async with orchestrator_beside(peers, tmp_path / "home", "local", **settings) as ann:
            assert (await ann.finished(run.run_id)).answer.reply == "Hello."
            path = "OrchestratorService/StartRun > run message"
            chat = f"{path} > step chat > model chat"
            await asyncio.to_thread(collector.wait_for, trace_id, f"{path} > step record", chat)

    spans = [span for span in collector.spans if span.trace_id == trace_id]
    attempts = [span.attributes for span in spans if span.name == "run message"]
    assert [(a["tallytree.run.attempt"], a["tallytree.outcome"]) for a in attempts] == [
        (1, "CANCELLED"),
        (2, "OK"),
    ]
    assert collector.paths(trace_id)[chat].attributes["gen_ai.usage.input_tokens"] == 7
    assert b"ello" not in collector.received


async def test_a_chains_nodes_are_spans_that_quote_nothing(tmp_path, shop, collector):
    trace_id, traced = new_trace()
    settings = {"otlp_endpoint": collector.url, "data": (shop,)}
    async with hosted(tmp_path, *SERVICES, **settings) as server:
        rpc = server.caller().orchestrator
        request = pb.RunChainRequest(text=CHAIN)
        events = [event async for event in rpc.RunChain(request, metadata=tuple(traced.items()))]
        run = "OrchestratorService/RunChain > run chain"
        query = f"{run} > node query > SqlGenService/Preview > sql sqlite"
        whole, _ = await asyncio.to_thread(collector.wait_for, trace_id, run, query)

    assert "private_column" in events[-1].error.reply
    assert (whole.failed, whole.attributes["tallytree.run.state"]) == (True, "FAILED")
    nodes = [span for span in collector.spans if span.name == "node query"]
    assert [(n.attributes["tallytree.node.number"], n.failed) for n in nodes] == [
        (2, False),
        (3, True),
    ]
    assert (b"private" in collector.received, b"lost" in collector.received) == (False, False)


async def test_sampling_follows_the_standard_variables(tmp_path, collector, monkeypatch):
    monkeypatch.setenv("OTEL_TRACES_SAMPLER", "parentbased_always_off")
    (_, unsampled), (trace_id, sampled) = new_trace(sampled=False), new_trace()
    async with hosted_gateway(tmp_path, "graphstore", otlp_endpoint=collector.url) as site:
        for headers in ({}, {"traceparent": "nonsense"}, unsampled, sampled):
            ok(await site.http.post("/api/rpc/graphstore/ListGraphs", headers=headers))
        path = "POST /api/rpc/{service}/{method} > GraphStoreService/ListGraphs"
        await asyncio.to_thread(collector.wait_for, trace_id, path)

    assert {span.trace_id for span in collector.spans} == {trace_id}


async def test_a_collector_that_hangs_holds_up_neither_calls_nor_the_stop(tmp_path, monkeypatch):
    """Waiting for it even once would outlast the test."""
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "3600")
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        async with hosted(tmp_path, "graphstore", otlp_endpoint=url) as server:
            await server.caller().graphstore.ListGraphs(ListGraphsRequest())
            held, _ = await asyncio.to_thread(silent.accept)
            assert await Person(server, "ann").graphs() == []
        with held:
            assert held.recv(15) == b"POST /v1/traces"


def test_without_their_settings_neither_library_is_loaded(tmp_path, collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
    child = subprocess.run([sys.executable, "-c", WITHOUT_SETTINGS, tmp_path], capture_output=True)

    assert (child.stdout.strip(), collector.headers) == (b"[]", []), child.stderr


@pytest.mark.parametrize("url", ["localhost:4318", "http://ann:secret@localhost", "http://a:b"])
def test_an_endpoint_that_is_no_plain_web_address_is_refused(url):
    with fails_with(InvalidArgument, "INVALID_SETTING", "TALLYTREE_OTLP_ENDPOINT"):
        load_settings(otlp_endpoint=url)
