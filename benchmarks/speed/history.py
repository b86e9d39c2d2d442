"""One long conversation in graphstore, and in LangGraph's checkpoints with a DeltaChannel.

A turn is a question of 100 characters and a reply of 400. graphstore gets them as the orchestrator
sends them, in two calls over gRPC. LangGraph runs in this process, with one node and its own SQLite
saver. Both sync every write, and the sizes are of the closed files.
"""

import json
import random
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.graph.message import _messages_delta_reducer

from benchmarks.speed.hosting import hosted
from benchmarks.speed.results import Result
from benchmarks.speed.sampling import Cost, timed
from tallytree import AsyncClient
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree_runtime.ids import new_id

# Each role's words.
Turn = dict[str, str]

_LENGTHS = {"user": 100, "assistant": 400}
_WORDS = ("Revenue", "by", "month", "and", "country", "for", "the", "last", "year")


def said_by(role: str) -> str:
    return " ".join(random.choices(_WORDS, k=_LENGTHS[role] // 2))[: _LENGTHS[role]]


class InGraphstore:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._graph_id, self._leaf_id = new_id(), ""
        self.message_count = 0

    async def append_turn(self, turn: Turn) -> None:
        for role, text in turn.items():
            parent_id, self._leaf_id = self._leaf_id, new_id()
            changes = pb.SaveChangesRequest(
                graph_id=self._graph_id, create_if_missing=not parent_id
            )
            data = json.dumps({"text": text})
            changes.nodes.add(node_id=self._leaf_id, type=role, data_json=data)
            if parent_id:
                changes.edges.add(source_node_id=parent_id, target_node_id=self._leaf_id)
            saved = await self._client.graphstore.SaveChanges(changes)
        self.message_count = saved.graph.node_count


class _State(TypedDict):
    messages: Annotated[list[Any], DeltaChannel(_messages_delta_reducer)]


class InCheckpoints:
    def __init__(self, connection: sqlite3.Connection) -> None:
        graph = StateGraph(_State)
        graph.add_node("reply", lambda state: self._message("assistant"))
        graph.add_edge(START, "reply")
        self._graph = graph.compile(SqliteSaver(connection))
        self._thread: RunnableConfig = {"configurable": {"thread_id": new_id()}}
        self._turn: Turn = {}
        self.message_count = 0

    async def append_turn(self, turn: Turn) -> None:
        self._turn = turn
        state = self._graph.invoke(self._message("user"), self._thread, durability="sync")
        self.message_count = len(state["messages"])

    def _message(self, role: str) -> _State:
        return {"messages": [{"role": role, "content": self._turn[role], "id": new_id()}]}


async def measure(folder: Path, quick: bool) -> list[Result]:
    """`quick` changes nothing, since what checkpoints cost depends on the length."""
    turns, checkpoints = 1000, folder / "checkpoints.sqlite"
    with closing(sqlite3.connect(checkpoints, check_same_thread=False)) as connection:
        async with hosted(folder, "graphstore") as client:
            sides = InGraphstore(client), InCheckpoints(connection)
            rounds = [
                [await timed(partial(side.append_turn, turn))() for side in sides]
                for turn in ({role: said_by(role) for role in _LENGTHS} for _ in range(turns))
            ]
    if any(side.message_count != 2 * turns for side in sides):
        raise SystemExit("A side has lost messages.")
    ours, theirs = (
        Cost(sum(cost.cpu for cost in side) / turns, sum(cost.wall for cost in side) / turns)
        for side in zip(*rounds, strict=True)
    )
    small = sum(file.stat().st_size for file in (folder / "home").glob("graphstore.sqlite*"))
    large = checkpoints.stat().st_size
    return [
        Result(
            "1,000 turns in graphstore, on disk",
            f"{small / large:.2f} ({small / 1e6:.1f} MB / {large / 1e6:.1f} MB)",
            "at most 0.25 times checkpoints with DeltaChannel",
            4 * small <= large,
        ),
        Result.at_most("appending one of them", ours, 0.2, theirs, "checkpoints with DeltaChannel"),
    ]
