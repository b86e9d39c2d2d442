"""The terms that keyword search compares: stems of words, and pairs of Chinese characters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

from dateutil.parser import isoparse

from tallytree_memory.language.languages import Language, language_of, languages, plain
from tallytree_runtime.pacing import compute

# A run of Chinese characters, or a word or number in any other script.
_TOKEN = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+")
_HAN = re.compile(r"[\u3400-\u9fff]")
_LONGEST_STEMMED = 40
_SHORT_CHARACTERS = 200


def terms_of(text: str) -> list[str]:
    tokens = _TOKEN.findall(plain(unicodedata.normalize("NFKC", text)).casefold())
    return [term for token in tokens for term in _terms_of_token(token)]


def stems_of(text: str) -> list[str]:
    """Like `terms_of`, but it leaves no word out: "my" and "our" are different owners."""
    tokens = _TOKEN.findall(plain(text).casefold())
    return [
        token if _HAN.match(token) else "".join(_terms_of_token(token)) or token for token in tokens
    ]


def when_said(time: str, text: str) -> str:
    """The month and year, in the text's language, for "what did she say in May 2023?"."""
    language = language_of(text)
    said, is_year_alone = isoparse(time), len(time) == 4
    month = language.months[said.month - 1] if language and not is_year_alone else ""
    return f"{month} {said.year}"


def are_short(texts: Sequence[str]) -> bool:
    return sum(map(len, texts)) <= _SHORT_CHARACTERS


async def terms_of_each(texts: Sequence[str]) -> list[list[str]]:
    return await compute(lambda: list(map(terms_of, texts)), is_brief=are_short(texts))


@lru_cache(maxsize=50_000)
def _terms_of_token(token: str) -> tuple[str, ...]:
    language = next((each for each in languages() if each.letters.match(token)), None)
    if language is None:
        return (token,)
    if language.stemmer is None:
        runs = filter(None, _any_stop_word(language).split(token))
        return tuple(term for run in runs for term in [*map("".join, pairwise(run))] or [run])
    if token in language.stop_words:
        return ()
    if len(token) > _LONGEST_STEMMED:
        return (token,)

    import snowballstemmer

    # A stemmer holds the word that it is working on, so threads cannot share one.
    return (snowballstemmer.stemmer(language.stemmer).stemWord(token),)


@cache
def _any_stop_word(language: Language) -> re.Pattern[str]:
    return re.compile("|".join(sorted(language.stop_words, key=len, reverse=True)))
