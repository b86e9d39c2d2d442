"""What a memory is, and what may be stored as one."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from typing import Any, NoReturn

from dateutil.parser import isoparse

from tallytree.errors import InvalidArgument
from tallytree_runtime.ids import require_id

MAX_ID_LENGTH = 128
MAX_TEXT_LENGTH = 16_000
MAX_TIME_LENGTH = 64
MAX_METADATA_BYTES = 16 * 1024

_END_PUNCTUATION = " .,;:!?…。，；：！？、"
# A space matters only between two words or numbers, and Chinese is written without any.
_IDLE_SPACE = re.compile(r"(?<![^\W\u3400-\u9fff]) | (?![^\W\u3400-\u9fff])")


class Kind(StrEnum):
    FACT = "fact"
    TURN = "turn"
    EXAMPLE = "example"


@dataclass(frozen=True, slots=True)
class Draft:
    """A memory as a caller gives it. An empty id, metadata or time is filled in when stored."""

    text: str
    kind: Kind = Kind.FACT
    memory_id: str = ""
    metadata_json: str = ""
    said_at: str = ""
    source_graph_id: str = ""
    source_node_id: str = ""
    superseded_by: str = ""
    # Facts that a language model says this one corrects.
    replaces: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require_text(self.text, "A memory's text", MAX_TEXT_LENGTH)
        if "\0" in self.text:
            raise InvalidArgument("INVALID_TEXT", "A memory's text can't hold a NUL character.")
        for memory_id in filter(None, (self.memory_id, self.superseded_by)):
            require_memory_id(memory_id)
        if self.metadata_json:
            parse_metadata(self.metadata_json)
        if self.said_at:
            _require_time(self.said_at)
        require_source(self.source_graph_id, self.source_node_id)


@dataclass(frozen=True, slots=True)
class Memory:
    memory_id: str
    # Counts up for each user in the order of storing, and is never used again.
    position: int
    # Stands for this wording of the memory in the indexes, which so hold none of the user's text.
    entry_id: str
    kind: Kind
    text: str
    metadata_json: str
    said_at: str
    source_graph_id: str
    source_node_id: str
    created_at: int
    superseded_by: str | None = None


@dataclass(frozen=True, slots=True)
class Selection:
    """Which of an owner's memories a search or a list is over."""

    kind: Kind | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    with_superseded: bool = False

    def takes(self, metadata: Mapping[str, Any]) -> bool:
        # To Python, true is 1.
        return all(
            key in metadata
            and metadata[key] == value
            and isinstance(metadata[key], bool) == isinstance(value, bool)
            for key, value in self.metadata.items()
        )


def fingerprint(text: str) -> str:
    """Equal for two texts that differ only in case, spacing and end punctuation."""
    words = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    plain = _IDLE_SPACE.sub("", words.rstrip(_END_PUNCTUATION) or words)
    return sha256(plain.encode()).hexdigest()


def require_text(text: str, what: str, limit: int) -> None:
    if not text.strip():
        raise InvalidArgument("EMPTY_TEXT", f"{what} is empty. Give a few words.")
    require_length(text, what, limit)


def require_length(text: str, what: str, limit: int) -> None:
    if len(text) > limit:
        raise InvalidArgument(
            "TEXT_TOO_LONG",
            f"{what} has {len(text):,} characters, and the limit is {limit:,}. Send it in parts.",
        )


def require_memory_id(memory_id: str) -> None:
    if not 0 < len(memory_id) <= MAX_ID_LENGTH or "\0" in memory_id:
        raise InvalidArgument(
            "INVALID_ID", f"A memory's id is 1 to {MAX_ID_LENGTH} characters, none of them NUL."
        )


def require_source(graph_id: str, node_id: str) -> None:
    for value, name in ((graph_id, "source_graph_id"), (node_id, "source_node_id")):
        if value:
            require_id(value, name)


def parse_metadata(text: str) -> dict[str, Any]:
    if len(text.encode()) > MAX_METADATA_BYTES:
        raise InvalidArgument(
            "INVALID_METADATA", f"A memory's metadata is over {MAX_METADATA_BYTES // 1024} KiB."
        )
    try:
        value = json.loads(text, parse_constant=_refuse_constant)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InvalidArgument(
            "INVALID_METADATA",
            'A memory\'s metadata must be a JSON object, such as {"topic": "food"}.',
        )
    return value


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _require_time(text: str) -> None:
    try:
        valid = len(text) <= MAX_TIME_LENGTH and text.isprintable() and bool(isoparse(text))
    except (ValueError, OverflowError):
        valid = False
    if not valid:
        raise InvalidArgument(
            "INVALID_TIME",
            f"Can't read {text[:40]!r} as a time. Write 2024-03-31 or 2024-03-31T18:00+08:00.",
        )
