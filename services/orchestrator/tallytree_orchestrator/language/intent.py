"""What a message is for, as far as that can be told without a model or a data source."""

import re
from collections.abc import Sequence
from itertools import dropwhile

import snowballstemmer

from tallytree_orchestrator.language.words import Words, has, without, words_of

_PUNCTUATION = " \t\r\n.,;:!。，；：！"
_COURTESIES = ("greetings", "thanks", "fillers")


def is_small_talk(text: str) -> bool:
    """A greeting, thanks, or a question about what the agent can do, and nothing else."""
    words = words_of(text)
    return (has(words, "greetings") or has(words, "thanks")) and not without(words, *_COURTESIES)


def is_thanks(text: str) -> bool:
    return is_small_talk(text) and not has(words_of(text), "greetings")


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？")) or has(words_of(text), "questions")


def asks_about_user(text: str) -> bool:
    return is_question(text) and has(words_of(text), "first_person")


def asks_for_all_facts(text: str) -> bool:
    """Such as "what do you know about me?", which names nothing to search for."""
    return asks_about_user(text) and not _subject(text) and not is_small_talk(text)


def is_answered_by(text: str, fact: str) -> bool:
    """The message is a question, and the fact has every word that it asks about."""
    subject = _stems(_subject(text))
    return is_question(text) and bool(subject) and subject <= _stems(words_of(fact))


def beyond_facts(text: str, facts: Sequence[str]) -> str:
    """The message without its statements of these facts. Empty if it asks for nothing else."""
    parts = [text]
    for fact in facts:
        statement = re.compile(r"\s+".join(map(re.escape, fact.split())), re.IGNORECASE)
        parts = [piece for part in parts for piece in statement.split(part)]
    if len(parts) == 1:
        return text
    asking = (part for part in parts if without(words_of(part), "remembering", *_COURTESIES))
    return " ".join(map(_without_joint, asking))


def _without_joint(clause: str) -> str:
    """A leading "and" joined the clause to a fact. Left in, it would read as a follow-up."""
    words = clause.strip(_PUNCTUATION).split()
    return " ".join(dropwhile(lambda word: not without(words_of(word), "joints"), words))


def _subject(text: str) -> Words:
    return without(words_of(text), "questions", "first_person", "grammar", "remembering", "fillers")


def _stems(words: Words) -> set[str]:
    english, russian = snowballstemmer.stemmer("english"), snowballstemmer.stemmer("russian")
    return set(russian.stemWords(english.stemWords(words)))
