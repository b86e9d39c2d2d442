"""A user of the orchestrator, and ways to read what comes back."""

import json
from contextlib import asynccontextmanager
from itertools import groupby

from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.memory.v1 import memory_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.values import from_row
from tallytree_orchestrator.runs import tables
from tallytree_runtime.home import read_service_key
from tests.support.hosting import Hosted, hosted
from tests.support.stores import looking_into

AMBIGUOUS = {"text": "orders by city", "source": "parcels"}
MEETING = """WEBVTT

00:00:02.000 --> 00:00:04.000
<v Vera>Hello, good morning.

00:01:05.000 --> 00:01:09.000
<v Omar>We decided to move the launch to 12 May.

00:02:10.000 --> 00:02:15.000
<v Vera>Revenue from wholesale looks too low to me.

00:03:00.000 --> 00:03:05.000
<v Omar>I will hire two drivers for the warehouse.
"""


class Person:
    def __init__(self, server, user, backend=None):
        self.server, self.user = server, user
        self.rpc = server.caller(user).orchestrator
        self.peers = (backend or server).caller(user)

    def outlasting(self):
        """The same user, on channels that stay open as the server stops."""
        return Person(Hosted(self.server.address, self.server.settings), self.user)

    async def close(self):
        for channel in self.server.channels:
            await channel.close()

    def stream(self, text, **fields):
        return self.rpc.Ask(pb.AskRequest(text=text, **fields))

    async def ask(self, text, **fields):
        return [event async for event in self.stream(text, **fields)]

    async def invoke(self, text, **fields):
        return (await self.rpc.Invoke(pb.AskRequest(text=text, **fields))).run

    async def answer(self, text, **fields):
        return (await self.invoke(text, **fields)).answer

    async def start(self, text, **fields):
        return (await self.rpc.StartRun(pb.AskRequest(text=text, **fields))).run

    def follow(self, run_id, after=0):
        return self.rpc.WatchRun(pb.WatchRunRequest(run_id=run_id, after_sequence=after))

    async def watch(self, run_id, after=0):
        return [event async for event in self.follow(run_id, after)]

    async def get(self, run_id):
        return (await self.rpc.GetRun(pb.GetRunRequest(run_id=run_id))).run

    async def finished(self, run_id):
        await self.watch(run_id)
        return await self.get(run_id)

    async def runs(self, **fields):
        return list((await self.rpc.ListRuns(pb.ListRunsRequest(**fields))).runs)

    async def respond(self, run_id, text, **fields):
        request = pb.RespondToRunRequest(run_id=run_id, text=text, **fields)
        return (await self.rpc.RespondToRun(request)).run

    async def decide(self, run, text="", *, which=0, **response):
        """Answer one of the inputs that a run waited for, and return it once it settles again."""
        input_id = run.answer.pending_inputs[which].input_id
        response = response or {"text": text}
        request = pb.RespondToRunRequest(run_id=run.run_id, input_id=input_id, **response)
        await self.watch(run.run_id, (await self.rpc.RespondToRun(request)).run.last_sequence)
        return await self.get(run.run_id)

    async def cancel(self, run_id):
        return (await self.rpc.CancelRun(pb.CancelRunRequest(run_id=run_id))).run

    async def graphs(self):
        listed = await self.peers.graphstore.ListGraphs(graphstore_pb2.ListGraphsRequest())
        return list(listed.graphs)

    async def nodes(self, conversation_id):
        """Oldest first, each as its data with `id`, `type` and `parent` added."""
        request = graphstore_pb2.GetGraphRequest(graph_id=conversation_id, page_size=1000)
        return [
            json.loads(n.data_json) | {"id": n.node_id, "type": n.type, "parent": n.parent_node_id}
            for n in (await self.peers.graphstore.GetGraph(request)).nodes
        ]

    async def line(self, conversation_id):
        """The types of a conversation's nodes, which must form one unbroken branch."""
        nodes = await self.nodes(conversation_id)
        assert [node["parent"] for node in nodes] == ["", *(node["id"] for node in nodes[:-1])]
        return [node["type"] for node in nodes]

    async def facts(self):
        listed = await self.peers.memory.ListMemories(memory_pb2.ListMemoriesRequest())
        return [memory.text for memory in listed.memories]

    async def memories(self, kind=memory_pb2.MEMORY_KIND_UNSPECIFIED):
        listed = await self.peers.memory.ListMemories(memory_pb2.ListMemoriesRequest(kind=kind))
        return list(listed.memories)

    async def forget(self, words):
        """As `tallytree memory forget` does, behind the orchestrator's back."""
        ids = [memory.memory_id for memory in await self.memories() if words in memory.text]
        await self.peers.memory.ForgetMemories(memory_pb2.ForgetMemoriesRequest(memory_ids=ids))

    async def bring_meeting(self, **fields):
        file = pb.Attachment(name="weekly.vtt", content=MEETING.encode())
        return await self.answer("/meet", attachments=[file], **fields)


@asynccontextmanager
async def orchestrator_beside(backend, home, user, **settings):
    peers = {f"{name}_address": backend.address for name in ("graphstore", "memory", "sqlgen")}
    key = read_service_key(backend.settings)
    async with hosted(home, "orchestrator", service_key=key, **peers | settings) as server:
        yield Person(server, user, backend)


def kinds(events):
    return [event.WhichOneof("kind") for event in events]


def stages(events):
    """A slow stage says so in a second `progress`, which is left out here."""
    named = (event.progress.stage for event in events if event.HasField("progress"))
    return [stage for stage, _ in groupby(named)]


def tool_results(request):
    return [json.loads(m["content"]) for m in request.messages if m["role"] == "tool"]


def arguments_of(run):
    (pending,) = run.answer.pending_inputs
    return json.loads(pending.approval.arguments_json)


def prose(events):
    text = ""
    for event in events:
        text = ("" if event.content_delta.replace else text) + event.content_delta.text
    return text


def rows_of(answer):
    (result,) = answer.results
    return [from_row(row) for row in result.rows]


def checkpointed_runs(home):
    with looking_into(home, "orchestrator") as connection:
        both = (tables.checkpoints, tables.checkpoint_writes)
        return {row.run_id for table in both for row in connection.execute(table.select())}


async def until_it_speaks(events):
    async for event in events:
        if event.HasField("content_delta"):
            return event
    raise AssertionError("The run ended without a word.")
