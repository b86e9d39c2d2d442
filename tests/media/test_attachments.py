import random

import pytest

from tallytree.attachments import MAX_BYTES
from tallytree.errors import InvalidArgument, NotFound, ResourceExhausted
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.attachments.files import File, media_type_of, plain_name
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.service import MIGRATIONS
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.database import open_database
from tests.media.samples import JPEG, NOTES, PNG
from tests.orchestrator.people import Person, orchestrator_beside
from tests.support.errors import fails_with
from tests.support.scripted_model import drawn
from tests.support.stores import backends, settings_of


async def test_the_largest_file_comes_back_whole_in_small_parts_to_its_owner_alone(
    ann, server, model
):
    content = PNG + random.Random(1).randbytes(MAX_BYTES - len(PNG))
    model.add("Noise.")
    upload = pb.Attachment(name="../up/noise.txt", content=content, media_type="text/html")
    answer = await ann.answer("/analyze", attachments=[upload])
    (attachment_id,) = (await ann.nodes(answer.conversation_id))[0]["attachment_ids"]

    request = pb.GetAttachmentRequest(attachment_id=attachment_id)
    parts = [part async for part in ann.rpc.GetAttachment(request)]
    assert b"".join(part.content for part in parts) == content
    assert max(part.ByteSize() for part in parts) < 1_000_000
    assert [part.attachment for part in parts if part.HasField("attachment")] == [
        pb.Attachment(
            attachment_id=attachment_id,
            name="noise.txt",
            media_type="image/png",
            size_bytes=MAX_BYTES,
        )
    ]
    with pytest.raises(NotFound) as refusal:
        await anext(server.caller(f"{ann.user}2").orchestrator.GetAttachment(request))
    assert refusal.value.reason == "ATTACHMENT_NOT_FOUND"


@pytest.mark.parametrize(
    ("sizes", "reason", "words"),
    [
        ([1] * 9, "ATTACHMENT_TOO_LARGE", "at most 8"),
        ([MAX_BYTES, 1], "ATTACHMENT_TOO_LARGE", "12 MiB"),
        ([0], "EMPTY_ATTACHMENT", "a.png"),
    ],
)
async def test_files_beyond_the_limits_are_refused_and_start_nothing(ann, sizes, reason, words):
    files = [pb.Attachment(name="a.png", content=b"x" * size) for size in sizes]
    with pytest.raises(InvalidArgument, match=words) as refusal:
        await ann.answer("/analyze", attachments=files)
    assert refusal.value.reason == reason
    assert await ann.runs() == []


async def test_the_client_explains_a_file_too_large_for_grpc_or_missing(client, tmp_path):
    with pytest.raises(InvalidArgument, match="12 MiB"):
        await client.ask("/analyze", attachments=[("a.png", bytes(2 * MAX_BYTES))])
    with pytest.raises(InvalidArgument, match=r"Can't read .*gone\.png"):
        await client.ask("/analyze", attachments=[tmp_path / "gone.png"])


@pytest.mark.parametrize("kind", backends("sqlite", "postgres"))
async def test_a_repeated_step_adds_nothing_and_needs_no_room(tmp_path, kind):
    ann, whole_quota = Principal("default", "ann"), PNG.ljust(2**20)
    async with open_database(settings_of(tmp_path, kind), "orchestrator", MIGRATIONS) as database:
        store = Attachments(database, quota_megabytes=1)
        first = await store.add(ann, "0" * 32, "step", [File("a.png", whole_quota)])
        assert await store.add(ann, "0" * 32, "step", [File("b.jpg", JPEG)]) == first
        assert await store.read(ann, first[0].attachment_id) == whole_quota
        await store.require_room(ann, "step", 1)
        with fails_with(ResourceExhausted, "ATTACHMENT_QUOTA_EXCEEDED"):
            await store.add(ann, "0" * 32, "next", [File("c.txt", b"c")])


async def test_each_user_has_a_quota_which_deleting_a_conversation_frees(server, tmp_path):
    files = [pb.Attachment(name="a.png", content=PNG.ljust(600_000))]
    async with orchestrator_beside(server, tmp_path, "cy", attachment_quota_megabytes=1) as cy:
        first = await cy.invoke("/analyze", attachments=files)
        with fails_with(ResourceExhausted, "ATTACHMENT_QUOTA_EXCEEDED", r"1 MB .* have 0\.6 MB"):
            await cy.invoke("/analyze", attachments=files)
        assert [run.run_id for run in await cy.runs()] == [first.run_id]

        others = await Person(cy.server, "di").invoke("/analyze", attachments=files)
        await cy.rpc.DeleteRuns(pb.DeleteRunsRequest(conversation_id=first.conversation_id))
        again = await cy.invoke("/analyze", attachments=files)
    assert others.state == again.state == pb.RUN_STATE_SUCCEEDED


async def test_no_picture_is_paid_for_without_room_to_keep_it(server, tmp_path, model):
    settings = model.settings | {"image_model": "painter", "attachment_quota_megabytes": 1}
    model.add(*[{"data": [drawn(PNG.ljust(600_000))]}] * 2)
    async with orchestrator_beside(server, tmp_path, "cy", **settings) as cy:
        first, second = [await cy.invoke("/image a fox") for _ in range(2)]
    assert first.state == pb.RUN_STATE_SUCCEEDED
    assert (second.answer.problem.reason, len(model.requests)) == ("ATTACHMENT_QUOTA_EXCEEDED", 1)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("C:\\Users\\ann\\отчёт.png", "отчёт.png"),
        ("a\nb\x1b.png", "a b .png"),
        ("folder/..", "attachment"),
        ("", "attachment"),
        ("x" * 500 + ".png", "x" * 116 + ".png"),
    ],
)
def test_a_name_is_one_short_line_without_folders(given, kept):
    assert plain_name(given) == kept


@pytest.mark.parametrize(
    ("content", "media_type"),
    [
        (JPEG, "image/jpeg"),
        (b"RIFF\n\0\0\0WEBPVP8 ", "image/webp"),
        (NOTES, "text/vtt"),
        (b"<svg onload='x()'/>", "text/plain"),
        (b"\x7fELF\x02\0", "application/octet-stream"),
    ],
)
def test_the_content_decides_the_media_type(content, media_type):
    assert media_type_of(content) == media_type
