"""A language's words, read from its data files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import snowballstemmer
import yaml

from tallytree_sqlgen.catalog.naming import Words, name_words
from tallytree_sqlgen.planning.builtin.tokens import keys_of

T = TypeVar("T")

_DERIVED_ENDINGS = ("er", "or", "ur", "al", "ion", "e")
_SCALE_WORDS = {
    "more": ("comparison", True),
    "less": ("comparison", False),
    "most": ("superlative", True),
    "least": ("superlative", False),
    "how": ("amount", True),
    "down": ("direction", True),
    "up": ("direction", False),
}


class Phrases(Generic[T]):
    """Meanings by phrase."""

    def __init__(self, entries: Iterable[tuple[T, str]]) -> None:
        self.meanings: dict[Words, list[T]] = defaultdict(list)
        for meaning, listed in entries:
            for phrase in _phrases(listed):
                self.meanings[phrase].append(meaning)
        self._longest = max(map(len, self.meanings))
        self._openers = {phrase[0] for phrase in self.meanings}

    def at(self, keys: Sequence[str], start: int) -> Iterator[tuple[int, T]]:
        """Where each phrase that starts here ends, and what it means; the longest first."""
        if start < len(keys) and keys[start] in self._openers:
            for end in range(min(len(keys), start + self._longest), start, -1):
                for meaning in self.meanings.get(tuple(keys[start:end]), ()):
                    yield end, meaning


@dataclass(frozen=True)
class Scale:
    """An adjective such as "oldest": a kind of keyword, and the columns that it may be about."""

    kind: str
    # Each column's name, and whether the adjective means high values of it.
    columns: tuple[tuple[Words, bool], ...]


class Language:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._plurals: dict[str, str] = data["irregular_plurals"]
        self.selling = _words(data["selling"])
        self.countable = frozenset(_words(data["countable"]))
        self.uncountable = frozenset(_words(data["uncountable"]))
        self._singulars: dict[str, str] = {many: one for one, many in self._plurals.items()}
        self._verbs: dict[str, str] = data["irregular_verbs"]
        self._abbreviations = {s: keys_of(full) for s, full in data["abbreviations"].items()}
        self.words_of = lru_cache(4096)(self._words_of)
        self._read_grammar(data)
        self._read_meanings(data)
        self._read_glossary(data)

    def _read_grammar(self, data: Mapping[str, Any]) -> None:
        keywords = [
            ((kind, meaning), listed)
            for kind, entry in data["keywords"].items()
            for meaning, listed in (entry if isinstance(entry, dict) else {"": entry}).items()
        ]
        high, low = data["ends"]["high"], data["ends"]["low"]
        keywords += [
            (("direction", "high"), _ranges(high, low)),
            (("direction", "low"), _ranges(low, high)),
        ]
        self.keywords: Phrases[tuple[str, str]] = Phrases(keywords)
        self.writes: Phrases[str] = Phrases(data["writes"].items())
        dates = data["dates"]
        self.months = Phrases(enumerate(dates["months"], start=1))
        self.quarters = Phrases(enumerate(dates["quarters"], start=1))
        self.halves = Phrases(enumerate(dates["halves"], start=1))
        self.days_ago = Phrases(enumerate(dates["days_ago"]))
        self.units: Phrases[Any] = Phrases(dates["units"].items())
        self.to_date: Phrases[Any] = Phrases(dates["to_date"].items())
        self.date_words: Phrases[str] = Phrases(dates["words"].items())
        self.numbers = {w: n for n, (w,) in enumerate(_phrases(data["numbers"]["words"]), start=1)}
        self.times = {w: n for n, (w,) in enumerate(_phrases(data["numbers"]["times"]), start=1)}
        self.multipliers: dict[str, int] = data["numbers"]["multipliers"]
        tables = (self.keywords, self.months, self.date_words, self.days_ago)
        self.grammar_words = {w for table in tables for phrase in table.meanings for w in phrase}

    def _read_meanings(self, data: Mapping[str, Any]) -> None:
        self.name_parts = {part: _words(listed) for part, listed in data["name_parts"].items()}
        self.name_phrases = _phrases(data["name"])
        self.person_names = _phrases(data["person_names"])
        self.key_phrases = _phrases(data["key"])
        self.summed, self.averaged = _words(data["summed"]), _words(data["averaged"])
        self.yes, self.no = _words(data["yes"]), _words(data["no"])
        self.directions = {way: _words(listed) for way, listed in data["directions"].items()}
        self.durations: dict[str, float] = data["durations"]
        self.own_units = Phrases([(None, data["units"])])
        self.demonym_endings = _words(data["demonym_endings"])
        self.country_columns = _words(data["country_columns"])
        self.country_names = _words(data["country_names"])
        self.before_nouns = _words(data["before_nouns"])
        self.determiners = _words(data["determiners"])
        self.before_verbs = _words(data["before_verbs"])
        self.beyond = _words(data["beyond"])
        self.narrowing = set(map(self.stem, _words(data["narrowing"]) | self.beyond))
        self.passable: Phrases[str] = Phrases(
            (kind, ",".join(map(self.stems, _phrases(listed))))
            for kind, listed in data["passable"].items()
        )
        self.verbs = _words(data["passable"]["verb"])
        self.people, self.personal_columns = (
            _words(data["people"]),
            _words(data["personal_columns"]),
        )
        self.scales = Phrases(entry for scale in data["scales"] for entry in _scale_entries(scale))
        self.grammar_words |= {word for phrase in self.scales.meanings for word in phrase}

    def _read_glossary(self, data: Mapping[str, Any]) -> None:
        self.synonyms: dict[str, list[Words]] = defaultdict(list)
        self.glossary_words: set[str] = set()
        for line in data["glossary"]:
            sought, _, understood = map(_phrases, line.replace("<", "|").partition("|"))
            for phrase in understood if "<" in line else sought + understood:
                self.synonyms[self.spelling(phrase)] += [s for s in sought if s != phrase]
                self.glossary_words.update(phrase)
        # Other spellings of a value, and the columns that they hold for; none means any.
        self.value_synonyms: dict[str, tuple[list[Words], set[str]]] = {}
        for line in data["values"]:
            columns, _, listed = line.rpartition(":")
            for phrase in _phrases(listed):
                self.value_synonyms[self.spelling(phrase)] = _phrases(listed), _words(columns)

    def _words_of(self, name: str) -> Words:
        """A table's or column's name as a person would say it."""
        words = name_words(name)
        return self._abbreviations.get("".join(words)) or self.expanded(keys_of(" ".join(words)))

    def is_participle(self, word: str) -> bool:
        return word.endswith(("ed", "ing")) or (word in self._verbs and word != "payment")

    def expanded(self, keys: Iterable[str]) -> Words:
        return tuple(word for key in keys for word in self._abbreviations.get(key, (key,)))

    def spelling(self, words: Iterable[str]) -> str:
        """Equal for "order lines", "order_line" and "OrderLine"."""
        return "".join(map(self.singular, words))

    def stem(self, word: str) -> str:
        return _stem(self._verbs.get(word) or self.singular(word))

    def stems(self, words: Iterable[str]) -> str:
        return " ".join(map(self.stem, words))

    def root(self, word: str) -> str:
        """Equal for "director" and "directed", and for "arrival" and "arrived"."""
        stem = self.stem(word)
        cut = (stem.removesuffix(end) for end in _DERIVED_ENDINGS if stem.endswith(end))
        return next((root for root in cut if len(root) > 3), stem)

    def singular(self, word: str) -> str:
        if word in self._singulars:
            return self._singulars[word]
        if word == "ids":
            return "id"
        if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
            return word
        if word.endswith("ies") and len(word) > 4 and not word.endswith(("ovies", "ookies")):
            return word[:-3] + "y"
        if word.endswith(("sses", "xes", "ches", "shes", "tuses", "nuses", "puses", "buses")):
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
    data: dict[str, Any] = {}
    for file in sorted((Path(__file__).parent / "languages" / "en").glob("*.yaml")):
        data |= yaml.safe_load(file.read_text(encoding="utf-8"))
    return Language(data)


def _phrases(listed: str) -> list[Words]:
    return [keys for phrase in listed.split(",") if (keys := keys_of(phrase))]


def _words(listed: str) -> set[str]:
    return {word for phrase in _phrases(listed) for word in phrase}


def _ranges(starts: str, ends: str) -> str:
    """Every way to say "from this end to that one"."""
    firsts, lasts = ([word.strip() for word in listed.split(",")] for listed in (starts, ends))
    spans = [f"{a} {to} {b}" for a in firsts for to in ("to", "to the") for b in lasts]
    return ",".join([*spans, *(f"{span} order" for span in spans), *(f"{a} first" for a in firsts)])


def _scale_entries(scale: Mapping[str, str]) -> Iterator[tuple[Scale, str]]:
    most, least = scale["most"], scale["least"]
    listed = {**scale, "down": _ranges(most, least), "up": _ranges(least, most)}
    for degree, (kind, is_high) in _SCALE_WORDS.items():
        if degree in listed:
            yield Scale(kind, tuple(_scale_columns(scale["of"], is_high))), listed[degree]


def _scale_columns(listed: str, is_high: bool) -> Iterator[tuple[Words, bool]]:
    for name in map(str.strip, listed.split(",")):
        yield keys_of(name.removeprefix("-")), is_high != name.startswith("-")


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer has state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
