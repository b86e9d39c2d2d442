"""Hosts the memory service as a command does: `python -m tests.memory.child SCENARIO HOME`."""

import asyncio
import json
import sys
from pathlib import Path

from tallytree_memory.service import open_service
from tallytree_runtime.logs import configure_logging
from tallytree_runtime.server import host
from tallytree_runtime.settings import Settings
from tests.memory import calls
from tests.support.hosting import Hosted
from tests.support.waiting import eventually

HEAVY = {"torch", "transformers", "sentence_transformers", "qdrant_edge", "numpy"}
workers = []


def note_workers(event, arguments):
    if event == "subprocess.Popen" and "tallytree_memory.embedding.worker" in arguments[1]:
        workers.append(arguments[1])


async def everything_but_search(memory):
    found = await calls.recall(memory, calls.WHICH_DISH)
    await calls.remember(memory, calls.REGION, extract_only=True)
    await calls.remember(memory, calls.REGION)
    (dish,) = await calls.add(memory, calls.DISH)
    await calls.get(memory, dish.memory_id)
    await calls.listed(memory)
    await calls.forget(memory, all=True)
    return found + await calls.recall(memory, calls.WHICH_DISH)


async def write_and_search(memory):
    await calls.add(memory, calls.REGION)
    return await calls.recall(memory, calls.WHICH_DISH) + await calls.recall(memory, "north")


async def stop_while_loading(memory):
    await eventually(lambda: workers)
    return [fact.text for fact in await calls.add(memory, calls.DISH)]


async def main(scenario, home):
    settings = Settings(_env_file=None, home=home)
    configure_logging(settings, "warning")
    long_lived = scenario is stop_while_loading
    async with host({"memory": open_service}, settings, 0, long_lived=long_lived) as address:
        server = Hosted(address, settings)
        found = await scenario(server.caller().memory)
        await server.channels[0].close()
    imported = sorted(HEAVY & sys.modules.keys())
    print(json.dumps({"found": found, "imported": imported, "models": len(workers)}))


if __name__ == "__main__":
    sys.addaudithook(note_workers)
    asyncio.run(main(globals()[sys.argv[1]], Path(sys.argv[2])))
