import asyncio
import json

import pytest

from tallytree.memory.v1 import memory_pb2
from tests.media.samples import NOTES, PNG, TRANSCRIPT
from tests.support.meeting_apis import JOIN_LINK, MEET_CODE, TOKEN
from tests.support.scripted_model import Reply

ATTACHED = [("notes.vtt", NOTES)]


async def memories_of(person):
    return (await person.peers.memory.ListMemories(memory_pb2.ListMemoriesRequest())).memories


async def test_an_export_leaves_a_node_a_transcript_and_turns_once(client, ann):
    answer = await client.ask("/meet Launch sync", attachments=ATTACHED)
    for words in ("Launch sync", "Ann (2); Bob (1)", "12 min", "/summarize"):
        assert words in answer.reply
    _, node = await ann.nodes(answer.conversation_id)
    assert (node["type"], node["title"]) == ("meeting", "Launch sync")
    assert (node["speakers"], node["duration_seconds"]) == (["Ann", "Bob"], 720)
    assert await client.download(node["transcript_id"]) == TRANSCRIPT

    again = await client.ask("/teams", attachments=[("copy.vtt", NOTES)])
    assert "later conversation" in again.reply
    turns = await memories_of(ann)
    kept = [f"[{json.loads(turn.metadata_json)['clock']}] {turn.text}" for turn in turns]
    assert kept == TRANSCRIPT.decode().splitlines()
    assert {json.loads(turn.metadata_json)["meeting"] for turn in turns} == {"Launch sync"}
    assert {turn.kind for turn in turns} == {memory_pb2.MEMORY_KIND_TURN}
    assert len({turn.time for turn in turns}) == 1


async def test_a_meeting_is_recalled_in_another_conversation(client, model):
    model.otherwise = lambda request: Reply(status=404) if request.schema else "On 14 May."
    await client.ask("/meet", attachments=ATTACHED)
    await client.ask("What did Bob say about the launch?")
    assert any("the launch moves to 14 May" in request.text for request in model.requests)


@pytest.mark.parametrize("text", [f"/meet {MEET_CODE}", f"/teams {JOIN_LINK}"])
async def test_a_fetch_uses_the_users_token_and_keeps_it_nowhere(client, server, capfd, text):
    answer = await client.ask(text, meeting_token=TOKEN, request_id="once")
    transcript = await client.download(answer.attachments[0].attachment_id)
    assert b"Bob: Yes, the launch moves to 14 May." in transcript
    # Another process reads them: closing a file here would drop this one's SQLite locks.
    found = await asyncio.create_subprocess_exec("grep", "-rqF", TOKEN, server.settings.home)
    assert await found.wait() == 1
    assert TOKEN not in "".join(capfd.readouterr())


@pytest.mark.parametrize("command", ["meet", "teams"])
async def test_without_a_token_the_servers_own_is_never_used(client, apis, command):
    apis.paths.clear()
    answer = await client.ask(f"/{command} {MEET_CODE}")
    assert (answer.status, answer.problem.reason, apis.paths) == (
        "declined",
        "NO_MEETING_TOKEN",
        [],
    )
    assert f"TALLYTREE_{command.upper()}_TOKEN" in answer.reply


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("/meet", {"meeting_token": "expired"}, "MEETING_TOKEN_REFUSED"),
        ("/meet notes.vtt", {}, "NO_ATTACHMENT"),
        ("/meet", {"attachments": ATTACHED * 2}, "ONE_MEETING_AT_A_TIME"),
        ("/teams", {"attachments": [("call.docx", PNG)]}, "MEETING_UNREADABLE"),
    ],
)
async def test_a_meeting_that_cannot_be_had_leaves_no_memories(client, ann, text, options, reason):
    assert (await client.ask(text, **options)).problem.reason == reason
    assert not await memories_of(ann)


async def test_a_message_that_skips_memory_keeps_no_turns(client, ann):
    answer = await client.ask("/meet", attachments=ATTACHED, skip_memory=True)
    assert "Memory is off" in answer.reply
    assert not await memories_of(ann)


async def test_with_memory_down_the_meeting_still_comes_in_and_can_be_summarised(bare):
    answer = await bare.ask("/meet", attachments=ATTACHED)
    assert answer.status == "answered"
    assert "Memory is not available" in answer.reply
    summary = await bare.ask("/summarize", conversation_id=answer.conversation_id)
    assert "14 May" in summary.reply
