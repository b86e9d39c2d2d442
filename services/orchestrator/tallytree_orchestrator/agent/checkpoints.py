"""LangGraph's SQLite saver, made safe to cancel and to share between processes."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

import aiosqlite
from filelock import FileLock
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from tallytree_runtime.storage.database import BUSY_TIMEOUT_SECONDS, create_private


class Saver(AsyncSqliteSaver):
    """A write that was cancelled before its commit would keep the file locked for everyone."""

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return await asyncio.shield(super().aput(*args, **kwargs))

    async def aput_writes(self, *args: Any, **kwargs: Any) -> None:
        await asyncio.shield(super().aput_writes(*args, **kwargs))

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.shield(super().adelete_thread(thread_id))


@asynccontextmanager
async def open_checkpoints(home: Path) -> AsyncIterator[Saver]:
    path = home / "checkpoints.sqlite"
    await asyncio.to_thread(_create, path)
    async with aiosqlite.connect(path, timeout=BUSY_TIMEOUT_SECONDS) as connection:
        await connection.execute_fetchall("PRAGMA secure_delete=ON")
        saver = Saver(connection)
        await saver.setup()
        try:
            yield saver
        finally:
            async with saver.lock:
                pass  # Shielded writes have finished.


def _create(path: Path) -> None:
    create_private(path)
    # Two commands may open a new home at once, and switching to WAL does not wait for a lock.
    with (
        FileLock(f"{path}.lock"),
        closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_SECONDS)) as connection,
    ):
        SqliteSaver(connection).setup()
