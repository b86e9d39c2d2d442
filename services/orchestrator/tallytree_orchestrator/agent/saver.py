"""LangGraph's checkpoints, kept with their run in the orchestrator's store. A thread is a run.

LangGraph's own savers can't check a lease in the transaction that writes, so a worker that had
lost its run could still overwrite its successor's progress.
"""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    get_checkpoint_id,
)

from tallytree_orchestrator.runs import checkpoints
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_orchestrator.runs.leases import lease_in_hand
from tallytree_runtime.identity import current_principal
from tallytree_runtime.storage.database import Database

attempt_in_hand: ContextVar[Attempt] = ContextVar("attempt_in_hand")


class Saver(BaseCheckpointSaver[int]):
    """Reads the current user's runs, and writes only the run that the current task works on."""

    def __init__(self, database: Database) -> None:
        super().__init__()
        self._database = database

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        run_id, namespace = config["configurable"]["thread_id"], _namespace(config)
        found = await self._database.read(checkpoints.load, current_principal(), run_id, namespace)
        if found is None:
            return None
        row, writes = found
        if get_checkpoint_id(config) not in (None, row.checkpoint_id):
            return None
        checkpoint, metadata = self._decode(row)
        return CheckpointTuple(
            _at(config, row.checkpoint_id),
            checkpoint,
            metadata,
            _at(config, row.parent_id) if row.parent_id else None,
            [(write.task_id, write.channel, self._decode(write)) for write in writes],
        )

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        row = {
            "namespace": _namespace(config),
            "checkpoint_id": checkpoint["id"],
            "parent_id": get_checkpoint_id(config),
            **self._encode([checkpoint, metadata]),
        }
        await self._keep(row)
        return _at(config, checkpoint["id"])

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        rows = [
            {
                "namespace": _namespace(config),
                "checkpoint_id": get_checkpoint_id(config),
                "task_id": task_id,
                "task_path": task_path,
                "position": WRITES_IDX_MAP.get(channel, position),
                "channel": channel,
                **self._encode(value),
            }
            for position, (channel, value) in enumerate(writes)
        ]
        held = lease_in_hand.get()
        await self._database.write_for(held.principal, checkpoints.add_writes, held, rows)

    async def _keep(self, checkpoint: checkpoints.Row) -> None:
        held = lease_in_hand.get()
        await self._database.write_for(held.principal, checkpoints.replace, held, checkpoint)

    def _encode(self, value: object) -> dict[str, str | bytes]:
        encoding, content = self.serde.dumps_typed(value)
        return {"encoding": encoding, "content": content}

    def _decode(self, row: Any) -> Any:
        return self.serde.loads_typed((row.encoding, row.content))


class TurnSaver(Saver):
    """For a graph that takes one step at a time. Its checkpoints are stored with its events."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        attempt = attempt_in_hand.get(None)
        return None if attempt and attempt.is_first else await super().aget_tuple(config)

    async def aput_writes(self, *_: Any, **__: Any) -> None:
        """The checkpoint that follows at once holds what the one step wrote."""

    async def _keep(self, checkpoint: checkpoints.Row) -> None:
        attempt_in_hand.get().reach(checkpoint)


def _namespace(config: RunnableConfig) -> str:
    return str(config["configurable"].get("checkpoint_ns", ""))


def _at(config: RunnableConfig, checkpoint_id: str) -> RunnableConfig:
    thread = {"thread_id": config["configurable"]["thread_id"], "checkpoint_ns": _namespace(config)}
    return {"configurable": thread | {"checkpoint_id": checkpoint_id}}
