"""Reads YAML or JSON as plain values, within limits, and notes where each one is.

It builds them from the parser's events, so that nothing recurses and no alias is expanded before
its cost is counted. Scalars follow YAML 1.2: `no`, `on` and `2024-03-31` are text.
"""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

import yaml

from tallytree_orchestrator.chains.format.json_text import as_yaml
from tallytree_orchestrator.chains.format.problems import Path, Place, Problems

MOST_BYTES = 512 * 1024
DEEPEST = 32
# With every alias written out; each value counts as its characters, and one more.
MOST_EXPANDED = 2 * MOST_BYTES

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}


class Unreadable(Exception):
    def __init__(self, reason: str, message: str, place: Place = (1, 1)) -> None:
        self.reason, self.message, self.place = reason, message, place


@dataclass
class _Value:
    value: Any
    size: int = 1
    depth: int = 0


@dataclass
class _Open:
    held: _Value
    path: Path
    anchor: str | None
    # In a mapping: the key whose value comes next.
    key: str | None = None


def read_document(text: str, problems: Problems) -> Any:
    """Raises Unreadable. Lesser mistakes go to `problems`."""
    if len(text.encode()) > MOST_BYTES:
        raise Unreadable("TOO_LARGE", f"A chain's text may have {MOST_BYTES // 1024} KiB at most.")
    builder = _Builder(problems)
    try:
        for event in yaml.parse(as_yaml(text), _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as failure:
        # The scanner reads ahead, and may meet its own limit before the builder sees any value.
        if "nesting depth" in str(failure.problem):
            raise _too_deep(_place(failure.problem_mark)) from None
        why = f"This is not YAML or JSON: {failure.problem}."
        line, _ = place = _place(failure.problem_mark)
        if re.match(r" *\t", "".join(text.split("\n")[line - 1 : line])):
            why += " Indent YAML with spaces, not tabs."
        elif "{{" in text:
            why += " Put quotes around text that holds {{ or a colon."
        raise Unreadable("SYNTAX", why, place) from None
    except yaml.YAMLError:
        raise Unreadable("SYNTAX", "The text holds a control character. Remove it.") from None
    return builder.root[0] if builder.root else None


class _Builder:
    def __init__(self, problems: Problems) -> None:
        self.root: list[Any] = []
        self._problems = problems
        self._open: list[_Open] = []
        self._anchors: dict[str, _Value] = {}
        self._total = 0

    def take(self, event: Any) -> None:
        place = _place(event.start_mark)
        if isinstance(event, yaml.CollectionEndEvent):
            ended = self._open.pop()
            self._put(ended.held, ended.anchor, place)
        elif isinstance(event, yaml.NodeEvent):
            if getattr(event, "tag", None) or self.root:
                raise Unreadable("SYNTAX", "A chain is one document, with no !tags.", place)
            parent = self._open[-1] if self._open else None
            if parent and isinstance(parent.held.value, dict) and parent.key is None:
                self._take_key(parent, event, place)
            else:
                self._take_value(parent, event, place)

    def _take_key(self, parent: _Open, event: Any, place: Place) -> None:
        if not isinstance(event, yaml.ScalarEvent):
            why = "A key must be text. Put quotes around a template that begins with {{."
            raise Unreadable("SYNTAX", why, place)
        parent.key, path = event.value, (*parent.path, event.value)
        if path in self._problems.places:
            self._problems.add("DUPLICATE_KEY", f"{event.value!r} is given twice.", path, place)
        self._problems.places[path] = place
        parent.held.size += len(event.value)
        self._spend(len(event.value), place)

    def _take_value(self, parent: _Open | None, event: Any, place: Place) -> None:
        path: Path = ()
        if parent:
            path = (*parent.path, len(parent.held.value) if parent.key is None else parent.key)
        self._problems.places.setdefault(path, place)
        if isinstance(event, yaml.AliasEvent):
            if (held := self._anchors.get(event.anchor or "")) is None:
                raise Unreadable("SYNTAX", f"No complete &{event.anchor} comes before.", place)
            self._spend(held.size, place)
            self._put(held, None, place)
        elif isinstance(event, yaml.ScalarEvent):
            held = _Value(event.value if event.style else _plain(event.value), 1 + len(event.value))
            self._spend(held.size, place)
            self._put(held, event.anchor, place)
        else:
            held = _Value({} if isinstance(event, yaml.MappingStartEvent) else [], depth=1)
            self._require_depth(held, place)
            self._open.append(_Open(held, path, event.anchor))

    def _put(self, held: _Value, anchor: str | None, place: Place) -> None:
        self._require_depth(held, place)
        if anchor:
            self._anchors[anchor] = held
        if not self._open:
            self.root.append(held.value)
            return
        parent = self._open[-1]
        parent.held.size += held.size
        parent.held.depth = max(parent.held.depth, held.depth + 1)
        if parent.key is None:
            parent.held.value.append(held.value)
        elif parent.key == "<<" and isinstance(held.value, dict):
            parent.held.value = held.value | parent.held.value
        else:
            parent.held.value[parent.key] = held.value
        parent.key = None

    def _require_depth(self, held: _Value, place: Place) -> None:
        if len(self._open) + held.depth > DEEPEST:
            raise _too_deep(place)

    def _spend(self, size: int, place: Place) -> None:
        self._total += size
        if self._total > MOST_EXPANDED:
            why = f"With its aliases written out, the chain is over {MOST_EXPANDED:,} characters."
            raise Unreadable("TOO_LARGE", why, place)


def _too_deep(place: Place) -> Unreadable:
    return Unreadable("TOO_DEEP", f"Values may be nested {DEEPEST} deep at most.", place)


def _plain(text: str) -> Any:
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
        return json.loads(text)
    return text


def _place(mark: Any) -> Place:
    return (mark.line + 1, mark.column + 1) if mark else (1, 1)
