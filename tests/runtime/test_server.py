"""What every server does, whichever services it hosts."""

import asyncio
import socket
from contextlib import asynccontextmanager

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from tallytree import errors
from tallytree.channels import async_channel
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree.memory.v1.memory_pb2_grpc import MemoryServiceStub
from tallytree.metadata import ROLES_KEY, SERVICE_KEY, TENANT_KEY, USER_KEY
from tallytree_runtime.home import read_service_key
from tallytree_runtime.identity import Principal, current_principal
from tallytree_runtime.logs import current_request_id
from tallytree_runtime.server import Service, host
from tallytree_runtime.settings import Settings
from tests.support.errors import fails_with
from tests.support.hosting import free_port, hosted

NAME = "tallytree.memory.v1.MemoryService"
KINDS = [k for k in errors.TallytreeError.__subclasses__() if k.__module__ == errors.__name__]


@asynccontextmanager
async def serving(home, behaviour, **settings):
    """A real server whose one method does `behaviour(request, environment)`."""

    @asynccontextmanager
    async def open_service(environment):
        async def handle(request, _context):
            await behaviour(request, environment)
            return pb.GetMemoryResponse()

        method = grpc.unary_unary_rpc_method_handler(
            handle, pb.GetMemoryRequest.FromString, pb.GetMemoryResponse.SerializeToString
        )
        handler = grpc.method_handlers_generic_handler(NAME, {"GetMemory": method})
        yield Service(NAME, lambda server: server.add_generic_rpc_handlers([handler]))

    options = Settings(_env_file=None, home=home, **settings)
    async with host({"memory": open_service}, options, 0, long_lived=False) as address:
        yield address


async def call(address, memory_id="", metadata=(), timeout=None):
    channel = async_channel(address, name="it", metadata=lambda: metadata, timeout=timeout)
    try:
        return await MemoryServiceStub(channel).GetMemory(pb.GetMemoryRequest(memory_id=memory_id))
    finally:
        await channel.close()


@pytest.mark.parametrize("kind", KINDS)
async def test_an_error_arrives_as_it_was_raised(tmp_path, kind):
    async def fail(*_):
        raise kind("SOME_REASON", "Нет такого: 北京.", name="x")

    async with serving(tmp_path, fail) as address:
        with fails_with(kind, "SOME_REASON", "Нет такого: 北京.") as caught:
            await call(address)
    assert caught.value.facts == {"name": "x"}


async def test_a_huge_message_is_clipped_not_lost(tmp_path):
    async def fail(*_):
        raise errors.NotFound("BIG", "京" * 50_000, detail="я" * 50_000)

    async with serving(tmp_path, fail) as address:
        with fails_with(errors.NotFound, "BIG", "^京+…$"):
            await call(address)


async def test_a_crash_keeps_its_details_and_names_the_request(tmp_path):
    async def crash(*_):
        raise KeyError("secret")

    async with serving(tmp_path, crash) as address:
        with fails_with(errors.Internal, "INTERNAL", "request id abc-1") as caught:
            await call(address, metadata=[("x-request-id", "abc-1")])
    assert "secret" not in str(caught.value)


async def test_identity_and_request_id_follow_a_call_to_a_peer(tmp_path):
    seen = []

    async def relay(request, environment):
        seen.append((current_principal(), current_request_id()))
        if not request.memory_id:
            await environment.peers.memory.GetMemory(pb.GetMemoryRequest(memory_id="again"))

    async with serving(tmp_path, relay) as address:
        await call(address, metadata=[(USER_KEY, "%D0%90%D0%BD%D1%8F")])
    assert seen == [(Principal("default", "Аня"), seen[0][1])] * 2
    assert len(seen[0][1]) == 32


