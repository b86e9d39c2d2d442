"""Walks every RPC that reflection lists, as a stranger and as users who hold Ann's ids.

An RPC without a line in `checks` fails the test, so that none can be added and left open.
"""

from typing import NamedTuple

import grpc
import pytest
from google.protobuf import descriptor_pool, message_factory
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from tallytree import AsyncClient, errors
from tests.access.belongings import CHAIN, CSV, QUESTION, SECRET, SHARED, acquire
from tests.support.hosting import hosted
from tests.support.keys import make_key

OPEN_TO_ALL = {"grpc.health.v1.Health", "grpc.reflection.v1alpha.ServerReflection"}

# The request works for Ann. For others, what it names is not found.
HIDDEN = "hidden"
# Ann's response shows something of hers, and those of others don't.
FILTERED = "filtered"
# It works on the caller's own things, or on none, even when it is given Ann's names.
OWN = "own"
# The server's files are not for users to open.
DENIED = "denied"


class Check(NamedTuple):
    rpc: str
    expected: str
    # Several for an upload.
    requests: tuple[dict, ...]


def checks(ann, file):
    """In an order that works for Ann: what removes a thing comes after what needs it."""
    source, page, graph = {"source": ann.source}, {"page_id": ann.page}, {"graph_id": ann.graph}
    memory, chain, run = {"memory_id": ann.memory}, {"name": ann.chain}, {"run_id": ann.run}
    asking = {"text": "/help", "conversation_id": ann.graph}
    node = {"node_id": "f" * 32, "type": "user", "data_json": "{}"}
    table = [
        ("WhoAmI", OWN, {}),
        ("ListCommands", OWN, {}),
        ("Embed", OWN, {"texts": ["a"]}),
        ("ValidateChain", OWN, {"text": CHAIN.format(name="any")}),
        ("ListRuns", FILTERED, {"conversation_id": ann.graph}),
        ("ListChains", FILTERED, {}),
        ("ListGraphs", FILTERED, {}),
        ("SearchNodes", FILTERED, {"query": "weight"}),
        ("ListMemories", FILTERED, {"include_superseded": True}),
        ("SearchMemories", FILTERED, {"query": "my favourite animal"}),
        ("FindForgotten", FILTERED, {"source_node_ids": [ann.node]}),
        ("ListSources", FILTERED, {}),
        ("ListPages", FILTERED, {"include_shared": True}),
        ("ListAuditEntries", FILTERED, {}),
        ("GetRun", HIDDEN, run),
        ("WatchRun", HIDDEN, run),
        ("GetAttachment", HIDDEN, {"attachment_id": ann.attachment}),
        ("GetChain", HIDDEN, chain),
        ("GetGraph", HIDDEN, graph),
        ("GetGraph", HIDDEN, {"alias": SECRET}),
        ("GetBranch", HIDDEN, graph | {"leaf_node_id": ann.node}),
        ("SearchNodes", HIDDEN, graph | {"query": "weight"}),
        ("ExportGraph", HIDDEN, graph),
        ("GetMemory", HIDDEN, memory),
        ("GetMemoryHistory", HIDDEN, memory),
        ("GetSource", HIDDEN, source),
        ("GetCatalog", HIDDEN, source),
        ("GetSemanticLayer", HIDDEN, source),
        ("SuggestQuestions", HIDDEN, source),
        ("Plan", HIDDEN, source | {"text": QUESTION}),
        ("Plan", HIDDEN, {"text": "top 1", "source": SHARED, "previous_page_id": ann.page}),
        ("Preview", HIDDEN, source | {"component": ann.proposal.components[0]}),
        ("GetPage", HIDDEN, page),
        ("QueryPage", HIDDEN, page),
        ("ListFilterOptions", HIDDEN, page | {"filter_id": ann.filter}),
        ("AddSource", DENIED, {"location": str(file)}),
        ("ImportSource", DENIED, {"source": {"location": str(file)}}),
        ("Ask", HIDDEN, asking),
        ("Invoke", HIDDEN, asking),
        ("Invoke", HIDDEN, source | {"text": QUESTION}),
        ("StartRun", HIDDEN, asking),
        ("RunChain", HIDDEN, chain),
        ("RunChain", HIDDEN, {"text": CHAIN.format(name="any"), "conversation_id": ann.graph}),
        ("RespondToRun", HIDDEN, {"run_id": ann.waiting_run, "approve": {}}),
        ("CancelRun", HIDDEN, {"run_id": ann.waiting_run}),
        ("SaveChanges", HIDDEN, graph | {"nodes": [node]}),
        ("SetCurrentNode", HIDDEN, graph | {"node_id": ann.node}),
        ("RenameGraph", HIDDEN, graph | {"new_title": "Taken"}),
        ("UpdateMemory", HIDDEN, memory | {"text": "Taken"}),
        ("RefreshSource", HIDDEN, source),
        ("SetSemanticLayer", HIDDEN, source | {"yaml": ""}),
        ("BuildPage", HIDDEN, source | page | {"proposal": ann.proposal}),
        ("SharePage", HIDDEN, page | {"sharing": {"everyone": True}}),
        ("DeleteRuns", OWN, {"conversation_id": ann.graph}),
        ("DeleteChain", HIDDEN, chain),
        ("DeleteGraph", HIDDEN, graph),
        ("ForgetMemories", HIDDEN, {"memory_ids": [ann.memory]}),
        ("DeletePage", HIDDEN, page),
        ("RemoveSource", HIDDEN, source),
        ("PutChain", OWN, {"text": CHAIN.format(name=ann.chain) + "# Taken"}),
        ("ImportGraph", OWN, {"part": {"graph": graph | {"title": "Taken"}, "nodes": [node]}}),
        ("SaveChanges", OWN, {"alias": SECRET, "create_if_missing": True, "nodes": [node]}),
        ("AddMemories", OWN, {"memories": [memory | {"text": "Taken"}]}),
        ("Remember", OWN, {"text": "My favourite animal is the yak now"}),
        ("IndexMemories", OWN, {}),
        ("ForgetMemories", OWN, {"all": True}),
        (
            "UploadSource",
            OWN,
            {"header": {"file_name": f"{SECRET}.csv", "replace": True}},
            {"chunk": CSV.replace(SECRET.encode(), b"taken")},
            {"end": True},
        ),
    ]
    return [Check(rpc, expected, tuple(requests)) for rpc, expected, *requests in table]


