"""With the folder beside it, an installed distribution that registers types of node."""

import asyncio
from pathlib import Path

from pydantic import BaseModel

from tallytree.errors import Unavailable
from tallytree.tools import Tool


class Counter(BaseModel):
    file: str
    # After counting: wait until this file exists, and fail while the count is below this.
    gate: str = ""
    fail_below: int = 0


async def _count(arguments, context):
    with Path(arguments.file).open("a") as file:
        file.write("x")
    count = len(Path(arguments.file).read_text())
    while arguments.gate and not Path(arguments.gate).exists():
        await asyncio.sleep(0.01)
    if count < arguments.fail_below:
        raise Unavailable("NOT_YET", "It is too early.")
    return {"count": count, "user": context.user}


count = Tool(name="count", description="Add 1.", arguments=Counter, run=_count, repeatable=True)
strict_count = Tool(name="strict_count", description="Add 1.", arguments=Counter, run=_count)
