"""A file on its way into a conversation: its name, what it turns out to be, and the limits."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tallytree.attachments import require_within_limits
from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb

MAX_NAME_LENGTH = 120
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "application/pdf": rb"%PDF-",
    "application/zip": rb"PK\x03\x04",
    "text/vtt": rb"(\xef\xbb\xbf)?WEBVTT",
}
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)


def read_uploads(uploads: Sequence[pb.Attachment]) -> list[File]:
    files = [File(plain_name(upload.name), upload.content) for upload in uploads]
    require_within_limits([len(file.content) for file in files])
    if empty := next((file for file in files if not file.content), None):
        raise InvalidArgument("EMPTY_ATTACHMENT", f"Can't attach {empty.name}: it is empty.")
    return files


def plain_name(name: str) -> str:
    """Without folders or control characters. A long name keeps its end, where its suffix is."""
    last = re.split(r"[/\\]", name)[-1]
    shown = "".join(c if c.isprintable() else " " for c in last)[-MAX_NAME_LENGTH:].strip()
    return shown if shown.strip(".") else "attachment"


def media_type_of(content: bytes) -> str:
    """A file's name and its sender's word count for nothing."""
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            is_word = media_type == "application/zip" and b"word/document.xml" in content
            return _WORD if is_word else media_type
    is_wide_text = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    is_text = is_wide_text or not re.search(rb"[\x00-\x08\x0e-\x1a]", content[:4096])
    return "text/plain" if is_text else "application/octet-stream"
