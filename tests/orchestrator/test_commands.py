import json

import pytest

from tallytree.errors import NotFound
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.commands.parsing import Typed, parse_command
from tallytree_orchestrator.language.phrasebook import Phrasebook
from tests.orchestrator.people import AMBIGUOUS, MEETING, Person, prose, stages
from tests.support.errors import fails_with
from tests.support.hosting import free_port

ANSWERED, DECLINED = pb.ANSWER_STATUS_ANSWERED, pb.ANSWER_STATUS_DECLINED
HERE = {"conversation_alias": "here"}


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("/help", Typed("help", "")),
        ("  /HELP? ", Typed("help", "")),
        ("/remember\nI like\ntea", Typed("remember", "I like\ntea")),
        ("/remember: I like tea", Typed("remember", "I like tea")),
        ("／remember我喜欢茶", Typed("remember", "我喜欢茶")),
        ("/помощь", Typed("помощь", "")),
        ("/", Typed("", "")),
        ("/var/data is where my files are", None),
        ("/help/faq", None),
        ("/sales.csv by month", None),
        ("/2024 revenue", None),
        ("revenue /help", None),
    ],
)
def test_a_command_is_told_from_a_path(text, typed):
    assert parse_command(text) == typed


async def test_help_lists_every_command_and_leaves_typed_nodes(ann):
    events = await ann.ask("/help")

    listed = [line.split()[0].rstrip(":") for line in prose(events).splitlines()[1:]]
    assert " ".join(listed) == (
        "/help /remember /memories /forget /summarize /run /image /analyze /meet /teams"
    )
    assert stages(events) == ["command"]
    assert await ann.line(events[-1].complete.conversation_id) == ["command", "help"]


async def test_an_unknown_command_suggests_the_nearest(ann):
    near, far = await ann.answer("/summarise"), await ann.answer("/xyzzy")
    path = await ann.answer("/mem/ories by channel")

    assert (near.status, near.problem.reason) == (DECLINED, "UNKNOWN_COMMAND")
    assert near.reply.endswith("Did you mean /summarize?")
    assert "Did you mean" not in far.reply
    assert "/help" in far.reply
    assert (await ann.line(path.conversation_id))[0] == "user"


async def test_a_command_is_answered_in_the_language_of_its_words_or_its_branch(ann):
    chinese = await ann.answer("/remember 仓库六点关门")
    await ann.answer("привет", **HERE)
    russian = await ann.answer("/forget 0123abcd", **HERE)

    assert chinese.reply == Phrasebook("zh")("noted", fact="仓库六点关门")
    assert russian.reply == Phrasebook("ru")("nothing_to_forget")


async def test_a_command_is_never_taken_for_the_answer_to_a_question(ann):
    asked = await ann.answer(**AMBIGUOUS)

    answer = await ann.answer("/billing", conversation_id=asked.conversation_id)

    assert answer.problem.reason == "UNKNOWN_COMMAND"


async def test_remember_keeps_any_text_once_and_names_what_it_replaces(ann):
    await ann.answer("/remember our fiscal year starts in April")
    again = await ann.answer("/remember our fiscal year starts in April")
    changed = await ann.answer("/remember our fiscal year starts in July")
    empty = await ann.answer("/remember")
    skipped = await ann.answer("/remember the door code is 12", skip_memory=True)

    assert again.reply.startswith("I know that already")
    assert changed.reply.endswith("That replaces: our fiscal year starts in April")
    assert (empty.problem.reason, skipped.problem.reason) == ("MISSING_ARGUMENT", "MEMORY_SKIPPED")
    assert await ann.facts() == ["our fiscal year starts in July"]
    assert await ann.line(changed.conversation_id) == ["command", "remembered"]


async def test_memories_lists_and_searches_and_its_nodes_hold_only_ids(ann):
    assert (await ann.answer("/memories")).reply == "I remember nothing about you yet."
    await ann.answer("my region is north. I like green tea")
    region, tea = await ann.memories()

    listed = await ann.answer("/memories", **HERE)
    found = await ann.answer("/memories favourite drink, such as tea")
    nothing = await ann.answer("/memories volcano eruptions")

    assert listed.reply.splitlines()[1:] == [
        f"- {m.memory_id[:8]}  {m.text}" for m in (region, tea)
    ]
    assert list(found.used_memory_ids) == [tea.memory_id]
    assert nothing.reply.startswith("I don't know")
    nodes = await ann.nodes(listed.conversation_id)
    assert set(nodes[1]["memory_ids"]) == {region.memory_id, tea.memory_id}
    assert "north" not in json.dumps(nodes)


async def test_forget_removes_only_a_single_clear_match(ann, server, user):
    for fact in ("my region is north", "my manager's region is south", "I don't like coffee"):
        await ann.answer(f"/remember {fact}")
    north, south, coffee = await ann.memories()

    unclear = await ann.answer("/forget region")
    for text in ("I like coffee", "my favourite drink", "everything", "volcanoes", "f" * 32):
        assert (await ann.answer(f"/forget {text}")).status == DECLINED
    foreign = await Person(server, f"{user}2").answer(f"/forget {north.memory_id}")

    assert unclear.problem.reason == "UNCLEAR_MEMORY"
    assert list(unclear.used_memory_ids) == [north.memory_id, south.memory_id]
    assert foreign.problem.reason == "MEMORY_NOT_FOUND"
    assert len(await ann.facts()) == 3

    by_words = await ann.answer("/forget the manager's region")
    assert await ann.facts() == [north.text, coffee.text]
    await ann.answer(f"/forget {north.memory_id[:8]}")
    await ann.answer(f"/forget {coffee.memory_id}")

    assert await ann.facts() == []
    assert "south" not in by_words.reply
    assert await ann.line(by_words.conversation_id) == ["command", "forgotten"]


async def test_with_memory_down_a_memory_command_fails_and_help_works(another):
    async with another(memory_address=f"127.0.0.1:{free_port()}") as ann:
        assert (await ann.answer("/remember I like tea")).status == pb.ANSWER_STATUS_ERROR
        assert (await ann.answer("/help")).status == ANSWERED


async def test_a_file_is_stored_for_its_owner_only_when_a_command_takes_it(ann, server, user):
    file = pb.Attachment(name="notes.txt", content=b"Vera: hello")
    for text in ("orders by channel", "/help"):
        answer = await ann.answer(text, attachments=[file])
        assert (answer.problem.reason, "/meet" in answer.reply) == ("ATTACHMENT_NOT_USED", True)

    brought = await ann.bring_meeting()

    (attachment_id,) = (await ann.nodes(brought.conversation_id))[0]["attachment_ids"]
    request = pb.GetAttachmentRequest(attachment_id=attachment_id)
    assert b"".join([p.content async for p in ann.rpc.GetAttachment(request)]) == MEETING.encode()
    with fails_with(NotFound, "ATTACHMENT_NOT_FOUND"):
        _ = [part async for part in Person(server, f"{user}2").rpc.GetAttachment(request)]


async def test_a_meeting_token_is_no_part_of_what_is_stored(ann, server):
    first = await ann.invoke("/teams", meeting_token="secret-one", request_id="r")
    repeat = await ann.invoke("/teams", meeting_token="secret-two", request_id="r")

    assert repeat.run_id == first.run_id
    stores = server.settings.home.glob("*.sqlite*")
    assert not any(b"secret-one" in store.read_bytes() for store in stores)
