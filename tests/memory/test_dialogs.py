"""The twelve dialogs of examples/memory, through the real agent."""

import asyncio
import json
import re
import sys

import qdrant_edge

from tests.support.hosting import hosted
from tests.support.needs import ROOT


async def test_what_was_said_once_is_known_a_dozen_topics_later(tmp_path):
    home, dump = tmp_path / "home", tmp_path / "facts.json"
    async with hosted(home) as server:
        script = await asyncio.create_subprocess_exec(
            *(sys.executable, "-X", "utf8", ROOT / "examples/memory/dialogs.py"),
            *("--server", server.address, "--facts", dump),
            stdout=asyncio.subprocess.PIPE,
        )
        output = (await script.communicate())[0].decode()
    print(output)

    assert script.returncode == 0
    assert "missed: none" in output
    assert "карбонара" in output.partition("> Какое моё любимое блюдо?")[2]
    recall = dict(re.findall(r"Recall@1 in (\w+): (\S+)", output))
    assert all(float(recall[language]) >= 0.75 for language in ("en", "zh", "ru"))
    facts = json.loads(dump.read_text(encoding="utf-8"))
    assert len({fact["conversation_id"] for fact in facts}) == 12
    shard = qdrant_edge.EdgeShard.load(str(home / "memory-index" / "shard"))
    try:
        assert shard.count(qdrant_edge.CountRequest()) == len(facts) >= 50
    finally:
        shard.close()
