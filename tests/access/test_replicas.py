"""Clients spread their calls over replicas, and repeat only what is safe."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tallytree import AsyncClient, errors
from tallytree.graphstore.v1 import graphstore_pb2 as graphs
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree.orchestrator.v1 import orchestrator_pb2 as runs
from tests.access.network import Relay, name_server
from tests.access.servers import port_in, serving
from tests.support.errors import fails_with
from tests.support.hosting import free_port


def named(name):
    async def answer(*_):
        return pb.GetMemoryResponse(memory={"text": name})

    async def delete(*_):
        return runs.DeleteRunsResponse()

    async def take(parts, _):
        return graphs.ImportGraphResponse(
            graph={"title": "".join([p.request_id async for p in parts])}
        )

    return {"GetMemory": answer, "DeleteRuns": delete, "ImportGraph": take}


async def test_listed_addresses_take_turns_and_a_dead_one_is_passed_over(tmp_path, either):
    async def answers():
        asked = (either.call(client.memory.GetMemory, pb.GetMemoryRequest()) for _ in range(4))
        return sorted(reply.memory.text for reply in await asyncio.gather(*asked))

    port = free_port()
    async with serving(tmp_path, named("a")) as first:
        client = either.connect(f"{first}, localhost:{port}")
        assert await answers() == list("aaaa")
        for _ in range(2):
            await either.call(client.orchestrator.DeleteRuns, runs.DeleteRunsRequest())
        for _ in range(2):
            parts = (graphs.ImportGraphRequest(request_id=letter) for letter in "xyz")
            assert (await either.call(client.graphstore.ImportGraph, parts)).graph.title == "xyz"
        async with serving(tmp_path, named("b"), port=port), asyncio.timeout(60):
            while await answers() != list("aabb"):
                await asyncio.sleep(0.05)
        assert await answers() == list("aaaa")
    with fails_with(errors.Unavailable, "SERVICE_UNAVAILABLE", first):
        await answers()


async def test_a_name_leads_to_every_replica_as_they_come_and_go(tmp_path):
    async def answers():
        replies = [await client.memory.GetMemory(pb.GetMemoryRequest()) for _ in range(6)]
        return {reply.memory.text for reply in replies}

    hosts, ageing = ["127.0.0.1"], {"connection_age_seconds": 0.2}
    async with AsyncExitStack() as stack:
        port = port_in(await stack.enter_async_context(serving(tmp_path, named("a"), **ageing)))
        resolver = await stack.enter_async_context(name_server(hosts))
        client = await stack.enter_async_context(
            AsyncClient(f"dns://{resolver}/memory.test:{port}")
        )
        assert await answers() == {"a"}
        async with serving(tmp_path, named("b"), host="127.0.0.2", port=port), asyncio.timeout(60):
            hosts.append("127.0.0.2")
            while await answers() != {"a", "b"}:
                await asyncio.sleep(0.05)
        assert await answers() == {"a"}


async def test_a_stream_outlives_the_age_of_its_connection(tmp_path):
    async def slowly(*_):
        for _ in range(5):
            await asyncio.sleep(0.1)
            yield graphs.ExportGraphResponse()

    async with (
        serving(tmp_path, {"ExportGraph": slowly}, connection_age_seconds=0.1) as address,
        AsyncClient(address) as client,
    ):
        assert (
            len([p async for p in client.graphstore.ExportGraph(graphs.ExportGraphRequest())]) == 5
        )


async def test_a_lost_call_is_repeated_only_if_that_is_safe(tmp_path, either):
    seen = []

    def losing_the_first(response):
        async def handle(request, _):
            seen.append(request)
            if len(seen) == 1:
                relay.cut()
            return response

        return handle

    methods = {
        "GetMemory": losing_the_first(pb.GetMemoryResponse()),
        "AddMemories": losing_the_first(pb.AddMemoriesResponse()),
        "DeleteRuns": losing_the_first(runs.DeleteRunsResponse()),
    }
    async with serving(tmp_path, methods) as address, Relay(address) as relay:
        client = either.connect(relay.address)
        await either.call(client.memory.GetMemory, pb.GetMemoryRequest())
        assert len(seen) == 2

        seen.clear()
        write = pb.AddMemoriesRequest()
        for _ in range(2):
            await either.call(client.memory.AddMemories, write)
        lost, repeated, second = (request.request_id for request in seen)
        assert "" != lost == repeated != second

        seen.clear()
        with fails_with(errors.Unavailable, "SERVICE_UNAVAILABLE"):
            await either.call(client.orchestrator.DeleteRuns, runs.DeleteRunsRequest())
        assert len(seen) == 1


@pytest.mark.parametrize("ending", ["cut", "stopping"])
async def test_a_run_is_followed_on_through_another_replica(tmp_path, either, ending):
    read = asyncio.Event()

    async def begin(*_):
        for sequence in (1, 2):
            yield runs.RunEvent(run_id="run", sequence=sequence)
        await read.wait()
        if ending == "cut":
            relay.cut()
        raise errors.Unavailable("SHUTTING_DOWN", "Stopping.")

    async def go_on(request, _):
        for sequence in range(request.after_sequence + 1, 5):
            yield runs.RunEvent(run_id=request.run_id, sequence=sequence)

    async with (
        serving(tmp_path, {"Ask": begin}) as first,
        serving(tmp_path, {"WatchRun": go_on}) as second,
        Relay(first) as relay,
    ):
        stream = either.connect(f"{relay.address},{second}").stream("anything")
        events = [await either.first(stream)]
        read.set()
        events += await either.all(stream)
    assert [(event.run_id, event.sequence) for event in events] == [("run", n) for n in range(1, 5)]


async def test_another_stream_that_has_begun_is_not_begun_again(tmp_path, either):
    async def export(*_):
        yield graphs.ExportGraphResponse()
        await asyncio.Event().wait()

    async with serving(tmp_path, {"ExportGraph": export}) as address, Relay(address) as relay:
        stream = either.connect(relay.address).graphstore.ExportGraph(graphs.ExportGraphRequest())
        await either.first(stream)
        relay.cut()
        with fails_with(errors.Unavailable, "SERVICE_UNAVAILABLE"):
            await either.first(stream)


async def test_a_service_spreads_its_calls_over_its_peers_replicas(tmp_path):
    def titled(title):
        async def answer(*_):
            return graphs.GetGraphResponse(graph={"title": title})

        return {"GetGraph": answer}

    async def gather(_, peers):
        replies = [await peers.graphstore.GetGraph(graphs.GetGraphRequest()) for _ in range(3)]
        return pb.GetMemoryResponse(memory={"text": "".join(r.graph.title for r in replies)})

    async with serving(tmp_path, titled("a")) as first, serving(tmp_path, titled("b")) as second:
        listed = f"{first},127.0.0.1:{free_port()},{second}"
        async with (
            serving(tmp_path, {"GetMemory": gather}, graphstore_address=listed) as address,
            AsyncClient(address) as client,
        ):
            assert (await client.memory.GetMemory(pb.GetMemoryRequest())).memory.text == "abb"


async def test_the_last_replica_to_stop_is_quoted(tmp_path):
    async def begin(*_):
        yield runs.RunEvent(run_id="run", sequence=1)
        raise errors.Unavailable("SHUTTING_DOWN", "The run is stored.")

    async with AsyncExitStack() as server:
        address = await server.enter_async_context(serving(tmp_path, {"Ask": begin}))
        async with AsyncClient(address) as client:
            stream = client.stream("anything")
            await anext(stream)
            await server.aclose()
            with fails_with(errors.Unavailable, "SHUTTING_DOWN", "is stored"):
                await anext(stream)
