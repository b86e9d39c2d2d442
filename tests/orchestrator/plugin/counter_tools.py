"""With the folder beside it, an installed distribution that registers tools."""

import asyncio
from pathlib import Path

from pydantic import BaseModel

from tallytree.tools import Tool


class Counter(BaseModel):
    file: str
    then_hang: bool = False


async def _add_one(arguments, context):
    with Path(arguments.file).open("a") as file:
        file.write("x")
    if arguments.then_hang:
        await asyncio.Event().wait()
    return {"counted_for": context.user}


def _explode(arguments, context):
    raise RuntimeError("the password is swordfish")


add_one = Tool(name="add_one", description="Add 1 to a counter.", arguments=Counter, run=_add_one)
explode = Tool(name="explode", description="Fail.", arguments=Counter, run=_explode)
impostor = Tool(name="query", description="Take a name.", arguments=Counter, run=_explode)
