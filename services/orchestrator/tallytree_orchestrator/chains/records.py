"""What a run's journal holds. Waiting runs keep these as JSON, so fields may only be added."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from tallytree.errors import TallytreeError

# `json.dumps` would make an encoder at each call.
as_text = json.JSONEncoder(ensure_ascii=False).encode
_first_value = json.JSONDecoder().raw_decode
_OPENING = '{"output": '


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
    # The same as text. It may be megabytes, so the limits, the journal and the event share it.
    output_json: str = "{}"
    memory: dict[str, Any] = field(default_factory=dict)
    # What the node's type needs later, and the chain's code does not see.
    kept: dict[str, Any] = field(default_factory=dict)
    # Another try follows a failure, or another iteration a success.
    repeats: bool = False
    vetoes: bool = False

    def encode(self) -> str:
        """One JSON object. The output comes first, where `decode` can tell its extent."""
        needed, apart = ("started", "ended", "leg"), ("output", "output_json")
        rest = {k: v for k, v in vars(self).items() if (v or k in needed) and k not in apart}
        return f"{_OPENING}{self.output_json}, {json.dumps(rest)[1:]}"

    @classmethod
    def decode(cls, text: str) -> Self:
        """The keys may be in any order."""
        if not text.startswith(_OPENING):
            fields = json.loads(text)
            return cls(**fields, output_json=as_text(fields.get("output", {})))
        output, end = _first_value(text, len(_OPENING))
        rest = json.loads("{" + text[end + 1 :])
        return cls(output=output, output_json=text[len(_OPENING) : end], **rest)


def spell_error(error: TallytreeError) -> list[str]:
    return [error.code, error.reason, error.message]
