"""Python in Monty, an interpreter with no way to the machine, in worker processes."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from tallytree.errors import TallytreeError
from tallytree_orchestrator.sandbox.outcome import (
    WORKERS,
    Json,
    Limits,
    Outcome,
    as_json,
    code_failed,
)

if TYPE_CHECKING:
    from pydantic_monty import AsyncMonty, MontyError, ResourceLimits


class PythonSandbox:
    """Starts no process before its first call."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._pool: AsyncMonty | None = None
        self._opening = asyncio.Lock()
        self._resources = AsyncExitStack()

    async def run(
        self, code: str, inputs: Mapping[str, Json] | None = None, *, keep: str = ""
    ) -> Outcome:
        from pydantic_monty import MontyError

        limits, printed = self._limits, _Printed(self._limits.printed_characters)
        bounds: ResourceLimits = {
            "max_feed_duration_secs": limits.seconds,
            "max_total_sleep_secs": limits.seconds,
            "max_memory": limits.megabytes * 1024 * 1024,
        }
        try:
            async with (
                (self._pool or await self._open()).checkout(limits=bounds) as session,
                # Monty times running and sleeping apart.
                asyncio.timeout(limits.seconds),
            ):
                value = await session.feed_run(
                    code, inputs=dict(inputs or {}), print_callback=printed.add
                )
                kept = await session.feed_run(keep) if keep else None
        except TimeoutError:
            raise limits.timed_out() from None
        except MontyError as failure:
            raise self._explain(failure) from None
        most = limits.value_characters
        return Outcome(as_json(value, most), printed.text, printed.is_cut, as_json(kept, most))

    async def close(self) -> None:
        await self._resources.aclose()

    async def _open(self) -> AsyncMonty:
        from pydantic_monty import AsyncMonty

        async with self._opening:
            if self._pool is None:
                pool = AsyncMonty(max_processes=WORKERS)
                self._pool = await self._resources.enter_async_context(pool)
            return self._pool

    def _explain(self, failure: MontyError) -> TallytreeError:
        from pydantic_monty import MontyCrashedError, MontyRuntimeError, MontySyntaxError

        if isinstance(failure, MontyCrashedError):
            stopped = code_failed("it crashed its interpreter.")
            return self._limits.timed_out() if failure.timed_out else stopped
        # The code may raise a TimeoutError of its own.
        if isinstance(failure.exception(), TimeoutError) and "limit exceeded" in str(failure):
            return self._limits.timed_out()
        if isinstance(failure.exception(), MemoryError):
            return self._limits.out_of_memory()
        if isinstance(failure, MontyRuntimeError | MontySyntaxError):
            place = "".join(f"line {frame.line}: " for frame in failure.traceback()[-1:])
            return code_failed(place + failure.display("type-msg"))
        return code_failed(str(failure))


class _Printed:
    def __init__(self, most_characters: int) -> None:
        self.text = ""
        self.is_cut = False
        self._most = most_characters

    def add(self, _stream: str, text: str) -> None:
        room = self._most - len(self.text)
        self.is_cut |= len(text) > room
        self.text += text[:room]
