"""Draws facts from a user's message, in the user's own words and with no model.

A wrong fact comes back in later answers, and a missed one can be said again after "remember that".
So whatever is in doubt is left out.
"""

import re
from collections.abc import Iterator

from tallytree_memory.language.languages import Patterns, languages, plain
from tallytree_memory.memories import fingerprint

# A longer sentence is kept only if the user asks for that.
_LONGEST_STATEMENT = 400
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_SENTENCE_END = re.compile(r"[。！？；\n]|[!?;] |(?:\b(?P<word>[^\W\d]{1,8}))?\. |\Z")
_BULLET = re.compile(r"^[-*•] ")
_QUESTION_END = re.compile(r"[?？][\W_]{0,8}$")
_EDGES = " .,;:!?…。，；：！？、"


def extract_facts(message: str) -> list[str]:
    facts: dict[str, str] = {}
    for sentence in sentences(message):
        for language in languages():
            if language.letters.search(sentence) and (
                found := list(_facts_in(sentence, language.patterns))
            ):
                for fact in found:
                    facts.setdefault(fingerprint(fact), fact)
                break
    return list(facts.values())


def sentences(message: str) -> Iterator[str]:
    prose = _CODE.sub("\n", message).replace("\0", " ")
    # What follows "remember:" may be on the next line.
    lines = "\n".join(filter(None, (" ".join(line.split()) for line in prose.splitlines())))
    text, start = re.sub(r"(?<=[:：])\n", " ", lines), 0
    for end in _SENTENCE_END.finditer(text):
        if not (end["word"] and _is_shortened(end["word"])):
            yield _BULLET.sub("", text[start : end.end()].strip())
            start = end.end()


def _is_shortened(word: str) -> bool:
    return len(word) == 1 or any(word.lower() in each.abbreviations for each in languages())


def _facts_in(sentence: str, patterns: Patterns) -> Iterator[str]:
    sentence = _without_lead_in(sentence, patterns)
    if request := patterns.remember.match(plain(sentence)):
        # "Could you remember that...?" asks for it, and "Remember our trip?" does not.
        if request["polite"] or not _QUESTION_END.search(sentence):
            fact = _before_asking(sentence[request.end() :], patterns).strip(_EDGES)
            if any(map(str.isalnum, fact)):
                yield fact
    elif len(sentence) <= _LONGEST_STATEMENT:
        opening = _statement(sentence, patterns, patterns.statement, patterns.definition)
        if stated := opening or _definition_after_request(sentence, patterns):
            yield stated


def _statement(text: str, patterns: Patterns, *shapes: re.Pattern[str]) -> str | None:
    """The start of `text`, up to any request, if it has one of these shapes."""
    clause = _before_asking(text, patterns)
    fact = clause.strip(_EDGES)
    words = plain(fact)
    if _QUESTION_END.search(clause) or patterns.asking.match(words):
        return None
    if any(shape.match(words) for shape in shapes) and not patterns.passing.search(words):
        return fact
    return None


def _definition_after_request(sentence: str, patterns: Patterns) -> str | None:
    """Any other statement inside a request is more likely one of its conditions than a fact."""
    for joint in patterns.joint.finditer(plain(sentence)):
        if patterns.asking.match(plain(sentence[: joint.start()])):
            rest = _without_lead_in(sentence[joint.end() :], patterns)
            if fact := _statement(rest, patterns, patterns.definition):
                return fact
    return None


def _before_asking(text: str, patterns: Patterns) -> str:
    words = plain(text)
    joints = list(patterns.joint.finditer(words))
    ends = [*(joint.start() for joint in joints[1:]), len(words)]
    for joint, end in zip(joints, ends, strict=False):
        if patterns.asking.match(_without_lead_in(words[joint.end() : end], patterns)):
            return text[: joint.start()]
    return text


def without_greeting(sentence: str) -> str:
    for language in languages():
        sentence = _without_lead_in(sentence, language.patterns)
    return sentence


def _without_lead_in(text: str, patterns: Patterns) -> str:
    words, start = plain(text), 0
    while lead_in := patterns.lead_in.match(words, start):
        start = lead_in.end()
    return text[start:]
