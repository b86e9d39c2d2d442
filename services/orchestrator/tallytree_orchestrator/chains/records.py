"""What a run's journal holds. Waiting runs keep these as JSON, so fields may only be added."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from tallytree.errors import TallytreeError

# `json.dumps` would make an encoder at each call.
as_text = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, kw_only=True)
class Record:
    """A condition was decided, or a try of a node asked for input or ended."""

    kind: Literal["decided", "asked", "ended"]
    node: str = ""
    # Epoch microseconds.
    started: int
    ended: int
    # The run's `resumed_sequence` at the time: the record's events come after that one.
    leg: int
    # A code, a reason and a message.
    error: list[str] | None = None

    holds: bool = False
    # A packed PendingInput.
    pending: str = ""
    output: dict[str, Any] = field(default_factory=dict)
    memory: dict[str, Any] = field(default_factory=dict)
    # What the node's type needs later, and the chain's code does not see.
    kept: dict[str, Any] = field(default_factory=dict)
    # Another try follows a failure, or another iteration a success.
    repeats: bool = False
    vetoes: bool = False

    def encode(self) -> str:
        needed = ("started", "ended", "leg")
        return json.dumps({k: v for k, v in vars(self).items() if v or k in needed})

    @classmethod
    def decode(cls, text: str) -> Self:
        return cls(**json.loads(text))


def spell_error(error: TallytreeError) -> list[str]:
    return [error.code, error.reason, error.message]
