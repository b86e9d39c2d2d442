"""Whose page it is, while sign-in is off.

A front end names its user when it asks for a page, and no one when it queries that page. So the
name is noted in the home. It grants nothing: without sign-in, a caller may give any name.
"""

import asyncio
from contextlib import suppress
from pathlib import Path

import structlog

from tallytree_gateway.backends import Services
from tallytree_runtime.ids import is_id

log = structlog.get_logger()


class PageOwners:
    def __init__(self, home: Path) -> None:
        self._folder = home / "page-owners"

    async def note(self, page_id: str, caller: Services) -> None:
        if caller.user and is_id(page_id):
            await asyncio.to_thread(self._write, page_id, caller.user)

    async def find(self, page_id: str) -> str | None:
        with suppress(OSError):
            if is_id(page_id):
                return await asyncio.to_thread((self._folder / page_id).read_text, "utf-8")
        return None

    def _write(self, page_id: str, user: str) -> None:
        try:
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
            with suppress(FileExistsError), (self._folder / page_id).open("xb") as note:
                note.write(user.encode())
        except OSError as failure:
            log.warning("a page's owner was not noted", why=failure.strerror)
