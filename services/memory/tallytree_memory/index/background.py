"""In a server, loads the model and indexes new memories before anyone searches for them."""

import asyncio
import json

import structlog

from tallytree.errors import TallytreeError
from tallytree_memory.embedding.model import RETRY_SECONDS
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.index.interface import IndexLost
from tallytree_memory.store import reading, writing
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.database import Database

_LONGEST_PAUSE_SECONDS = 3600

log = structlog.get_logger()


class BackgroundIndexing:
    """Only saves time: a search brings its user's index up to date whatever was done here."""

    def __init__(self, database: Database, indexer: Indexer) -> None:
        self._database = database
        self._indexer = indexer
        self._tasks: list[asyncio.Task[None]] = []
        self._anyone_may_be_behind = True
        self._behind: set[Principal] = set()
        self._woken = asyncio.Event()
        self._pause = RETRY_SECONDS

    async def start(self) -> None:
        listening = self._database.listen(writing.CHANNEL, self._heard)
        self._tasks = [asyncio.create_task(self._run()), asyncio.create_task(listening)]

    async def stop(self) -> None:
        tasks, self._tasks = self._tasks, []
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def changed(self, owner: Principal) -> None:
        if self._tasks:
            self._behind.add(owner)
            self._woken.set()

    def _heard(self, owner: str | None) -> None:
        """A change through any replica, so that this one lets go of what was forgotten there."""
        if owner:
            self.changed(Principal(*json.loads(owner)))
        else:
            self._anyone_may_be_behind = True
            self._woken.set()

    async def _run(self) -> None:
        while True:
            try:
                await self._keep_up()
            except IndexLost as lost:
                self._indexer.discard(lost.index)
            except TallytreeError as error:
                log.warning("memories are not being indexed", why=error.message)
            except Exception:
                log.exception("memories are not being indexed")
            await asyncio.sleep(self._pause)
            self._pause = min(self._pause * 2, _LONGEST_PAUSE_SECONDS)

    async def _keep_up(self) -> None:
        await self._indexer.warm_up()
        self._anyone_may_be_behind = True
        while True:
            self._woken.clear()
            if self._anyone_may_be_behind:
                self._anyone_may_be_behind = False
                self._behind.update(await self._database.read(reading.all_owners))
            while self._behind:
                await self._indexer.catch_up(self._behind.pop())
            self._pause = RETRY_SECONDS
            await self._woken.wait()
