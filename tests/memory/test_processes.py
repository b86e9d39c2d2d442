"""What a command that hosts the memory service loads, prints and waits for."""

import asyncio
import json
import os
import socket
import subprocess
import sys

import pytest

from tallytree_memory.index.indexer import FOLDER as INDEX_FOLDER
from tests.memory.calls import DISH, REGION, WHICH_DISH, WHICH_REGION, add, recall
from tests.support.hosting import hosted
from tests.support.needs import ROOT
from tests.support.stores import store_of


@pytest.fixture
def hub():
    """A model hub that never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


async def run(scenario, home, hub, **variables):
    """What the child reported. It must succeed, and print nothing else."""
    variables |= {f"TALLYTREE_{name.upper()}": url for name, url in store_of(home).items()}
    done = await asyncio.to_thread(
        subprocess.run,
        [sys.executable, "-m", "tests.memory.child", scenario, home],
        cwd=ROOT,
        env=os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}"} | variables,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


async def test_only_a_search_of_something_loads_the_model_or_opens_the_index(tmp_path, hub):
    report = await run("everything_but_search", tmp_path, hub)
    assert report == {"found": [], "imported": [], "models": 0}
    assert not list(tmp_path.glob(f"{INDEX_FOLDER}*"))


async def test_a_second_process_finds_the_right_memories_quietly_and_offline(tmp_path, hub):
    async with hosted(tmp_path, "memory") as server:
        memory = server.caller().memory
        await add(memory, DISH)
        assert await recall(memory, WHICH_DISH) == [DISH]
        report = await run("write_and_search", tmp_path, hub)
        assert (report["found"], report["models"]) == ([DISH, REGION], 1)
        assert await recall(memory, WHICH_REGION) == [REGION]
    with pytest.raises(BlockingIOError):
        hub.accept()


async def test_a_server_answers_and_stops_while_its_model_is_still_loading(tmp_path, hub):
    report = await run("stop_while_loading", tmp_path, hub, HF_HUB_CACHE=str(tmp_path / "cache"))
    assert report == {"found": [DISH], "imported": [], "models": 1}
