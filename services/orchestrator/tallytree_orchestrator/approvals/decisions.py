"""The answer to an approval, and how one is read from a message."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NoReturn

from tallytree.errors import InvalidArgument, TallytreeError
from tallytree_orchestrator.language.words import after_phrase, without, words_of

_EDIT_CHARACTERS = 200_000
_PAUSES = ",.:;!，。：；！—–"
_KINDS = {
    str: "text",
    int: "a number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


@dataclass(frozen=True)
class Decision:
    """It is stored as an input's response."""

    verdict: Literal["approved", "rejected", "edited"]
    # As the user put it.
    text: str
    reason: str = ""
    # Only those that an edit names.
    arguments: dict[str, Any] = field(default_factory=dict)


def read_decision(text: str) -> Decision | None:
    """None if the message is about something else. Raises if it is half of a decision."""
    if (rest := after_phrase(text, "editing")) is not None and (not rest or "{" in rest):
        return edit(rest.lstrip(_PAUSES), text)
    if (rest := after_phrase(text, "rejecting")) is not None:
        return Decision("rejected", text, _as_reason(rest))
    # "No orders by month" is a request, and "no, by month" is a reason.
    if (rest := after_phrase(text, "refusing")) is not None and (
        not _as_reason(rest) or rest[0] in _PAUSES
    ):
        return Decision("rejected", text, _as_reason(rest))
    agrees = after_phrase(text, "approving", "agreeing") is not None
    # Anything more, even a question mark or a sign, may be a condition.
    is_plain = all(c.isalpha() or c.isspace() or c in _PAUSES for c in text)
    if agrees and is_plain and not without(words_of(text), "approving", "agreeing", "politeness"):
        return Decision("approved", text)
    if after_phrase(text, "approving") is not None:
        raise unknown_decision()
    return None


def is_only_a_decision(text: str) -> bool:
    """A message that can mean nothing unless an approval is open."""
    edits = (after_phrase(text, "editing") or "").startswith("{")
    rests = (after_phrase(text, group) for group in ("approving", "rejecting"))
    return edits or any(rest is not None and not _as_reason(rest) for rest in rests)


def edit(arguments_json: str, text: str = "") -> Decision:
    """Takes the arguments by themselves, or inside {"args": ...}."""
    if len(arguments_json) > _EDIT_CHARACTERS:
        raise invalid_edit(f"it has more than {_EDIT_CHARACTERS:,} characters")
    try:
        arguments = json.loads(arguments_json, strict=False, parse_constant=_not_json)
        # Refuses half of a surrogate pair, and a number that overflowed.
        spelled = json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode().decode()
    except (ValueError, RecursionError):
        raise invalid_edit(
            'it is not JSON. Write it as: edit {"args": {"name": "value"}}'
        ) from None
    if isinstance(arguments, dict) and list(arguments) == ["args"]:
        arguments = arguments["args"] if isinstance(arguments["args"], dict) else arguments
    if not isinstance(arguments, dict) or not arguments:
        raise invalid_edit('it names no argument. Write it as: edit {"args": {"name": "value"}}')
    return Decision("edited", text or f"edit {spelled}", arguments=arguments)


def require_same_form(changes: Mapping[str, Any], shown: Mapping[str, Any]) -> None:
    """For arguments that have no schema: an edit keeps their names and their kinds of value."""
    for name, value in changes.items():
        if name not in shown:
            known = f"they are {', '.join(shown)}" if shown else "there are none"
            raise invalid_edit(f"{name[:64]!r} is not one of the arguments; {known}")
        if shown[name] is not None and _KINDS.get(type(value)) != _KINDS[type(shown[name])]:
            raise invalid_edit(f"{name} must stay {_KINDS[type(shown[name])]}")


def invalid_edit(why: str) -> TallytreeError:
    return InvalidArgument("INVALID_EDIT", f"The edit can't be used: {why}.")


def unknown_decision() -> TallytreeError:
    return InvalidArgument(
        "UNKNOWN_DECISION",
        'That does not answer the approval. Say approve, reject REASON, or edit {"args": {...}}.',
    )


def _as_reason(rest: str) -> str:
    says_more = without(words_of(rest), "politeness", "rejecting", "refusing")
    return re.sub(rf"^(?:[\s{_PAUSES}]|-\s)+", "", rest) if says_more else ""


def _not_json(constant: str) -> NoReturn:
    raise ValueError(constant)
