"""Respells JSON for the YAML parser, which misreads a little of it. Lines keep their numbers."""

import json
import re

_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(?:(\s+):)?|\t')
# An emoji as two escapes, any other escape, or what YAML refuses or takes for a line break.
_IN_A_STRING = re.compile(
    r"(\\ud[89ab]..\\ud[c-f]..)|\\.|([\x7f-\x9f\u2028\u2029\ufffe\uffff])", re.IGNORECASE
)


def as_yaml(text: str) -> str:
    """Text that is not JSON only loses its byte-order mark."""
    text = text.removeprefix("\ufeff")
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return text
    return _TOKEN.sub(_respell_token, text)


def _respell_token(token: re.Match[str]) -> str:
    string, before_colon = token.groups()
    if string is None:
        return " "
    # YAML wants a colon on its key's line.
    return _IN_A_STRING.sub(_respell_character, string) + (f":{before_colon}" * bool(before_colon))


def _respell_character(found: re.Match[str]) -> str:
    halves, raw = found.groups()
    if halves:
        return str(json.loads(f'"{halves}"'))
    return f"\\u{ord(raw):04x}" if raw else found[0]
