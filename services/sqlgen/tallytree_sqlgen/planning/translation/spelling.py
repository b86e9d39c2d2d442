"""Cuts text into units, and finds phrases among them whatever their Russian endings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

import snowballstemmer
from rapidfuzz.distance import Levenshtein

T = TypeVar("T")

HAN = re.compile("[\u3400-\u9fff〇]")
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
_LETTER = r"[^\W\d_\u3400-\u9fff〇]"
# A Chinese character, a word of any other script, a run of digits, or a sign.
_UNIT = re.compile(rf"[а-яёА-ЯЁ]+|{_LETTER}(?:(?![а-яёА-ЯЁ]){_LETTER}|_)*|[0-9]+|[<>!]=|\S")
_ENDING = re.compile(
    "(?<=..)(?:иями|ями|ами|ого|его|ому|ему|ыми|ими|иях|иям|ией|ием|ов|ев|ей|ой|ий|ый|ая|яя|ое|ее"
    "|ые|ие|ых|их|ым|им|ом|ем|ам|ям|ах|ях|ую|юю|ия|ии|ию|ья|ье|ьи|ью|[аяоеыиуюьй])$"
)
_FLEETING_VOWEL = re.compile("(?<=..[^аеиоуыэюя])[оеь](?=[кц]$)")
_RELATIVE_ADJECTIVE = re.compile("(?<=....)(?:ий|ей|ов)?ск$")


@dataclass(frozen=True, slots=True)
class Unit:
    text: str
    start: int
    end: int


def normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("№", " номер ")).replace("−", "-")


def fold(text: str) -> str:
    return text.casefold().replace("ё", "е")


def is_native(text: str) -> bool:
    return not text.isascii() and bool(HAN.search(text) or CYRILLIC.search(text))


def units_of(text: str) -> list[Unit]:
    return [Unit(fold(match[0]), *match.span()) for match in _UNIT.finditer(text)]


@lru_cache(maxsize=100_000)
def stems_of(word: str) -> frozenset[str]:
    """Two forms of one Russian word share at least one of these."""
    if not CYRILLIC.match(word):
        return frozenset([word])
    # Snowball takes the end of "канал" for a verb's, so the stem of a noun is tried as well.
    bare = _ENDING.sub("", word)
    stems = {word, bare, str(snowballstemmer.stemmer("russian").stemWord(word))}
    stems |= {_FLEETING_VOWEL.sub("", bare), _RELATIVE_ADJECTIVE.sub("", bare)}
    return frozenset(stem for stem in stems if len(stem) > 2 or stem == word)


class Phrases(Generic[T]):
    """Meanings by phrase."""

    def __init__(self) -> None:
        # By the first unit: each unit of the phrase and whether it inflects, and the meaning.
        self._entries: dict[str, list[tuple[tuple[tuple[str, bool], ...], T]]] = defaultdict(list)

    def add(self, text: str, meaning: T, inflects: bool = True) -> None:
        """Where `inflects` is off, only a word that ends in "~" may take other endings."""
        parts = tuple(
            (unit.text, len(unit.text) > 2 and (inflects or text[unit.end : unit.end + 1] == "~"))
            for unit in units_of(text)
            if unit.text != "~" or text == "~"
        )
        if parts:
            first, is_loose = parts[0]
            for key in stems_of(first) if is_loose else (first,):
                self._entries[key].append((parts, meaning))

    def at(self, units: Sequence[Unit], start: int) -> Iterator[tuple[int, int, T]]:
        """For each phrase that starts here: its end, how many letters differ, and its meaning."""
        seen = set()
        for key in sorted(stems_of(units[start].text)):
            for parts, meaning in self._entries.get(key, ()):
                said = [unit.text for unit in units[start : start + len(parts)]]
                if (parts, meaning) in seen or len(said) < len(parts):
                    continue
                pairs = list(zip(said, parts, strict=True))
                if all(a == b or (loose and stems_of(a) & stems_of(b)) for a, (b, loose) in pairs):
                    seen.add((parts, meaning))
                    distance = sum(Levenshtein.distance(a, b) for a, (b, _) in pairs)
                    yield start + len(parts), distance, meaning

    def whole(self, text: str) -> list[T]:
        units = units_of(text)
        found = self.at(units, 0) if units else ()
        return [m for end, _, m in sorted(found, key=lambda f: f[1]) if end == len(units)]
