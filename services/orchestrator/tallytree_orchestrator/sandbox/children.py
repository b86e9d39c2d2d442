"""A pool of the processes that run child.py. One that overruns, or is cancelled, is killed."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tallytree.errors import TallytreeError
from tallytree_orchestrator.sandbox.outcome import WORKERS, Limits, too_large

_PROGRAM = Path(__file__).with_name("child.py")
# All that an interpreter needs in order to start. Keys and passwords stay behind.
_INHERITED = ("PYTHONPATH", "PYTHONHOME", "HOME", "LD_LIBRARY_PATH", "SYSTEMROOT")
_LONGEST_REPLY_BYTES = 32 * 2**20


class Children:
    """Starts no process before its first call."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._idle: list[Process] = []
        self._room = asyncio.Semaphore(WORKERS)

    async def ask(self, job: str, failed: Callable[[str], TallytreeError], **request: Any) -> Any:
        """`failed` makes the error for a mistake in the user's text."""
        limits = self.limits
        request |= {
            "job": job,
            "seconds": limits.seconds,
            "megabytes": limits.megabytes,
            "characters": limits.value_characters,
        }
        async with self._room:
            child, reply = await self._take(), {}
            try:
                async with asyncio.timeout(limits.seconds):
                    reply = json.loads(await _exchange(child, request) or "{}")
            except TimeoutError:
                raise limits.timed_out() from None
            finally:
                if "value" in reply or "failure" in reply:
                    self._idle.append(child)
                else:
                    await _end(child)
        if "value" in reply:
            return reply["value"]
        if reply.get("limit") == "memory":
            raise limits.out_of_memory()
        if reply.get("limit") == "size":
            raise too_large(limits.value_characters)
        raise failed(reply.get("failure", "it crashed its interpreter."))

    async def close(self) -> None:
        while self._idle:
            await _end(self._idle.pop())

    async def _take(self) -> Process:
        while self._idle:
            if (child := self._idle.pop()).returncode is None:
                return child
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", _PROGRAM, str(self.limits.megabytes)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ},
            limit=_LONGEST_REPLY_BYTES,
            # Ctrl-C at a terminal is for the server to handle.
            start_new_session=True,
        )
        try:
            # Starting up does not count against the code's time.
            await _read_line(child)
        except BaseException:
            await _end(child)
            raise
        return child


async def _exchange(child: Process, request: dict[str, Any]) -> bytes:
    """Empty if the child died."""
    if child.stdin:
        child.stdin.write(f"{json.dumps(request)}\n".encode())
    return await _read_line(child)


async def _read_line(child: Process) -> bytes:
    line = await child.stdout.readline() if child.stdout else b""
    return line if line.endswith(b"\n") else b""


async def _end(child: Process) -> None:
    with suppress(ProcessLookupError):
        child.kill()
    await asyncio.shield(child.communicate())
