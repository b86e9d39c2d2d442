"""Splits a message into words, and knows the few that steer a conversation."""

import re
import unicodedata
from functools import cache
from importlib import resources
from itertools import islice

import yaml

Words = tuple[str, ...]

# Chinese has no spaces, so each of its characters counts as a word.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


def words_of(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def without(words: Words, *groups: str) -> Words:
    """Drop the phrases that words.yaml lists under these names, the longest first."""
    phrases = _phrases(groups)
    longest = max(map(len, phrases))
    kept, start = [], 0
    while start < len(words):
        lengths = range(longest, 0, -1)
        length = next((n for n in lengths if words[start : start + n] in phrases), 0)
        if not length:
            kept.append(words[start])
        start += length or 1
    return tuple(kept)


def has(words: Words, group: str) -> bool:
    return without(words, group) != words


def after_phrase(text: str, *groups: str) -> str | None:
    """The rest of a message, as it was written, if it begins with a phrase of these groups."""
    phrases, rest = _phrases(groups), None
    for word in islice(_WORD.finditer(text), max(map(len, phrases))):
        if words_of(text[: word.end()]) in phrases:
            rest = text[word.end() :].strip()
    return rest


def ordinal(words: Words) -> int | None:
    """The index that a word such as "second" stands for."""
    for language in _languages().values():
        for index, spellings in enumerate(language["ordinals"]):
            if words in map(words_of, spellings.split("|")):
                return index
    return None


@cache
def _phrases(groups: tuple[str, ...]) -> frozenset[Words]:
    return frozenset(
        words_of(phrase)
        for language in _languages().values()
        for group in groups
        for phrase in language[group]
    )


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    text = resources.files(__package__).joinpath("words.yaml").read_text(encoding="utf-8")
    # This loader makes only strings. Others read the word "on" as true.
    languages: dict[str, dict[str, list[str]]] = yaml.load(text, yaml.BaseLoader)
    return languages
