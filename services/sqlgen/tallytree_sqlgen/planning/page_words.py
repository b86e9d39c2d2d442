"""Patterns over the words of page_words.yaml."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from tallytree_sqlgen.planning.builtin.tokens import QUOTED


@cache
def _words() -> dict[str, Any]:
    text = (files(__package__) / "page_words.yaml").read_text(encoding="utf-8")
    return dict(yaml.safe_load(text))


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for these whole phrases, the longest first."""
    ordered = sorted((phrase.strip() for phrase in phrases), key=len, reverse=True)
    return rf"(?:(?<![\w'])(?:{'|'.join(map(re.escape, ordered))})(?![\w']))"


@cache
def pattern(template: str) -> re.Pattern[str]:
    """A regular expression in which <name> stands for any phrase of that list."""

    def phrases(name: re.Match[str]) -> str:
        entry = _words()[name[1]]
        lists = entry.values() if isinstance(entry, dict) else entry
        return any_of((entry if isinstance(entry, str) else ",".join(lists)).split(","))

    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", phrases, template), re.IGNORECASE)


def chart_named(word: str) -> str | None:
    charts: dict[str, str] = _words()["charts"]
    return next((name for name, listed in charts.items() if _is_in(word, listed)), None)


def position_named(word: str) -> int | None:
    """From zero. The last is -1."""
    if _is_in(word, _words()["last"]):
        return -1
    if word.isascii() and word.isdigit() and 0 < len(word) < 4 and int(word):
        return int(word) - 1
    return next((n for n, listed in enumerate(_words()["ordinals"]) if _is_in(word, listed)), None)


def essence(text: str) -> str:
    """A request without the words that lead in to it and out of it."""
    text = " ".join(text.split()).strip(" .!?,;:")
    text = pattern(r"^(?:(?:<lead_in>|no,)[ ,:]*)*").sub("", text)
    while closing := pattern(r"[ ,]<courtesy>$").search(text):
        text = text[: closing.start()].rstrip(" ,")
    return text


def outside_quotes(expression: re.Pattern[str], text: str) -> list[re.Match[str]]:
    quoted = [match.span() for match in QUOTED.finditer(text)]
    matches = expression.finditer(text)
    return [found for found in matches if not any(a <= found.start() < b for a, b in quoted)]


def _is_in(word: str, listed: str) -> bool:
    return word.lower() in map(str.strip, listed.split(","))
