"""Renders a request as plain English, and keeps account of every word in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tallytree_sqlgen.planning.outcomes import Request
from tallytree_sqlgen.planning.translation import chinese, phrases, russian
from tallytree_sqlgen.planning.translation.absent import settle_absent
from tallytree_sqlgen.planning.translation.catalog_names import bag_of
from tallytree_sqlgen.planning.translation.chinese.people import count_people
from tallytree_sqlgen.planning.translation.lexicon import lexicon_of
from tallytree_sqlgen.planning.translation.nouns import choose_nouns
from tallytree_sqlgen.planning.translation.numerals import count_lone_scales, join_numbers
from tallytree_sqlgen.planning.translation.periods import PERIOD_PASSES, pin_years
from tallytree_sqlgen.planning.translation.segmenting import Segmenter, holdings_of
from tallytree_sqlgen.planning.translation.senses import settle_senses
from tallytree_sqlgen.planning.translation.spelling import CYRILLIC, HAN, is_native, normalise
from tallytree_sqlgen.planning.translation.words import (
    NOUNS,
    Word,
    Words,
    english_of,
    has,
    run_passes,
)

_MAX_LENGTH = 600
_NUMBER_PASSES = (join_numbers, count_lone_scales, phrases.percent_first, phrases.number_with_sign)
_ORDER_PASSES = {"zh": chinese.PASSES, "ru": russian.PASSES}
_ENGLISH_GRAMMAR = re.compile(
    r"\b(?:the|of|in|for|by|from|with|to|is|are|and|or|not|only|per|how|what|which|show|list"
    r"|total|average|named|called|except|without|where)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Translation:
    text: str
    language: str
    # The user's words that nothing explains. They stay in the text as they were written.
    unknown: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # English words of the text, each with the user's words that it renders.
    sources: tuple[tuple[str, str], ...] = ()

    def own_words(self, phrases: Iterable[str]) -> tuple[str, ...]:
        """The user's words for phrases of the text, so that a decline can name those."""
        own: list[str] = []
        for text in phrases:
            bag = bag_of(text)
            whole = [said for english, said in self.sources if frozenset() < bag_of(english) <= bag]
            own += whole or [s for english, s in self.sources if bag_of(english) & bag] or [text]
        return tuple(dict.fromkeys(own))


def translate(request: Request) -> Translation:
    if not is_native(request.text):
        return Translation(request.text, "en")
    text = normalise(request.text)
    language = "zh" if 3 * len(HAN.findall(text)) > len(CYRILLIC.findall(text)) else "ru"
    lexicon, holdings = lexicon_of(language), holdings_of(request.catalog)
    words = Segmenter(text[:_MAX_LENGTH], lexicon, holdings).words()
    if _is_english(words):
        return Translation(request.text, "en")
    if rest := text[_MAX_LENGTH:].strip():
        return Translation(text, language, (rest[:60],))

    words = settle_senses(words, holdings.names)
    words = run_passes((*_NUMBER_PASSES, *PERIOD_PASSES[language], phrases.drop_fillers), words)
    words = phrases.spell_ordinal(pin_years(words, request.now.year))
    words = choose_nouns(words, holdings, head_is_last=language == "zh")
    words = count_people(words, holdings.names) if language == "zh" else words
    words = settle_absent(words, request)
    ordered = run_passes((*_ORDER_PASSES[language], *phrases.CLOSING_PASSES), words)
    unknown = (_whole(w.said, text) for w in words + ordered if w.kind == "unknown" and w.said)
    rendered = _punctuated(ordered)
    lost = (word.said for word in words if _is_lost(word, rendered))
    # An edit may name parts of the page, and a pass may have used a noun up.
    absent = [w.said for w in words if w.is_absent and bag_of(w.english) <= bag_of(rendered)]
    absent = [] if request.previous and has(words[:1], "edit") else absent
    guesses = (word for word in words if word.is_guess)
    return Translation(
        rendered,
        language,
        tuple(dict.fromkeys([*unknown, *absent, *lost])),
        tuple(lexicon.took.format(said=word.said, taken=word.english) for word in guesses),
        tuple((word.english, word.said) for word in words if word.english and word.said),
    )


def _whole(said: str, text: str) -> str:
    """With the number that it is written together with, as in "90-й" and "第90"."""
    part = re.escape(said)
    found = re.search(rf"[0-9]+-?{part}(?![а-яё])|(?<![а-яё]){part}-?[0-9]+", text)
    return found[0] if found else said


def _is_lost(word: Word, text: str) -> bool:
    """A last check on the passes: none of them may drop a value or a number."""
    is_exact = word.kind == "value" or (word.kind == "number" and word.said != "一")
    return is_exact and word.english.lower() not in text.lower()


def _punctuated(words: Words) -> str:
    text = ""
    for word in words:
        if word.english in (",", "."):
            text = text.rstrip(",") + word.english * (text[-1:] not in ".")
        else:
            text = english_of(text, word)
    return text.rstrip(",.")


def _is_english(words: Words) -> bool:
    """Whether Chinese or Russian appears only in the names and values of an English sentence."""
    native = [word for word in words if is_native(word.said)]
    foreign = " ".join(word.said for word in words if word.kind != "value" and word not in native)
    if not re.search("[A-Za-z]{2}", foreign):
        return False
    grammar = sum(word.kind not in (*NOUNS, "value") for word in native)
    if english := len(_ENGLISH_GRAMMAR.findall(foreign)):
        return english >= grammar
    return all(word.said.strip('"“”«»') == word.english.strip('"') for word in native)
