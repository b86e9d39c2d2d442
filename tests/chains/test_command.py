"""`tallytree chain`, as a client of the shared server."""

import asyncio

import pytest

from tests.chains.building import EXAMPLES, approval, code, line
from tests.support.processes import Command

POLL = """\
name: poll-then-report
nodes:
  - {id: start, type: start}
  - id: poll
    type: code
    language: python              # or javascript
    code: "{'n': iteration * int(input['step'])}"
    async: true
    loop: {interval_ms: 500, until: "output['n'] >= 6", max: 10}
  - {id: note, type: code, language: javascript, code: "({text: 'step ' + input.step})"}
  - {id: done, type: end, message: "reached {{ nodes.poll.n }}"}
edges:
  - {from: start, to: poll}
  - {from: start, to: note, when: "input['step'] != '0'"}
  - {from: poll, to: done}
  - {from: note, to: done}
"""


@pytest.fixture
def chain(server, user, tmp_path):
    command = Command(tmp_path, server=server.address, user=user)
    return lambda *words, stdin="": asyncio.to_thread(command.run, "chain", *words, stdin=stdin)


async def test_run_prints_the_documented_json(chain, tmp_path):
    (tmp_path / "poll.yaml").write_text(POLL)
    finished = await chain("run", "poll.yaml", "--input", "step=3", "--json")
    printed = finished.json
    assert finished.code == 0
    assert [printed[key] for key in ("status", "message", "error")] == [
        "succeeded",
        "reached 6",
        None,
    ]
    outputs = {"start": {"step": "3"}, "poll": {"n": 6}, "note": {"text": "step 3"}, "done": {}}
    assert printed["nodes"] == outputs
    first = dict(printed["steps"][0])
    assert first.pop("started_ms") <= first.pop("ended_ms")
    assert first == {
        "node": "start",
        "iteration": 1,
        "attempt": 1,
        "status": "succeeded",
        "cancelled": False,
        "error": None,
    }
    steps = sorted((step["node"], step["iteration"]) for step in printed["steps"])
    assert steps == [("done", 1), ("note", 1), ("poll", 1), ("poll", 2), ("start", 1)]
    assert "✓ poll #2" in finished.stderr


async def test_exit_codes_tell_failing_waiting_and_refusal_apart(chain):
    failed = await chain("run", "-", "--json", stdin=line(bad=code("1 / 0")).text)
    assert (failed.code, failed.json["status"], failed.json["failed_node"]) == (1, "failed", "bad")
    refused = await chain("run", "missing.yaml", "--json")
    assert (refused.code, refused.json["status"], refused.json["steps"]) == (2, "failed", [])
    waiting = await chain("run", "-", stdin=line(ok=approval()).text)
    assert waiting.code == 3
    assert "tallytree ask approve --conversation" in waiting.stdout


async def test_validate_points_at_each_mistake(chain, tmp_path):
    (tmp_path / "bad.yaml").write_text(POLL.replace("nodes.poll", "nodes.pol"))
    finished = await chain("validate", "bad.yaml")
    assert (finished.code, finished.stdout) == (
        1,
        "bad.yaml:11:27: There is no node 'pol'. Did you mean 'poll'? "
        "(node done, nodes[3].message)\n",
    )


async def test_a_chain_is_stored_shown_run_and_deleted(chain, chains):
    file = EXAMPLES / "line.yaml"
    assert (await chain("put", file)).stdout == "Stored line as revision 1.\n"
    assert [each["name"] for each in (await chain("list", "--json")).json["chains"]] == ["line"]
    assert (await chain("get", "line")).stdout == file.read_text()
    drawn = (await chain("show", "line")).stdout
    assert drawn.startswith("flowchart TD\n")
    assert (await chain("show", "line", "--json")).json["graph"]["mermaid"] == drawn
    assert (await chain("run", "line")).stdout == "100 with tax is 120.\n"
    deleted = await chain("delete", "line", "--json")
    assert (deleted.code, deleted.json, await chains.list()) == (
        0,
        {"deleted": {"name": "line"}},
        [],
    )
