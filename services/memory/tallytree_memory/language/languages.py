"""Reads the files in words/, one for each language.

A file has word lists, and regular expressions in which {name} stands for any entry of a list.
Entries are regular expressions too. Everything is matched against `plain` text, in any case.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_LIST_NAME = re.compile(r"\{([a-z_]+)\}")
# One character for one, so that a place in the plain text is the same place in the original.
_PLAIN = str.maketrans("ёЁ’‘", "еЕ''")


def plain(text: str) -> str:
    return text.translate(_PLAIN)


@dataclass(frozen=True)
class Patterns:
    # Greetings and the like at the start of a sentence, which are no part of a fact.
    lead_in: re.Pattern[str]
    # The words before something that the user asks to have remembered.
    remember: re.Pattern[str]
    # The mark or word between two clauses.
    joint: re.Pattern[str]
    # Matches at the start of a clause that asks or requests something.
    asking: re.Pattern[str]
    statement: re.Pattern[str]
    definition: re.Pattern[str]
    # Found in a clause that looks like a fact but is about this conversation or this moment.
    passing: re.Pattern[str]


class Language:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self.letters = re.compile(data["letters"], re.IGNORECASE)
        self.first_person = re.compile(data["first_person"], re.IGNORECASE)
        # A Snowball algorithm. A language without one is indexed by pairs of characters.
        self.stemmer: str | None = data.get("stemmer")
        # A full stop after one of these does not end a sentence.
        self.abbreviations: frozenset[str] = frozenset(data.get("abbreviations", "").split())
        # The name of each month, as people would ask about it.
        self.months: list[str] = data["months"].split()
        self.stop_words: frozenset[str] = frozenset(data["stop_words"].split())

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(
            **{
                name: re.compile(any_of(choices, self._data["lists"]), re.IGNORECASE)
                for name, choices in self._data["patterns"].items()
            }
        )


def any_of(choices: list[str], lists: dict[str, str]) -> str:
    def entries(name: re.Match[str]) -> str:
        return any_of(re.split(r",\s+", lists[name[1]].strip()), lists)

    return f"(?:{_LIST_NAME.sub(entries, '|'.join(choices))})"


def language_of(text: str) -> Language | None:
    """The one whose letters the text has most of. A Chinese character counts as a short word."""
    counts = {
        each: len(each.letters.findall(text)) * (1 if each.stemmer else 3) for each in languages()
    }
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def is_first_person(text: str) -> bool:
    words = plain(text)
    return any(language.first_person.search(words) for language in languages())


@cache
def languages() -> tuple[Language, ...]:
    files = sorted(Path(__file__).with_name("words").glob("*.toml"))
    return tuple(Language(tomllib.loads(file.read_text(encoding="utf-8"))) for file in files)
