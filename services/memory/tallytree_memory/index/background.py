"""In a server, loads the model and indexes new memories before anyone searches for them."""

import asyncio

import structlog

from tallytree.errors import TallytreeError
from tallytree_memory.embedding.model import RETRY_SECONDS
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.index.interface import IndexLost
from tallytree_memory.store import reading
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.database import Database

_LONGEST_PAUSE_SECONDS = 3600

log = structlog.get_logger()


class BackgroundIndexing:
    """Only saves time: a search brings its user's index up to date whatever was done here."""

    def __init__(self, database: Database, indexer: Indexer) -> None:
        self._database = database
        self._indexer = indexer
        self._task: asyncio.Task[None] | None = None
        self._behind: set[Principal] = set()
        self._woken = asyncio.Event()

    async def start(self) -> None:
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        if task := self._task:
            self._task = None
            task.cancel()
            await asyncio.wait([task])

    def changed(self, owner: Principal) -> None:
        if self._task:
            self._behind.add(owner)
            self._woken.set()

    async def _run(self) -> None:
        pause = RETRY_SECONDS
        while True:
            try:
                await self._keep_up()
            except IndexLost as lost:
                self._indexer.discard(lost.index)
            except TallytreeError as error:
                log.warning("memories are not being indexed", why=error.message)
            except Exception:
                log.exception("memories are not being indexed")
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)

    async def _keep_up(self) -> None:
        await self._indexer.warm_up()
        self._behind.update(await self._database.read(reading.all_owners))
        while True:
            while self._behind:
                owner = self._behind.pop()
                await self._indexer.vectors(
                    owner, await self._database.read(reading.revision, owner)
                )
            self._woken.clear()
            await self._woken.wait()