async def served_methods(address):
    async with grpc.aio.insecure_channel(address) as channel:
        asked = iter([reflection_pb2.ServerReflectionRequest(list_services="")])
        stub = reflection_pb2_grpc.ServerReflectionStub(channel)
        [reply] = [reply async for reply in stub.ServerReflectionInfo(asked)]
    names = {service.name for service in reply.list_services_response.service} - OPEN_TO_ALL
    services = map(descriptor_pool.Default().FindServiceByName, names)
    methods = [method for service in services for method in service.methods]
    assert len({method.name for method in methods}) == len(methods)
    return {method.name: method for method in methods}


async def outcome(client, method, requests):
    """Everything that the call gives back, as text, or its error."""
    stub = getattr(client, method.full_name.split(".")[1])
    messages = [message_factory.GetMessageClass(method.input_type)(**each) for each in requests]
    call = getattr(stub, method.name)(messages if method.client_streaming else messages[0])
    try:
        return str([part async for part in call] if method.server_streaming else await call)
    except errors.TallytreeError as error:
        return error


def fault(check, result, secrets, *, owner):
    if check.expected == DENIED:
        return not isinstance(result, errors.PermissionDenied)
    if check.expected == HIDDEN and not owner:
        return not isinstance(result, errors.NotFound)
    if not isinstance(result, str):
        return True
    if owner:
        return check.expected == FILTERED and not any(secret in result for secret in secrets)
    given = str(check.requests) if check.expected == OWN else ""
    return any(secret in result and secret not in given for secret in secrets)


@pytest.fixture
async def server(tmp_path):
    shared = tmp_path / f"{SHARED}.csv"
    shared.write_bytes(CSV.replace(SECRET.encode(), b"zebra"))
    async with hosted(tmp_path / "home", sign_in="key", data=(str(shared),)) as server:
        yield server


async def test_no_rpc_is_open_to_a_stranger_or_gives_one_user_another_users_things(
    server, tmp_path
):
    def client(user, **rights):
        token = make_key(server.settings.home, user, **rights)
        return AsyncClient(server.address, token=token, user="ann")

    async def walk(caller, chosen=None):
        return [await outcome(caller, methods[c.rpc], c.requests) for c in chosen or table]

    methods = await served_methods(server.address)
    (tmp_path / "private.csv").write_bytes(CSV)
    async with client("ann") as ann:
        ids = await acquire(ann)
        table = checks(ids, tmp_path / "private.csv")
        assert {check.rpc for check in table} == methods.keys(), "Give each RPC a line in `checks`."
        secrets = (SECRET, ids.page, ids.graph, ids.node, ids.run, ids.source)
        reads = [
            c for c in table if c.rpc.startswith(("Get", "List")) and c.rpc != "ListAuditEntries"
        ]
        before = await walk(ann, reads)

        faults = []
        for claims in ({"user": "ann"}, {"token": "ttk_wrong"}, {"service_key": "wrong"}):
            async with AsyncClient(server.address, **claims) as stranger:
                for check, result in zip(table, await walk(stranger), strict=True):
                    if not isinstance(result, errors.Unauthenticated):
                        faults.append(f"stranger, {check.rpc}: {result!r}")

        for name, rights in (("ben", {}), ("ann", {"tenant": "rival"})):
            async with client(name, **rights) as other:
                for check, result in zip(table, await walk(other), strict=True):
                    if fault(check, result, secrets, owner=False):
                        faults.append(f"{name} {rights}, {check.rpc}: {result!r}")
        assert await walk(ann, reads) == before

        # Otherwise a request that works for nobody would pass for one that is guarded.
        guarded = [check for check in table if check.expected != OWN]
        for check, result in zip(guarded, await walk(ann, guarded), strict=True):
            if fault(check, result, secrets, owner=True):
                faults.append(f"owner, {check.rpc}: {result!r}")
    assert not faults, "\n".join(faults)
