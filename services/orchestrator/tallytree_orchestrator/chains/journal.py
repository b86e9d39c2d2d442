"""Keeps a run's records in LangGraph's checkpoints, and plays them back on resuming.

LangGraph knows a task by its place in the order of calls, and async nodes finish in any order. So a
task here is not a node but "whatever happens next", and the order is itself what is saved.

A task costs LangGraph more for each one before it, so records go in short batches, each an
entrypoint with a checkpoint namespace of its own.
"""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import Any, Protocol

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.func import entrypoint, task
from langgraph.types import interrupt

from tallytree_orchestrator.agent.saver import Saver
from tallytree_orchestrator.chains.records import Record
from tallytree_runtime.storage.database import Database

_BATCH_RECORDS = 100
_BATCH_CHARACTERS = 1_000_000
# Where LangGraph writes what a task returned.
_RETURN = "__return__"


class Player(Protocol):
    @property
    def is_over(self) -> bool: ...

    async def next_record(self) -> Record | None:
        """Work until something happens. None if nothing can without input."""

    def apply(self, record: Record) -> None:
        """Gets every record in order, old or fresh, and only once it is stored."""


async def play(player: Player, database: Database, run_id: str, *, resuming: bool) -> None:
    """Go on until the run is over, or can only wait."""
    for number in count():
        if player.is_over or not await _play_batch(
            player, _BatchSaver(database, number), run_id, resuming
        ):
            return


async def _play_batch(player: Player, saver: "_BatchSaver", run_id: str, resuming: bool) -> bool:
    """False if it stopped to wait."""

    @entrypoint(checkpointer=saver)
    async def batch(_: bool) -> entrypoint.final[list[str], None]:
        records: list[str] = []
        room = _BATCH_CHARACTERS
        while len(records) < _BATCH_RECORDS and room > 0 and not player.is_over:
            records.append(await _next_record_task(player, saver))
            await saver.confirm()
            player.apply(Record.decode(records[-1]))
            room -= len(records[-1])
        return entrypoint.final(value=records, save=None)

    thread: RunnableConfig = {"configurable": {"thread_id": run_id}}
    saved = await saver.aget_tuple(thread) if resuming else None
    if saved and (whole := _records_of(saved)):
        for text in whole:
            player.apply(Record.decode(text))
        return True
    output = await batch.ainvoke(None if saved else True, thread, durability="sync", version="v2")
    return not output.interrupts


async def _next_record(player: Player, saver: "_BatchSaver") -> str:
    record = await player.next_record()
    if record is None:
        return str(interrupt(None))
    saver.expect()
    return record.encode()


# LangGraph sets a task up anew at each call, unless its function can be imported by its own name.
_next_record_task = task(_next_record)


def _records_of(saved: CheckpointTuple) -> list[str]:
    """Empty unless the batch ended. It may have done so just before its last checkpoint."""
    written = {channel: value for _, channel, value in saved.pending_writes or ()}
    return list((saved.checkpoint["channel_values"] | written).get("__end__", ()))


class _BatchSaver(Saver):
    """LangGraph stores a task's result in the background, whatever the durability."""

    def __init__(self, database: Database, number: int) -> None:
        super().__init__(database)
        self._namespace = f"batch-{number}"
        self._stored: asyncio.Future[Exception | None] | None = None

    def expect(self) -> None:
        self._stored = asyncio.get_running_loop().create_future()

    async def confirm(self) -> None:
        """Wait until the expected result is stored. Otherwise a crash could repeat its node."""
        if self._stored and (failure := await asyncio.shield(self._stored)):
            raise failure

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        saved = await super().aget_tuple(_within(config, self._namespace))
        return saved and saved._replace(config=_within(saved.config, ""), parent_config=None)

    async def aput(self, config: RunnableConfig, *args: Any, **kwargs: Any) -> RunnableConfig:
        return _within(await super().aput(_within(config, self._namespace), *args, **kwargs), "")

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        awaited = self._stored if any(channel == _RETURN for channel, _ in writes) else None
        failure = None
        try:
            await super().aput_writes(_within(config, self._namespace), writes, task_id, task_path)
        except Exception as error:
            failure = error
        if awaited and not awaited.done():
            awaited.set_result(failure)
        if failure:
            raise failure


def _within(config: RunnableConfig, namespace: str) -> RunnableConfig:
    return {"configurable": config["configurable"] | {"checkpoint_ns": namespace}}
