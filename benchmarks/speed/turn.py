"""A warm turn with no model, from Ask to its page, and the wait for its first event."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph

from benchmarks.speed.asking import known_user
from benchmarks.speed.excluding import EMBEDDING, SQL, clocking
from benchmarks.speed.hosting import empty_rpc
from benchmarks.speed.results import Result
from benchmarks.speed.sampling import Case, Cost, side_by_side, timed
from tallytree_runtime.ids import new_id

_TURNS_IN_A_CONVERSATION = 10


class _State(TypedDict, total=False):
    unused: int


@asynccontextmanager
async def empty_turn(folder: Path) -> AsyncIterator[Case]:
    """Six nodes that do nothing, each checkpointed by LangGraph's own saver before the next."""

    async def nothing(state: _State) -> _State:
        return {}

    graph, names = StateGraph(_State), [f"n{number}" for number in range(6)]
    for name in names:
        graph.add_node(name, nothing)
    for source, target in pairwise([START, *names]):
        graph.add_edge(source, target)
    async with AsyncSqliteSaver.from_conn_string(str(folder / "baseline.sqlite")) as saver:
        run = graph.compile(checkpointer=saver).ainvoke
        yield timed(lambda: run({}, {"configurable": {"thread_id": new_id()}}, durability="sync"))


async def measure(folder: Path, quick: bool) -> list[Result]:
    rounds, conversation_id = 40 if quick else 200, ""

    async def next_turn() -> None:
        nonlocal conversation_id
        is_over = len(user.first_events) % _TURNS_IN_A_CONVERSATION == 0
        conversation_id = await user.ask("" if is_over else conversation_id)

    with clocking(*SQL, *EMBEDDING) as stopwatch:
        async with known_user(folder) as user, empty_turn(folder) as empty, empty_rpc() as call:
            turn, graph, rpc = await side_by_side(
                stopwatch.less(timed(next_turn)), empty, call, rounds=rounds, warm_up=20
            )
    first_event = Cost.median(user.first_events[-rounds:])
    return [
        Result.at_most("a warm turn, less SQL and embedding", turn, 4, graph, "an empty graph's"),
        Result.at_most("the first event", first_event, 15, rpc, "an empty RPC"),
    ]
