"""Puts what the user said a term means in place of that term: "big orders", "my region"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import snowballstemmer

from tallytree_sqlgen.planning.outcomes import Fact
from tallytree_sqlgen.planning.remembered.words import Words, languages, plain

_LONGEST_FACT = 300
_HAN = re.compile("[\u3400-\u9fff]")
_QUOTES = "\"'“”«»"


@dataclass(frozen=True)
class Definition:
    fact: Fact
    term: re.Pattern[str]
    # Ways to say it without the term, likeliest first. {noun} stands for the term's last word.
    wordings: tuple[str, ...]

    def rewordings(self, text: str) -> Iterator[str]:
        for wording in self.wordings:
            yield self.term.sub(lambda found: wording.replace("{noun}", found["noun"]), text)  # noqa: B023


def definition_in(fact: Fact) -> Definition | None:
    text = plain(fact.text)
    for words in languages().values() if len(text) <= _LONGEST_FACT else ():
        for shape in words.definitions:
            found = re.fullmatch(shape, text, re.IGNORECASE)
            if found and (term := found["term"].strip(_QUOTES + " ")):
                return Definition(fact, _any_form_of(term), _wordings(found, term, words))
    return None


def _wordings(found: re.Match[str], term: str, words: Words) -> tuple[str, ...]:
    said = found.groupdict()
    if value := said.get("value"):
        return tuple(shape.replace("{value}", value) for shape in words.valued)
    meaning = said.get("meaning") or said["condition"]
    conditioned = tuple(shape.replace("{condition}", meaning) for shape in words.conditioned)
    if "condition" in said:
        return conditioned
    noun = _any_form_of(term[-2:] if _HAN.match(term[-1]) else term.split()[-1])
    # "By big orders I mean a total over 10" leaves out that they are still orders.
    is_whole = noun.search(meaning) or not (" " in term or _HAN.match(term))
    return (meaning,) if is_whole else (*conditioned, meaning)


def _any_form_of(term: str) -> re.Pattern[str]:
    if _HAN.match(term[-1]):
        return re.compile(f"{re.escape(term[:-2])}(?P<noun>{re.escape(term[-2:])})")
    *first, last = map(_inflected, term.split())
    return re.compile(
        rf"(?<!\w){''.join(w + ' ' for w in first)}(?P<noun>{last})(?!\w)", re.IGNORECASE
    )


def _inflected(word: str) -> str:
    if word.isascii():
        stem = re.sub(r"(?<=\w\w)(?:ies|y|s)$", "", word)
        return (
            re.escape(word)
            if stem == word and len(word) < 3
            else rf"{re.escape(stem)}(?:s|es|y|ies)?"
        )
    return re.escape(str(snowballstemmer.stemmer("russian").stemWord(word.lower()))) + "[а-я]{0,3}"
