import io

import docx
import pytest

from tallytree.errors import InvalidArgument
from tallytree_orchestrator.meetings.files import read_meeting
from tests.support.errors import fails_with

EXPECTED = [
    "[0:00:03] Ann Lee: R&D is late. The plan is this: wait.",
    "[1:02:05] Bob: If 2 < 3, fine.",
]
EXPORTS = {
    "teams.vtt": """WEBVTT

NOTE not said

4f2a/12-0
0:0:3.10 --> 0:0:5.320 align:start
<v Ann Lee>R&amp;D is <i>late</i>.</v>

00:00:05.400 --> 00:00:07.000
<v Ann Lee>The plan is
this: wait.</v>

01:02:05.000 --> 01:02:06.000
<v.loud Bob>If 2 &lt; 3, fine.
""",
    "zoom.srt": """1
00:00:03,100 --> 00:00:05,000
Ann Lee: R&D is late.
2
00:00:05,400 --> 00:00:07,000
The plan is this: wait.

3
01:02:05,000 --> 01:02:06,000
[Bob] If 2 < 3, fine.""",
    "meet.sbv": """0:00:03.100,0:00:05.000
(Ann Lee)
R&D is late. The plan is this: wait.

1:02:05.000,1:02:06.000
(Bob)
If 2 < 3, fine.
""",
    "meet.txt": "00:00:03\nAnn Lee: R&D is late.\nThe plan is this: wait.\n\n"
    "01:02:05\nBob: If 2 < 3, fine.",
    "stamped.txt": "[0:03] Ann Lee: R&D is late. The plan is this: wait.\n"
    "[1:02:05] Bob: If 2 < 3, fine.",
    "teams.txt": "Ann Lee   0:03\nR&D is late.\nThe plan is this: wait.\n\n"
    "Bob   1:02:05\nIf 2 < 3, fine.",
}


def lines_of(content):
    return list(map(str, read_meeting("sync", content).lines))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_speakers_and_times(name, encoding):
    assert lines_of(EXPORTS[name].replace("\n", "\r\n").encode(encoding)) == EXPECTED


@pytest.mark.parametrize("name", ["teams.txt", "meet.txt"])
def test_a_word_document_reads_like_its_text(name):
    document, saved = docx.Document(), io.BytesIO()
    for paragraph in EXPORTS[name].split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(saved)
    assert lines_of(saved.getvalue()) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding", "speakers"),
    [
        (
            "Анна: Переносим запуск на май?\nБорис: Да, склад ещё не готов.",
            "cp1251",
            ["Анна", "Борис"],
        ),
        ("王芳：我们把发布改到五月吗？\n李明：是的，仓库还没有准备好。", "gbk", ["王芳", "李明"]),
    ],
)
def test_older_encodings_are_recognised(text, encoding, speakers):
    assert read_meeting("sync", text.encode(encoding)).speakers == speakers


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "EMPTY_MEETING"),
        (b"WEBVTT\n\n00:01.000 --> 00:02.000\n\n", "EMPTY_MEETING"),
        (b"\x89PNG\r\n\x1a\n\0\0", "MEETING_UNREADABLE"),
        (b"PK\x03\x04 damaged", "MEETING_UNREADABLE"),
        (b"A: x\nB: y\n" * 10_001, "MEETING_TOO_LONG"),
    ],
    ids=["empty", "silent", "picture", "damaged", "long"],
)
def test_what_is_no_meeting_is_refused(content, reason):
    with fails_with(InvalidArgument, reason):
        read_meeting("sync", content)
