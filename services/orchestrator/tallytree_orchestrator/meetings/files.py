"""Reads a meeting from an exported file: captions, a transcript as text, or a Word document."""

import codecs
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from tallytree.errors import InvalidArgument
from tallytree_orchestrator.meetings.captions import (
    TIME,
    has_captions,
    is_name,
    read_captions,
    seconds_of,
    with_speaker,
)
from tallytree_orchestrator.meetings.model import Line, Meeting, meeting_of

_MAX_UNPACKED_BYTES = 64 * 1024 * 1024
_ENCODINGS = ["cp1251", "gb18030", "cp1252"]
_TIME_FIRST = re.compile(rf"[\[(]?({TIME})[\])]?(?:\s+(?:- )?(.*))?")
_NAME_THEN_TIME = re.compile(rf"(\S.{{0,80}}?)\s+[\[(]?({TIME})[\])]?(?::\s*(.*))?")


def read_meeting(name: str, content: bytes) -> Meeting:
    """The content decides how it is read, whatever the file is called."""
    text = (
        _word_text(name, content) if content.startswith(b"PK\x03\x04") else _decode(name, content)
    )
    return meeting_of(name, read_captions(text) if has_captions(text) else _transcript(text))


def _transcript(text: str) -> Iterator[Line]:
    """Meet writes "Ann: words" below a time. Teams writes "Ann  0:03" above the words."""
    speaker, seconds, has_headings = "", None, False
    for raw in filter(None, map(str.strip, text.splitlines())):
        if timed := _TIME_FIRST.fullmatch(raw):
            seconds, raw = seconds_of(timed[1]), timed[2] or ""
        elif (heading := _NAME_THEN_TIME.fullmatch(raw)) and is_name(heading[1]):
            speaker, seconds, raw = heading[1], seconds_of(heading[2]), heading[3] or ""
            has_headings = True
        line = Line(raw, seconds=seconds)
        line = line if has_headings else with_speaker(line)
        speaker = line.speaker or speaker
        yield replace(line, speaker=speaker)


def _decode(name: str, content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    if b"\0" in content[:4096] or content.startswith(b"%PDF"):
        raise _unreadable(name)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        import charset_normalizer

        if guess := charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS).best():
            return str(guess)
        raise _unreadable(name) from None


def _word_text(name: str, content: bytes) -> str:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise _unreadable(name)
        return "\n".join(
            paragraph.text for paragraph in docx.Document(io.BytesIO(content)).paragraphs
        )
    except Exception:  # A damaged document fails in zipfile, lxml or docx, each in its own way.
        raise _unreadable(name) from None


def _unreadable(name: str) -> InvalidArgument:
    return InvalidArgument(
        "MEETING_UNREADABLE",
        f"Can't read {name} as a meeting. Export it as .vtt, .srt, .sbv, .txt or .docx.",
    )
