"""Tells whether one fact repeats or corrects another, from their words.

Likeness of meaning cannot: "I like coffee" and "I don't like coffee" embed almost alike. Where the
words leave any doubt, both facts are kept.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from tallytree_memory.language.languages import any_of, plain
from tallytree_memory.language.terms import stems_of
from tallytree_memory.memories import fingerprint

_LONGEST_CLAIM = 400
_EDGES = " .,;:!…。，；：！、"
_COPULAS = ("is", "是", "")


@dataclass(frozen=True)
class Claim:
    # Equal for two facts that might be about the same thing.
    topic: str
    subject: str = ""
    verb: str = ""
    value: str = ""
    negated: bool = False
    says_changed: bool = False
    # The subject has one value at a time, as a birthday has.
    is_single: bool = False

    def repeats(self, old: "Claim") -> bool:
        return self._agrees_in_value(old) and self.negated == old.negated

    def corrects(self, old: "Claim") -> bool:
        if self._agrees_in_value(old):
            return self.negated != old.negated
        if self.topic != old.topic or self.negated or old.negated:
            return False  # Not living in Paris does not end living in Oslo.
        if self.is_single and old.is_single:
            has_numbers = {any(map(str.isdigit, claim.value)) for claim in (self, old)}
            return self.says_changed or len(has_numbers) == 1 or self.verb not in _COPULAS
        if _rules().patterns["several"].search(self.subject) and not self.says_changed:
            return False
        frames = {_rules().patterns["quantity"].sub("#", c.value.casefold()) for c in (self, old)}
        are_names = self.value.istitle() and old.value.istitle() and self.subject.casefold() != "i"
        return len(frames) == 1 or are_names

    def _agrees_in_value(self, old: "Claim") -> bool:
        return self.topic == old.topic and fingerprint(self.value) == fingerprint(old.value)


def claim_of(fact: str) -> Claim:
    if len(fact) > _LONGEST_CLAIM:
        return Claim(fingerprint(fact))
    rules = _rules()
    text, negated, says_changed = _bare(fact)
    for kind in ("single", "open"):
        for shape in rules.shapes[kind]:
            if found := shape.fullmatch(text):
                subject, verb = found["subject"].strip(), _verb(found)
                topic = sha256(" ".join([*stems_of(subject), "|", verb]).encode()).hexdigest()
                value, is_single = found["value"], kind == "single"
                return Claim(topic, subject, verb, value, negated, says_changed, is_single)
    return Claim(fingerprint(text), negated=negated, says_changed=says_changed)


def is_elliptic(sentence: str) -> bool:
    return _ellipsis(sentence) is not None


def complete(sentence: str, earlier: list[str], just_said: str | None) -> str | None:
    """ "It starts in July now", with the subject of the newest earlier fact that has that verb.

    "It is …" could be about anything, so it takes only the subject of what was `just_said`.
    """
    found = _ellipsis(sentence)
    if found is None:
        return None
    verb = _verb(found)
    for fact in filter(None, [just_said]) if verb in _COPULAS else earlier:
        claim = claim_of(fact)
        if claim.verb == verb and claim.subject:
            if not found["subject"]:
                return claim.subject + sentence
            pronoun = rf"(?<![a-zа-я]){re.escape(found['subject'])}(?![a-zа-я])"
            text = re.sub(r"(?i)\bit's\b", lambda word: f"{word[0][:2]} is", plain(sentence))
            return re.sub(pronoun, claim.subject.replace("\\", ""), text, count=1)
    return None


def _ellipsis(sentence: str) -> re.Match[str] | None:
    text, _, says_changed = _bare(sentence[: _LONGEST_CLAIM + 1])
    if not says_changed or len(sentence) > _LONGEST_CLAIM or text.startswith("我"):
        return None
    return next(
        filter(None, (shape.fullmatch(text) for shape in _rules().shapes["elliptic"])), None
    )


def _bare(fact: str) -> tuple[str, bool, bool]:
    """The fact without negation and idle words, whether it was negated, and marked as a change."""
    rules, text = _rules(), plain(fact).strip(_EDGES)
    for short, full in rules.contractions:
        text = short.sub(full, text)
    text, changes = rules.patterns["change"].subn("", text)
    text, negations = rules.patterns["negation"].subn("", text)
    text = rules.patterns["idle"].sub(
        lambda word: word[0] if word[0] == "A" and word.start() else "", text
    )
    return " ".join(text.split()).strip(_EDGES), negations > 0, changes > 0


def _verb(found: re.Match[str]) -> str:
    verb = (found["verb"] or "").casefold()
    verb = verb if verb == "is" or " " in verb else verb.removesuffix("s")
    return _rules().same_verb.get(verb, verb)


class _Rules:
    def __init__(self, data: dict[str, Any]) -> None:
        def compiled(*choices: str) -> re.Pattern[str]:
            return re.compile(any_of(list(choices), data["lists"]), re.IGNORECASE)

        # Shapes name their groups alike, so each is compiled apart.
        self.shapes = {
            kind: list(map(compiled, data["patterns"].pop(kind)))
            for kind in ("single", "open", "elliptic")
        }
        self.patterns = {name: compiled(*choices) for name, choices in data["patterns"].items()}
        self.contractions = [
            (compiled(short), full) for short, full in data["contractions"].items()
        ]
        self.same_verb: dict[str, str] = data["same_verb"]


@cache
def _rules() -> _Rules:
    return _Rules(
        tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))
    )
