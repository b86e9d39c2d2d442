"""Finds the Latin spelling of a word that is written in Russian or Chinese by its sound."""

import re
from collections import defaultdict
from collections.abc import Iterable

from anyascii import anyascii
from rapidfuzz import fuzz

from tallytree_sqlgen.planning.translation.spelling import fold, noun_stems

# Letters that Russian and English spellings of one word disagree on.
_CONSONANTS = (
    ("(?:ts|s)i(?:ya|i|yu|y)$|[ts]ions?$", "si"),
    ("ti(?=[aou])", "si"),
    ("ng(?![aeiou])", "n"),
    ("dzh|zh|j|g(?=[eiy])", "g"),
    ("ph", "f"),
    ("x", "ks"),
    ("t?ch|sh", "S"),
    ("c(?=[eiy])|ts|z", "s"),
    ("kh", "h"),
    ("[cq]", "k"),
    ("ee|y", "i"),
    ("w", "v"),
    (r"(.)\1+", r"\1"),
)
_SHORTEST = 4


class Sounds:
    def __init__(self, spellings: Iterable[str]) -> None:
        self._by_letters = {
            letters: spelling
            for spelling in spellings
            if spelling.isascii() and not re.search(r"\d", spelling)
            if len(letters := _letters(spelling)) >= _SHORTEST
        }
        self._by_consonants: dict[str, list[str]] = defaultdict(list)

    def spelt(self, text: str) -> str | None:
        """Pinyin has one spelling for each sound, so only that will do."""
        return self._by_letters.get(_letters(text))

    def like(self, text: str, likeness: int) -> str | None:
        """The one spelling with the same consonants, and this alike out of 100."""
        if not self._by_consonants:
            self._index()
        *leading, last = fold(text).split()
        scores: dict[str, float] = {}
        for stem in noun_stems(last):
            sound = _sound(_letters("".join([*leading, stem])))
            for letters in self._by_consonants.get(_consonants(sound), ()):
                scores[letters] = max(fuzz.ratio(sound, _sound(letters)), scores.get(letters, 0))
        best = max(scores.values(), default=0)
        leaders = [letters for letters, score in scores.items() if score == best]
        return self._by_letters[leaders[0]] if len(leaders) == 1 and best >= likeness else None

    def _index(self) -> None:
        index = defaultdict(list)
        for letters in self._by_letters:
            index[_consonants(_sound(letters))].append(letters)
        self._by_consonants = index


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", anyascii(text).lower())


def _sound(letters: str) -> str:
    for pattern, sound in _CONSONANTS:
        letters = re.sub(pattern, sound, letters)
    return letters


def _consonants(sound: str) -> str:
    return re.sub("[aeiouvh]", "", sound)
