"""What is said to a language model, and what it can say back."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    # A JSON Schema of type "object".
    parameters: Mapping[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # Decoded, but not checked against the tool's parameters.
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Image:
    media_type: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    # In a "tool" message: the call that it answers.
    tool_call_id: str = ""
    # In a "user" message to a vision model.
    images: tuple[Image, ...] = ()


class Retraction(str):
    """An empty piece of a stream which says that the text before it was reasoning: drop that."""


_PIECES = re.compile(r"([A-Z]?[a-z]+|[A-Z]+)|([Ѐ-ӿ]+)|(\s+)|([ -~])|.", re.DOTALL)


def estimate_tokens(text: str) -> int:
    """A count that errs high for common tokenizers, and needs no vocabulary."""
    tokens = 0.0
    for piece in _PIECES.finditer(text):
        latin, cyrillic, space, digit_or_mark = piece.groups()
        if latin:
            tokens += math.ceil(len(latin) / 6)
        elif cyrillic:
            tokens += math.ceil(len(cyrillic) / 2)
        elif space:
            tokens += 0 if space == " " else math.ceil(len(space) / 4)
        else:
            tokens += 1 if digit_or_mark else 1.5
    return math.ceil(tokens)
