"""A language's words, read from its data file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Generic, TypeVar

import snowballstemmer
import yaml

from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.builtin.tokens import keys_of

T = TypeVar("T")
Words = tuple[str, ...]


class Phrases(Generic[T]):
    """Meanings by phrase."""

    def __init__(self, entries: Iterable[tuple[T, str]]) -> None:
        self.meanings: dict[Words, list[T]] = defaultdict(list)
        for meaning, listed in entries:
            for phrase in _phrases(listed):
                self.meanings[phrase].append(meaning)
        self._longest = max(map(len, self.meanings))

    def at(self, keys: Sequence[str], start: int) -> Iterator[tuple[int, T]]:
        """Where each phrase that starts here ends, and what it means; the longest first."""
        for end in range(min(len(keys), start + self._longest), start, -1):
            for meaning in self.meanings.get(tuple(keys[start:end]), ()):
                yield end, meaning


class Language:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.keywords: Phrases[tuple[str, str]] = Phrases(
            ((kind, meaning), listed)
            for kind, entry in data["keywords"].items()
            for meaning, listed in (entry if isinstance(entry, dict) else {"": entry}).items()
        )
        self.writes: Phrases[str] = Phrases(data["writes"].items())
        dates = data["dates"]
        self.months = Phrases(enumerate(dates["months"], start=1))
        self.quarters = Phrases(enumerate(dates["quarters"], start=1))
        self.days_ago = Phrases(enumerate(dates["days_ago"]))
        self.units: Phrases[Any] = Phrases(dates["units"].items())
        self.to_date: Phrases[Any] = Phrases(dates["to_date"].items())
        self.date_words: Phrases[str] = Phrases(dates["words"].items())
        self.numbers = {w: n for n, (w,) in enumerate(_phrases(data["numbers"]["words"]), start=1)}
        self.multipliers: dict[str, int] = data["numbers"]["multipliers"]
        self.averaged = {word for (word,) in _phrases(data["averaged"])}
        self.directions = {
            way: {word for (word,) in _phrases(listed)}
            for way, listed in data["directions"].items()
        }
        self.name_phrases = _phrases(data["name"])
        self._abbreviations = {s: keys_of(full) for s, full in data["abbreviations"].items()}
        self._plurals: dict[str, str] = data["irregular_plurals"]
        self._singulars: dict[str, str] = {many: one for one, many in self._plurals.items()}
        self.synonyms: dict[str, list[Words]] = defaultdict(list)
        self.glossary_words: set[str] = set()
        for line in data["glossary"]:
            sought, _, understood = map(_phrases, line.partition("|"))
            for phrase in sought + understood:
                self.synonyms[self.spelling(phrase)] += [s for s in sought if s != phrase]
                self.glossary_words.update(phrase)

    def words_of(self, name: str) -> Words:
        """A table's or column's name as a person would say it."""
        keys = keys_of(" ".join(name_words(name)))
        return tuple(word for key in keys for word in self._abbreviations.get(key, (key,)))

    def spelling(self, words: Iterable[str]) -> str:
        """Equal for "order lines", "order_line" and "OrderLine"."""
        return "".join(map(self.singular, words))

    def stems(self, words: Iterable[str]) -> str:
        return " ".join(map(_stem, words))

    def singular(self, word: str) -> str:
        if word in self._singulars:
            return self._singulars[word]
        if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
            return word
        if word.endswith("ies") and len(word) > 4 and not word.endswith(("ovies", "ookies")):
            return word[:-3] + "y"
        if word.endswith(("sses", "xes", "ches", "shes", "tuses", "nuses", "puses")):
            return word[:-2]
        return word[:-1]

    def plural(self, word: str) -> str:
        if word in self._plurals or not word.isascii() or not word[-1:].isalpha():
            return self._plurals.get(word, word)
        if word.endswith("y") and word[-2:-1] not in "aeiou":
            return word[:-1] + "ies"
        return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


@cache
def english() -> Language:
    text = (files(__package__) / "languages" / "en.yaml").read_text(encoding="utf-8")
    return Language(yaml.safe_load(text))


def _phrases(listed: str) -> list[Words]:
    return [keys for phrase in listed.split(",") if (keys := keys_of(phrase))]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer has state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
