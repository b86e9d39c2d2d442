"""The files that go with a message, and those that come back."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb

MAX_FILES = 8
MAX_BYTES = 12 * 1024 * 1024
# The kinds that OpenAI's API reads and writes.
IMAGE_SUFFIXES = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
}

# A file's path, or a name and the content.
Upload = str | os.PathLike[str] | tuple[str, bytes]


@dataclass(frozen=True)
class Attachment:
    """A file that the server holds. `Client.download` gives its content."""

    attachment_id: str
    name: str
    media_type: str
    size_bytes: int


def load_uploads(uploads: Iterable[Upload]) -> list[pb.Attachment]:
    if isinstance(uploads, str | os.PathLike):
        raise TypeError("`attachments` takes a list of files, not one path.")
    named = (upload if isinstance(upload, tuple) else _load(Path(upload)) for upload in uploads)
    loaded = [pb.Attachment(name=name, content=content) for name, content in named]
    # Far enough over the limit, gRPC would refuse the message before the server could explain.
    require_within_limits([len(file.content) for file in loaded])
    return loaded


def require_within_limits(sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise InvalidArgument(
            "ATTACHMENT_TOO_LARGE",
            f"A message takes at most {MAX_FILES} files, not {len(sizes)}. Send them in turn.",
        )
    if sum(sizes) > MAX_BYTES:
        raise InvalidArgument(
            "ATTACHMENT_TOO_LARGE",
            f"A message's files may hold {MAX_BYTES >> 20} MiB in all. Send fewer or smaller ones.",
        )


def _load(path: Path) -> tuple[str, bytes]:
    try:
        with path.open("rb") as file:
            return path.name, file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as failure:
        why = getattr(failure, "strerror", None) or "that is not a file's name"
        raise InvalidArgument("FILE_UNREADABLE", f"Can't read {path}: {why}.") from None
