import asyncio
from pathlib import Path

import pytest

from tallytree_cli.attaching import enclose
from tests.media.samples import JPEG, NOTES, PNG
from tests.support.meeting_apis import MEET_CODE, TOKEN
from tests.support.processes import Command
from tests.support.scripted_model import drawn


@pytest.fixture
def run(tmp_path, ann):
    command = Command(tmp_path, server=ann.server.address, user=ann.user)
    return lambda *arguments, **more: asyncio.to_thread(command.run, *arguments, **more)


async def test_chat_attaches_named_files_and_saves_images_over_nothing(run, tmp_path, model):
    for name, content in {"a-fox.png": b"mine", "my photo.jpg": JPEG, "notes.vtt": NOTES}.items():
        (tmp_path / name).write_bytes(content)
    model.add({"data": [drawn(PNG)]}, "A holiday photo.")
    typed = ["/image a fox", "/analyze gone.png", "/analyze my photo.jpg where?", "/meet notes.vtt"]
    chat = await run("chat", stdin="\n".join([*typed, f"/meet {MEET_CODE}"]), meet_token=TOKEN)

    assert (tmp_path / "a-fox.png").read_bytes() == b"mine"
    assert (tmp_path / "a-fox-2.png").read_bytes() == PNG
    assert "Can't read gone.png" in chat.stderr
    assert (model.requests[1].text, model.requests[1].images) == ("where?", [JPEG])
    for words in (str(tmp_path / "a-fox-2.png"), '"notes.vtt"', f"Google Meet {MEET_CODE}"):
        assert words in chat.stdout
    assert chat.stdout.count("A holiday photo.") == 1


async def test_ask_lists_saved_images_and_attaches_a_file(run, model):
    model.add({"data": [drawn(PNG)]}, "A fox.")
    (image,) = (await run("ask", "/image a fox", "--json")).json["attachments"]
    seen = await run("ask", "/analyze", "--attach", image["path"], "--json")
    assert (seen.code, seen.json["reply"], model.requests[1].images) == (0, "A fox.", [PNG])


@pytest.mark.parametrize(
    ("typed", "sent", "files", "token"),
    [
        ("/meet abc-mnop-xyz", None, [], "for-google"),
        ("/TEAMS https://teams.example/l/a.txt", None, [], "for-microsoft"),
        ("/meetings a b.vtt", None, [], None),
        ("what does /meet do with a.png", None, [], None),
        ("/image a.png", None, [], None),
        ("/analyze is it like logo.png?", None, [], None),
        ("/analyze what is in a.png?", None, ["a.png"], None),
        ("/analyze a.png, what's this?", "/analyze what's this?", ["a.png"], None),
        ("/teams 'a b.vtt' Weekly sync", "/teams Weekly sync", ["a b.vtt"], None),
        ("/meet a\\ b.vtt", "/meet", ["a b.vtt"], None),
    ],
)
def test_files_and_tokens_go_only_with_their_own_command(
    tmp_path, monkeypatch, typed, sent, files, token
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TALLYTREE_MEET_TOKEN", "for-google")
    monkeypatch.setenv("TALLYTREE_TEAMS_TOKEN", "for-microsoft")
    Path("a.png").touch()
    Path("a b.vtt").touch()
    text, options = enclose(typed)
    assert text == (sent or typed)
    assert options.get("attachments", []) == list(map(Path, files))
    assert options.get("meeting_token") == token
