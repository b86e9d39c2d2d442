"""Cuts text into units, and finds phrases among them whatever their Russian endings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

import snowballstemmer
from rapidfuzz.distance import OSA, Levenshtein

T = TypeVar("T")
# A unit of a phrase, and its stems if it inflects.
_Part = tuple[str, frozenset[str]]

HAN = re.compile("[\u3400-\u9fff〇]")
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
_LETTER = r"[^\W\d_\u3400-\u9fff〇]"
# A Chinese character, a word of any other script, a run of digits, or a sign.
_UNIT = re.compile(rf"[а-яёА-ЯЁ]+|{_LETTER}(?:(?![а-яёА-ЯЁ]){_LETTER}|_)*|[0-9]+|[<>!]=|\S")
_ENDING = re.compile(
    "(?<=..)(?:иями|ями|ами|ого|его|ому|ему|ыми|ими|иях|иям|ией|ием|ов|ев|ей|ой|ий|ый|ая|яя|ое|ее"
    "|ые|ие|ых|их|ым|им|ом|ем|ам|ям|ах|ях|ую|юю|ия|ии|ию|ья|ье|ьи|ью|[аяоеыиуюьй])$"
)
_FLEETING_VOWEL = re.compile("(?:(?<=..[^аеиоуыэюя])[оеь]|(?<=.[аоея])[ей])(?=[кц]$)")
_ADJECTIVE_SUFFIX = re.compile(
    "(?<=....)(?:(?:ий|ей|ов)?ск|ь?н|ов)(?:ый|ий|ой|ая|ое|[ыи](?:е|х|м|ми)|ого|ому|ом|ую)$"
)
_VERB = re.compile("(?:[аеиоыя]ть|ться|нный|[аеи]л|[ае]н|(?:щ|[^й]ш)ий|ся)$")
_SHORTEST_TYPO = 5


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
def noun_stems(word: str) -> frozenset[str]:
    """Two cases of one Russian noun share at least one of these, and so does its adjective."""
    if not CYRILLIC.match(word):
        return frozenset([word])
    bare = _ENDING.sub("", word)
    stems = {bare, _FLEETING_VOWEL.sub("", bare), _ADJECTIVE_SUFFIX.sub("", word)}
    return frozenset([word, *(stem for stem in stems if len(stem) > 2)])


@lru_cache(maxsize=100_000)
def _stems(word: str) -> frozenset[str]:
    """Snowball's stem is kept apart, for verbs: by it данный would be Дания."""
    if not CYRILLIC.match(word):
        return frozenset([word])
    # A stemmer has state, so threads cannot share one.
    return noun_stems(word) | {"~" + snowballstemmer.stemmer("russian").stemWord(word)}


def _listed_stems(word: str, inflects: bool) -> frozenset[str]:
    if not inflects or len(word) < 3:
        return frozenset()
    return _stems(word) if _VERB.search(word) else noun_stems(word)


class Phrases(Generic[T]):
    """Meanings by phrase."""

    def __init__(self) -> None:
        # By a stem of the first unit: each unit of the phrase with its stems, and the meaning.
        self._entries: dict[str, list[tuple[tuple[_Part, ...], T]]] = defaultdict(list)

    def add(self, text: str, meaning: T, inflects: bool = True) -> None:
        """Where `inflects` is off, only a word that ends in "~" may take other endings."""
        parts = tuple(
            (unit.text, _listed_stems(unit.text, inflects or text.startswith("~", unit.end)))
            for unit in units_of(text)
            if unit.text != "~" or text == "~"
        )
        for stem in (parts[0][1] or [parts[0][0]]) if parts else ():
            self._entries[stem].append((parts, meaning))

    def at(self, units: Sequence[Unit], start: int) -> Iterator[tuple[int, int, T]]:
        """For each phrase that starts here: its end, how many letters differ, and its meaning."""
        keys = sorted(_stems(units[start].text))
        for parts, meaning in dict.fromkeys(e for k in keys for e in self._entries.get(k, ())):
            pairs = list(zip(units[start : start + len(parts)], parts, strict=False))
            fits = (u.text == text or _stems(u.text) & stems for u, (text, stems) in pairs)
            if len(pairs) == len(parts) and all(fits):
                distance = sum(Levenshtein.distance(u.text, text) for u, (text, _) in pairs)
                yield start + len(parts), distance, meaning

    def near(self, word: str) -> list[T]:
        """The meanings of the one word that is a slip of a finger away."""
        stem = min(noun_stems(word), key=len)
        alike = [key for key in self._entries if key[0] == word[0] and len(key) >= _SHORTEST_TYPO]
        keys = (key for key in alike if OSA.distance(stem, key, score_cutoff=1) <= 1)
        entries = {entry for key in keys for entry in self._entries[key] if len(entry[0]) == 1}
        return [meaning for _, meaning in entries] if len({p for p, _ in entries}) == 1 else []

    def whole(self, text: str) -> list[T]:
        units = units_of(text)
        found = self.at(units, 0) if units else ()
        return [m for end, _, m in sorted(found, key=lambda f: f[1]) if end == len(units)]
