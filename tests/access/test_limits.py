"""What one user may use."""

import asyncio

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from tallytree import AsyncClient, errors
from tallytree.access.v1.access_pb2 import WhoAmIRequest
from tallytree.access.v1.access_pb2_grpc import AccessServiceStub
from tallytree.graphstore.v1.graphstore_pb2 import ImportGraphRequest, ImportGraphResponse
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree.memory.v1.memory_pb2_grpc import MemoryServiceStub
from tallytree.orchestrator.v1.orchestrator_pb2 import CancelRunRequest, CancelRunResponse
from tallytree.replicas import MAX_MESSAGE_BYTES
from tallytree.status import DETAILS_KEY
from tallytree_runtime.settings import Settings
from tests.access.servers import serving, who
from tests.support.errors import fails_with


def test_limits_come_with_sign_in_and_zero_lifts_them():
    def limit(**settings):
        return Settings(_env_file=None, **settings).user_limit("active_runs")

    assert (limit(), limit(user_active_runs=2)) == (None, 2)
    assert (limit(sign_in="key"), limit(sign_in="key", user_active_runs=0)) == (16, None)


async def test_a_user_over_the_rate_is_told_when_to_return(tmp_path):
    async with (
        serving(tmp_path, user_calls_per_minute=1) as address,
        grpc.aio.insecure_channel(address) as channel,
    ):
        await who(address)
        with pytest.raises(grpc.RpcError) as caught:
            await AccessServiceStub(channel).WhoAmI(WhoAmIRequest())
        with fails_with(errors.ResourceExhausted, "RATE_LIMITED"):
            await who(address)
        assert (await who(address, user="ben")).user == "ben"
    status = status_pb2.Status.FromString(caught.value.trailing_metadata()[DETAILS_KEY])
    retry = error_details_pb2.RetryInfo()
    assert any(detail.Unpack(retry) for detail in status.details)
    assert 0 < retry.retry_delay.ToMilliseconds() <= 60_001


async def test_a_client_waits_out_a_short_limit(tmp_path):
    async with (
        serving(tmp_path, user_calls_per_minute=200) as address,
        AsyncClient(address) as client,
    ):
        users = [(await client.access.WhoAmI(WhoAmIRequest())).user for _ in range(203)]
    assert users == ["local"] * 203


async def test_open_calls_are_capped_but_not_their_calls_to_peers(tmp_path):
    inside, release = asyncio.Event(), asyncio.Event()

    async def relay_then_wait(request, peers):
        if not request.memory_id:
            return await peers.memory.GetMemory(pb.GetMemoryRequest(memory_id="wait"))
        inside.set()
        await release.wait()
        return pb.GetMemoryResponse()

    async def cancel(*_):
        release.set()
        return CancelRunResponse()

    methods = {"GetMemory": relay_then_wait, "CancelRun": cancel}
    async with (
        serving(tmp_path, methods, user_concurrent_calls=1) as address,
        AsyncClient(address) as client,
    ):
        held = asyncio.create_task(client.memory.GetMemory(pb.GetMemoryRequest()))
        await asyncio.wait_for(inside.wait(), 60)
        with fails_with(errors.ResourceExhausted, "TOO_MANY_CALLS"):
            await who(address)
        assert (await who(address, user="ben")).user == "ben"
        await client.orchestrator.CancelRun(CancelRunRequest())
        await held
        assert (await who(address)).user == "local"


async def test_a_message_over_the_size_limit_is_refused_by_both_ends(tmp_path):
    async def unreachable(*_):
        raise AssertionError

    request = pb.GetMemoryRequest(memory_id="x" * MAX_MESSAGE_BYTES)
    async with (
        serving(tmp_path, {"GetMemory": unreachable}) as address,
        AsyncClient(address) as client,
        grpc.aio.insecure_channel(address) as channel,
    ):
        with fails_with(errors.ResourceExhausted, "MESSAGE_TOO_LARGE", "16 MiB"):
            await client.memory.GetMemory(request)
        with pytest.raises(grpc.RpcError) as caught:
            await MemoryServiceStub(channel).GetMemory(request)
    assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


async def test_an_upload_that_is_refused_midway_says_why(tmp_path, either):
    async def refuse(parts, _):
        await anext(parts)
        raise errors.InvalidArgument("TOO_BIG", "No.")

    async with serving(tmp_path, {"ImportGraph": refuse}) as address:
        client = either.connect(address)
        for count, size in [(2, 1), (3, 100), (1000, 100), (1000, 100_000), (50, 1_000_000)] * 10:
            parts = [ImportGraphRequest(request_id="x" * size)] * count
            with fails_with(errors.InvalidArgument, "TOO_BIG"):
                await either.call(client.graphstore.ImportGraph, iter(parts))


async def test_an_upload_whose_source_fails_is_never_taken_as_whole(tmp_path, either):
    taken = []

    async def take(parts, _):
        taken.append([part.request_id async for part in parts])
        return ImportGraphResponse()

    def failing():
        yield ImportGraphRequest(request_id="first")
        yield ImportGraphRequest(request_id="second")
        raise OSError("The disk has gone.")

    async with serving(tmp_path, {"ImportGraph": take}) as address:
        client = either.connect(address)
        for _ in range(20):
            with pytest.raises(OSError, match="has gone"):
                await either.call(client.graphstore.ImportGraph, failing())
        await either.call(client.graphstore.ImportGraph, iter([ImportGraphRequest(request_id="a")]))
    assert taken == [["a"]]
