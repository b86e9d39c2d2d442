"""What goes into a sandbox and what comes out, whatever its language."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from typing import Protocol, TypeAlias

from tallytree.errors import DeadlineExceeded, InvalidArgument, ResourceExhausted, TallytreeError

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"

# The processes of one sandbox. Further calls wait, which bounds the memory of all of them together.
WORKERS = 8

_DEEPEST = 64
# Python refuses to print an integer of much more.
_MOST_BITS = 14_000
_ERROR_CHARACTERS = 1000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int
    # More is dropped.
    printed_characters: int = 10_000
    # More is an error, because a part of a value is another value.
    value_characters: int = 200_000

    def timed_out(self) -> TallytreeError:
        return DeadlineExceeded(
            "CODE_TIMED_OUT",
            f"The code was stopped after {self.seconds:g} seconds. Make it do less, or raise "
            "TALLYTREE_CODE_TIMEOUT_SECONDS.",
        )

    def out_of_memory(self) -> TallytreeError:
        return ResourceExhausted(
            "CODE_OUT_OF_MEMORY",
            f"The code was stopped at {self.megabytes} MB of memory. Make it keep less, or raise "
            "TALLYTREE_CODE_MEMORY_MEGABYTES.",
        )


@dataclass(frozen=True)
class Outcome:
    # Of the last expression.
    value: Json
    printed: str
    printed_is_cut: bool
    # What the global named by `keep` held at the end.
    kept: Json = None


class Sandbox(Protocol):
    async def run(
        self, code: str, inputs: Mapping[str, Json] | None = None, *, keep: str = ""
    ) -> Outcome:
        """Run code with its inputs as globals. Cancelling stops it, and nothing outlives it.

        InvalidArgument     CODE_FAILED
        DeadlineExceeded    CODE_TIMED_OUT
        ResourceExhausted   CODE_OUT_OF_MEMORY, CODE_RESULT_TOO_LARGE
        """

    async def close(self) -> None: ...


def code_failed(why: str) -> TallytreeError:
    why = _HALF_CHARACTER.sub("\ufffd", why)
    cut = why if len(why) <= _ERROR_CHARACTERS else f"{why[:_ERROR_CHARACTERS]}…"
    return InvalidArgument("CODE_FAILED", f"The code failed: {cut}")


def too_large(most_characters: int) -> TallytreeError:
    return ResourceExhausted(
        "CODE_RESULT_TOO_LARGE",
        f"The code's result is over {most_characters:,} characters, {_DEEPEST} levels or "
        "4,000 digits. Return less.",
    )


def as_json(value: object, most_characters: int) -> Json:
    """Counts as it copies: a list that holds one list twice, nested, is small until written out."""
    room = most_characters

    def copy(item: object, depth: int) -> Json:
        nonlocal room
        bits = item.bit_length() if isinstance(item, int) else 0
        room -= 2 + (len(item) if isinstance(item, str) else bits // 3)
        if room < 0 or depth > _DEEPEST or bits > _MOST_BITS:
            raise too_large(most_characters)
        match item:
            case None | bool() | int():
                return item
            case str():
                # JavaScript can cut a character in half, and no store would take that.
                return item if item.isascii() else _HALF_CHARACTER.sub("\ufffd", item)
            case float():
                return item if math.isfinite(item) else None
            case Decimal():
                return copy(str(item), depth) if item.is_finite() else None
            case date() | time():
                return item.isoformat()
            case list() | tuple() | set() | frozenset():
                return [copy(part, depth + 1) for part in item]
            case dict():
                return {str(copy(k, depth + 1)): copy(v, depth + 1) for k, v in item.items()}
        raise code_failed(f"its result holds a {type(item).__name__}, which JSON cannot hold.")

    return copy(value, 0)
