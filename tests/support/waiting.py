"""Waiting for what another task, thread or process brings about."""

import asyncio
import inspect
import time

PATIENCE_SECONDS = 240


async def eventually(holds):
    """`holds` may be a plain function or an async one."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (await found if inspect.isawaitable(found := holds()) else found):
            await asyncio.sleep(0.05)


def wait_until_ready(is_ready, log, *processes, seconds=PATIENCE_SECONDS, pause=0.2):
    """Fails with the end of the file `log` if a process ends or the time runs out first."""
    deadline = time.monotonic() + seconds
    while not is_ready():
        has_ended = any(process.poll() is not None for process in processes)
        if has_ended or time.monotonic() > deadline:
            what = "ended" if has_ended else "never became ready"
            raise AssertionError(f"The server {what}:\n{log.read_text(errors='replace')[-3000:]}")
        time.sleep(pause)
