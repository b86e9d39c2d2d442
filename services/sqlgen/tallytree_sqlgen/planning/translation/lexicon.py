"""A language's words: its grammar file, its column of the glossary, and CLDR's names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from tallytree_sqlgen.planning.translation import cldr
from tallytree_sqlgen.planning.translation.spelling import Phrases

LANGUAGES = ("zh", "ru")


@dataclass(frozen=True)
class Concept:
    """One line of the glossary."""

    english: tuple[str, ...]
    native: tuple[str, ...]


class Lexicon:
    def __init__(self, language: str) -> None:
        text = (files(__package__) / "languages" / f"{language}.yaml").read_text(encoding="utf-8")
        data: dict[str, Any] = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self.language = language
        self.took: str = data["took"]
        self.place_suffixes = _listed(data.get("place_suffixes", ""))
        self.prefixes: dict[str, str] = data.get("prefixes", {})
        self.readings: dict[str, str] = data.get("readings", {})
        # A phrase's kind, and its English.
        self.grammar: Phrases[tuple[str, str]] = Phrases()
        for kind, entry in data["words"].items():
            for english, listed in (entry if isinstance(entry, dict) else {"": entry}).items():
                for said in _listed(listed):
                    self.grammar.add(said, (kind, english), inflects=False)
        for said, month in cldr.months(language):
            self.grammar.add(said, ("month", month))
        self.glossary: Phrases[tuple[str, ...]] = Phrases()
        # A word means first what it is listed first for.
        listed = ((n, said, c) for c in concepts(language) for n, said in enumerate(c.native))
        for _, said, concept in sorted(listed, key=lambda entry: entry[0]):
            self.glossary.add(said, concept.english)
        self.proper_names: Phrases[tuple[str, ...]] = Phrases()
        for said, names in cldr.proper_names(language):
            self.proper_names.add(said, names)


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)


@cache
def concepts(language: str) -> tuple[Concept, ...]:
    column = 1 + LANGUAGES.index(language)
    return tuple(Concept(_listed(cells[0]), _listed(cells[column])) for cells in _glossary_rows())


def _glossary_rows() -> Iterator[list[str]]:
    for file in sorted((files(__package__) / "glossary").iterdir(), key=lambda file: file.name):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                yield line.split("|")


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))
