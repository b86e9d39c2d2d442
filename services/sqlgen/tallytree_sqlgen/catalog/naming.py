"""Reads the words in a table's or a column's name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

Words = tuple[str, ...]


@lru_cache(maxsize=20_000)
def name_words(identifier: str) -> Words:
    """The lower-case words of a name in any script: "HTTPStatus2" gives http, status and 2."""
    text = unicodedata.normalize("NFKC", identifier)
    words: list[str] = []
    previous = "gap"
    for index, character in enumerate(text):
        if previous != "gap" and unicodedata.category(character).startswith("M"):
            words[-1] += character
            continue
        kind = _kind(character)
        if kind != "gap":
            if _starts_word(previous, kind, text[index + 1 : index + 3]):
                words.append("")
            words[-1] += character
        previous = kind
    return tuple(word.lower() for word in words)


def singular_words(identifier: str) -> Words:
    """For comparing names, not for showing: "order_statuses" and "OrderStatus" give the same."""
    return tuple(map(_singular, name_words(identifier)))


def shared_prefix(table: str, columns: Sequence[str]) -> str:
    """The table's initials, if they open every column's name: "o_" in o_date, o_total and so on."""
    found = re.match(r"[A-Za-z]{1,3}_", columns[0]) if len(columns) > 2 else None
    if not found or found[0][0].lower() != table[:1].lower():
        return ""
    prefix = found[0]
    is_shared = all(name.startswith(prefix) and name_words(name)[1:] for name in columns)
    # In a table of cars, car_id and car_name read well as they are.
    is_word = singular_words(prefix)[0] in singular_words(table)
    return prefix if is_shared and not is_word else ""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _kind(character: str) -> str:
    if character.isdigit():
        return "digit"
    if character.isupper():
        return "upper"
    if character.islower():
        return "lower"
    return "caseless" if character.isalpha() else "gap"


def _starts_word(previous: str, kind: str, following: str) -> bool:
    if previous == kind == "upper":
        # The last capital of a run starts the next word, unless the run is a plural such as "IDs".
        plural = following[:1] == "s" and not following[1:].islower()
        return following[:1].islower() and not plural
    return previous != kind and (previous, kind) != ("upper", "lower")


def _singular(word: str) -> str:
    if word == "people":
        return "person"
    # Endings go on both sides of a comparison, so "movie" meets "movies" and "city" "cities".
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word[: word.rindex("ie")] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "tuses")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us")) else word
