"""A run's inputs, which arrive as text and are read as the start node declares."""

import json
import re
from collections.abc import Mapping
from datetime import date

from tallytree.errors import InvalidArgument, TallytreeError
from tallytree_orchestrator.chains.format.parts import Input
from tallytree_orchestrator.chains.format.problems import did_you_mean
from tallytree_orchestrator.sandbox.outcome import Json, as_json

MOST_CHARACTERS = 200_000

_WORD = re.compile(r"\w[\w-]*")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_EXPECTED = {
    "integer": "a whole number",
    "number": "a number, such as 2.5",
    "boolean": "true or false",
    "date": "a date, such as 2024-03-31",
    "json": "JSON",
}


def read_inputs(
    given: Mapping[str, str], declared: Mapping[str, Input], chain_text: str
) -> dict[str, Json]:
    if sum(len(name) + len(text) for name, text in given.items()) > MOST_CHARACTERS:
        raise invalid_input(f"The inputs have over {MOST_CHARACTERS:,} characters. Send less.")
    # A mistyped name would otherwise leave a default in force, unnoticed.
    if declared and (unread := given.keys() - declared.keys() - set(_WORD.findall(chain_text))):
        advice = did_you_mean(min(unread), declared) or f" It has: {', '.join(declared)[:500]}."
        raise invalid_input(f"The chain has no input {min(unread)[:64]!r}.{advice}")
    values: dict[str, Json] = {name: given[name] for name in sorted(given)}
    for name, wanted in declared.items():
        if name not in given and wanted.is_required:
            raise invalid_input(f"The input {name!r} is required. Give it as {name}=VALUE.")
        if name not in given and wanted.default is None:
            values[name] = None
            continue
        try:
            values[name] = read_value(given.get(name, as_text(wanted.default, wanted)), wanted)
        except ValueError as why:
            raise invalid_input(f"The input {name!r} is not valid: {why}.") from None
    return values


def read_value(text: str, wanted: Input) -> Json:
    """Raises ValueError, with what was expected."""
    value = parse(text, wanted)
    options = [as_text(option, wanted) for option in wanted.options]
    if options and value not in (parse(option, wanted) for option in options):
        raise ValueError(f"it should be one of {', '.join(options)}")
    return value


def parse(text: str, wanted: Input) -> Json:
    word = text.strip()
    try:
        match wanted.type:
            case "string":
                return text
            case "boolean":
                return _BOOLEANS[word.lower()]
            case "date":
                return date.fromisoformat(word).isoformat()
            case "integer":
                return as_json(int(word), MOST_CHARACTERS)
        value = json.loads(word)
        json.dumps(value, allow_nan=False)
        if wanted.type == "json" or type(value) in (int, float):
            return as_json(value, 2 * MOST_CHARACTERS)
    except (ValueError, KeyError, RecursionError, TallytreeError):
        pass
    raise ValueError(f"it should be {_EXPECTED[wanted.type]}, not {word[:40]!r}")


def as_text(value: Json, wanted: Input) -> str:
    is_plain = isinstance(value, str) and wanted.type != "json"
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def invalid_input(message: str) -> TallytreeError:
    return InvalidArgument("INVALID_INPUT", message)
