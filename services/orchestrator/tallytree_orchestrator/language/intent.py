"""What a message is for, as far as that can be told without a model or a data source."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

import snowballstemmer

from tallytree_orchestrator.language.words import Words, has, without, words_of

_PUNCTUATION = " \t\r\n.,;:!。，；：！"
_COURTESIES = ("greetings", "thanks", "fillers")
_LONGEST_OPENING = 12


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


def asks_to_remember(text: str) -> bool:
    """Such as "please remember that …", but not "do you remember …?" or "remember when …?"."""
    words = words_of(text)
    opening = (words[:end] for end in range(1, min(len(words), _LONGEST_OPENING)))
    for said in opening:
        if has(said, "keeping"):
            is_bare = not without(said, "keeping", "remembering", *_COURTESIES)
            rest = without(words, "remembering", *_COURTESIES)
            return is_bare and not has(rest[:1], "questions")
    return False


def is_meant_to_last(text: str) -> bool:
    """Such as "only online orders from now on"."""
    return has(words_of(text), "lasting")


def sounds_like_filter(fact: str) -> bool:
    """Such as "revenue excludes refunds"."""
    return has(words_of(fact), "restricting")


def tells_about_user(text: str) -> bool:
    """A statement such as "I work in finance", which memory might have kept."""
    words = without(words_of(text), *_COURTESIES)
    return not is_question(text) and has(words[:1], "first_person")


def asks_for_all_facts(text: str) -> bool:
    """Such as "what do you know about me?", which names nothing to search for."""
    return asks_about_user(text) and not _subject(text) and not is_small_talk(text)


def is_answered_by(text: str, fact: str) -> bool:
    """The message is a question, and the fact has every word that it asks about."""
    subject = _stems(_subject(text))
    return is_question(text) and bool(subject) and subject <= _stems(words_of(fact))


def asks_what_was_said(text: str) -> bool:
    """By someone else: "what did I say?" asks for facts."""
    words = words_of(text)
    return is_question(text) and has(words, "speaking") and not has(words, "own_speaking")


def asks_for_quotation(text: str, speakers: Sequence[str]) -> bool:
    """Surer than that: "what is the suggested price?" may well be about the data."""
    names_speaker = topic_of(text) & topic_of(" ".join(speakers))
    is_sure = names_speaker or asks_about_meeting(text) or has(words_of(text), "anyone")
    return asks_what_was_said(text) and bool(is_sure)


def asks_about_meeting(text: str) -> bool:
    return is_question(text) and has(words_of(text), "meetings")


def subject_of_talk(text: str) -> set[str]:
    """What a question about a meeting asks about."""
    return topic_of(" ".join(without(words_of(text), "speaking", "meetings")))


def topic_of(text: str) -> set[str]:
    """The stems of the words that say what a text is about."""
    return _stems(without(_subject(text), "minor"))


def names_fact(text: str, fact: str) -> bool:
    """The fact has every one of these words, and is not their opposite."""
    said, held = words_of(text), words_of(fact)
    topic = _stems(_subject(text))
    is_opposite = has(said, "first_person") and has(said, "negations") != has(held, "negations")
    return bool(topic) and topic <= _stems(held) and not is_opposite


def means_everything(text: str) -> bool:
    return has(words_of(text), "everything") and not without(_subject(text), "everything")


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
    return set(map(_stem, words))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    english, russian = snowballstemmer.stemmer("english"), snowballstemmer.stemmer("russian")
    return str(russian.stemWord(english.stemWord(word)))
