"""Reads YAML into values that know their line, so that every mistake can name it.

Scalars stay text: a column may be called `no`, `on` or `2024`.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import yaml

from tallytree.errors import InvalidArgument

MOST_BYTES = 2_000_000
_DEEPEST = 12
_LONGEST_TEXT = 2000
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Entry:
    value: "str | list[Entry] | dict[str, Entry] | None"
    line: int
    path: tuple[str, ...] = ()

    def mistake(self, advice: str) -> InvalidArgument:
        place = f" ({printable('.'.join(self.path))})" if self.path else ""
        return InvalidArgument(
            "INVALID_SEMANTIC_LAYER",
            f"The semantic layer has a mistake on line {self.line}{place}: {printable(advice)}",
            line=str(self.line),
        )

    @property
    def is_given(self) -> bool:
        return self.value is not None

    def mapping(self) -> dict[str, "Entry"]:
        if not isinstance(self.value, dict | None):
            raise self.mistake('write "name: value" lines here, indented under it.')
        return self.value or {}

    def settings(self, *keys: str) -> dict[str, "Entry"]:
        """An entry for each of the keys, given or not. Any other key is a mistake."""
        given = self.mapping()
        for key, entry in given.items():
            if key not in keys:
                raise entry.mistake(f'there is no setting "{key}". {suggestion(key, keys)}')
        return {key: given.get(key) or Entry(None, self.line, (*self.path, key)) for key in keys}

    def items(self) -> list["Entry"]:
        if not isinstance(self.value, list | None):
            raise self.mistake('write a list here, with "- " before each item.')
        return self.value or []

    def text(self) -> str:
        if not isinstance(self.value, str | None):
            raise self.mistake(
                "write one text here, in quotation marks if it holds [, { or a colon."
            )
        if len(self.value or "") > _LONGEST_TEXT:
            raise self.mistake(f"shorten this to {_LONGEST_TEXT:,} characters.")
        return self.value or ""

    def prose(self) -> str:
        return " ".join(self.text().split())

    def texts(self) -> tuple[str, ...]:
        """One text, or a list of them."""
        entries = [self] if isinstance(self.value, str) else self.items()
        for entry in entries:
            if not entry.prose():
                raise entry.mistake("write a name here, or remove the empty item.")
        return tuple(dict.fromkeys(entry.text() for entry in entries))

    def flag(self) -> bool:
        word = self.text().lower()
        if word not in ("", "true", "false"):
            raise self.mistake("write true or false.")
        return word == "true"


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text[:600])


def suggestion(wrong: str, choices: Collection[str]) -> str:
    by_lower = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(wrong.lower()[:100], by_lower, n=1, cutoff=0.7):
        return f'Write "{by_lower[close[0]]}", if that is what you mean.'
    listed = ", ".join(list(choices)[:12]) + (", …" if len(choices) > 12 else "")
    return f"Write one of: {listed}." if choices else "Remove it."


def read_document(text: str) -> Entry:
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise Entry(None, 1).mistake(
            f"it is over {MOST_BYTES:,} bytes. Remove the entries that change nothing."
        )
    try:
        events = yaml.parse(text, _LOADER)
        root = None
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                if root:
                    raise Entry(None, _line(event)).mistake('write one document, without "---".')
                root = _entry(event, events, (), _line(event))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise Entry(None, min(mark.line if mark else 0, text.rstrip().count("\n")) + 1).mistake(
            f"this is not valid YAML ({error.problem}). Indent with spaces, close every bracket, "
            "and put quotation marks around text that holds a colon or starts with one."
        ) from None
    except (yaml.YAMLError, UnicodeError):
        lines = enumerate(text.split("\n"), 1)
        line = next((n for n, own in lines if not "".join(own.split()).isprintable()), 1)
        raise Entry(None, line).mistake("remove the control character.") from None
    return root or Entry(None, 1)


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _entry(
    event: yaml.Event, events: Iterator[yaml.Event], path: tuple[str, ...], line: int
) -> Entry:
    here = Entry(None, line, path)
    if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
        raise here.mistake("aliases (*) and tags (!) are not allowed. Write the value itself.")
    if len(path) > _DEEPEST:
        raise here.mistake("this is nested too deeply. Check the indentation and brackets.")
    if isinstance(event, yaml.ScalarEvent):
        is_null = not event.style and event.value in ("", "~", "null")
        return here if is_null else Entry(event.value, line, path)
    if isinstance(event, yaml.SequenceStartEvent):
        items: list[Entry] = []
        while not isinstance(item := next(events), yaml.SequenceEndEvent):
            items.append(_entry(item, events, (*path, str(len(items) + 1)), _line(item)))
        return Entry(items, line, path)
    members: dict[str, Entry] = {}
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        if not isinstance(key, yaml.ScalarEvent):
            raise Entry(None, _line(key), path).mistake("write a plain name before the colon.")
        member = _entry(next(events), events, (*path, key.value), _line(key))
        if key.value in members:
            raise member.mistake(f"line {members[key.value].line} has this too. Merge the two.")
        members[key.value] = member
    return Entry(members, line, path)
