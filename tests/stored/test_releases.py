"""What a release stored opens in every later one. scripts/write_stored_home.py writes each."""

import json
import shutil
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict

from tallytree import AsyncClient
from tallytree.access.v1 import access_pb2
from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.memory.v1 import memory_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2
from tallytree.sqlgen.v1 import sqlgen_pb2
from tests.cli.in_process import InProcess
from tests.support.hosting import hosted
from tests.support.stores import store_of

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/contents.json"))
PROTOS = {
    "access": access_pb2,
    "graphstore": graphstore_pb2,
    "memory": memory_pb2,
    "orchestrator": orchestrator_pb2,
    "sqlgen": sqlgen_pb2,
}
CENTURY_DAYS = 36_500


def test_the_first_release_is_kept():
    assert "0.1.0" in [release.name for release in RELEASES]


@pytest.mark.parametrize("form", ["home", "backup", "backup on postgres"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_opens_whole(release, form, tmp_path):
    contents, home = json.loads((release / "contents.json").read_text("utf-8")), tmp_path / "home"
    store_of(home, "postgres" if "postgres" in form else "sqlite")
    if form == "home":
        shutil.copytree(release / "home", home)
    else:
        restored = InProcess(tmp_path).run("restore", release / "backup.zip")
        assert restored.code == 0, restored.stderr
    # Otherwise what this test finds would depend on the day that it runs.
    kept = {"audit_retention_days": CENTURY_DAYS, "event_retention_seconds": CENTURY_DAYS * 86_400}
    async with (
        hosted(home, sign_in="key", **kept) as server,
        AsyncClient(server.address, token=contents["sample_key"]) as client,
    ):
        for call in contents["calls"]:
            assert_holds(await replay(client, call), call["replies"], call["method"])
        assert {"GetAttachment", "GetGraph", "GetPage"} <= {c["method"] for c in contents["calls"]}
        await requery_the_page(client, contents["ids"]["page"])
        await search_memory(client)
        await answer_the_waiting_runs(client, contents["ids"])
        await go_on_with_a_branch(client, contents["ids"]["branched"])


async def replay(client, call):
    request = getattr(PROTOS[call["service"]], f"{call['method']}Request")()
    method = getattr(getattr(client, call["service"]), call["method"])
    going = method(ParseDict(call["request"], request))
    replies = [reply async for reply in going] if hasattr(going, "__aiter__") else [await going]
    return list(map(MessageToDict, replies))


def assert_holds(present, recorded, where):
    """A later release may add fields, also in the JSON that a field holds."""
    if isinstance(recorded, dict):
        for name, value in recorded.items():
            assert name in present, f"{where}.{name}"
            pair = (present[name], value)
            assert_holds(
                *map(json.loads, pair) if name.endswith("Json") else pair, f"{where}.{name}"
            )
    elif isinstance(recorded, list):
        assert len(present) == len(recorded), where
        for index, pair in enumerate(zip(present, recorded, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    else:
        assert present == recorded, where


async def requery_the_page(client, page_id):
    async def takings(**values):
        request = sqlgen_pb2.QueryPageRequest(page_id=page_id, values=values)
        parts = [part.result async for part in client.sqlgen.QueryPage(request)]
        return {row.values[0].text: row.values[1].integer for part in parts for row in part.rows}

    # The rule keeps the South from this key.
    assert await takings() == {"North": 370, "华东": 80}
    february = {"date_range": {"start_date": "2024-02-01", "end_date": "2024-02-29"}}
    assert await takings(date_range=february) == {"North": 40, "华东": 80}
    assert await takings(region={"select": {"values": [{"text": "华东"}]}}) == {"华东": 80}


async def search_memory(client):
    request = memory_pb2.SearchMemoriesRequest(
        query="when does the financial year begin", kind=memory_pb2.MEMORY_KIND_FACT
    )
    (match,) = (await client.memory.SearchMemories(request)).matches
    assert "July" in match.memory.text
    history = memory_pb2.GetMemoryHistoryRequest(memory_id=match.memory.memory_id)
    assert any("April" in m.text for m in (await client.memory.GetMemoryHistory(history)).memories)


async def answer_the_waiting_runs(client, ids):
    for expected in ("asked", "answered"):  # The plan, and then its SQL.
        answer = await (await client.approve(ids["waiting_run"])).answer()
        assert answer.status == expected, answer.reply
    assert dict(answer.results[0].rows) == {"web": 410, "store": 40}
    answer = await (await client.approve(ids["waiting_chain_run"])).answer()
    assert answer.reply == "Sent 450"


async def go_on_with_a_branch(client, conversation_id):
    answer = await client.ask("only store", conversation_id=conversation_id, now="2024-04-15")
    assert {row[0]: row[1] for row in answer.results[0].rows if row[1]} == {"2024-02": 40}