async def test_only_the_service_key_gives_roles_or_a_tenant(tmp_path):
    seen = []

    async def note(*_):
        seen.append(current_principal())

    claims = [(TENANT_KEY, "other"), (ROLES_KEY, "operator")]
    async with serving(tmp_path, note, default_user="desk") as address:
        key = read_service_key(Settings(_env_file=None, home=tmp_path))
        await call(address, metadata=claims)
        await call(address, metadata=[*claims, (SERVICE_KEY, "wrong")])
        await call(address, metadata=[(SERVICE_KEY, key)])
        for name in ("%20", "%00", "%FF", "x" * 200):
            with fails_with(errors.InvalidArgument, "INVALID_USER"):
                await call(address, metadata=[(USER_KEY, name)])
    plain = Principal("default", "desk")
    assert seen == [plain, plain, Principal("default", "desk", frozenset({"operator"}))]
    assert (tmp_path / "service.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("client", "server"), [(1, 600), (None, 1)])
async def test_a_deadline_stops_the_work_of_peers_too(tmp_path, client, server):
    stopped = asyncio.Event()

    async def relay_then_hang(request, environment):
        if not request.memory_id:
            await environment.peers.memory.GetMemory(pb.GetMemoryRequest(memory_id="hang"))
        try:
            await asyncio.Event().wait()
        finally:
            stopped.set()

    async with serving(tmp_path, relay_then_hang, call_timeout_seconds=server) as address:
        with pytest.raises(errors.DeadlineExceeded):
            await call(address, timeout=client)
        await asyncio.wait_for(stopped.wait(), 30)


async def test_stopping_lets_a_call_finish(tmp_path):
    begun = asyncio.Event()

    async def slow(*_):
        begun.set()
        await asyncio.sleep(0.5)

    async with serving(tmp_path, slow) as address:
        pending = asyncio.create_task(call(address))
        await begun.wait()
    assert await pending == pb.GetMemoryResponse()
    with fails_with(errors.Unavailable, "SERVICE_UNAVAILABLE", address):
        await call(address)


async def test_health_and_reflection_describe_the_hosted_services(tmp_path):
    name = "tallytree.graphstore.v1.GraphStoreService"
    async with (
        hosted(tmp_path, "graphstore") as server,
        grpc.aio.insecure_channel(server.address) as channel,
    ):
        for service in ("", name):
            request = health_pb2.HealthCheckRequest(service=service)
            health = await health_pb2_grpc.HealthStub(channel).Check(request)
            assert health.status == health_pb2.HealthCheckResponse.SERVING
        asked = [
            reflection_pb2.ServerReflectionRequest(list_services=""),
            reflection_pb2.ServerReflectionRequest(file_containing_symbol=f"{name}.GetBranch"),
        ]
        stub = reflection_pb2_grpc.ServerReflectionStub(channel)
        listed, described = [reply async for reply in stub.ServerReflectionInfo(iter(asked))]
    assert name in [service.name for service in listed.list_services_response.service]
    assert b"GetBranch" in described.file_descriptor_response.file_descriptor_proto[0]


async def test_a_port_in_use_is_named_and_nothing_is_stored(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with fails_with(errors.FailedPrecondition, "PORT_UNAVAILABLE", f"{port}: it is already"):
            async with hosted(tmp_path / "home", "graphstore", port=port):
                pass
    assert not (tmp_path / "home").exists()


async def test_a_failed_start_gives_its_port_back(tmp_path):
    port = free_port()
    (tmp_path / "graphstore.sqlite").write_text("not a database, and long enough to be read" * 9)
    with fails_with(errors.FailedPrecondition, "STORE_UNUSABLE", "graphstore.sqlite"):
        async with hosted(tmp_path, "graphstore", port=port):
            pass
    async with hosted(tmp_path / "other", "graphstore", port=port) as server:
        assert server.address.endswith(f":{port}")


async def test_without_sign_in_only_loopback_is_served(tmp_path):
    with fails_with(errors.FailedPrecondition, "SIGN_IN_REQUIRED"):
        async with hosted(tmp_path, "graphstore", host="0.0.0.0"):
            pass
