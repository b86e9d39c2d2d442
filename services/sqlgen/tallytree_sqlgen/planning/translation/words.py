"""The words of a request, and rules that rewrite short runs of them by kind."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

# A "term" is a noun that the catalog lacks, or that has not been looked for yet.
COLUMNS = ("amount", "attribute", "time", "term", "tally", "unknown")
NOUNS = ("table", *COLUMNS)
_GROUPS = {"noun": NOUNS, "column": COLUMNS, "end": ("stop", "comma")}
_counter = count()


@dataclass(frozen=True)
class Word:
    kind: str
    english: str = ""
    # As the user wrote it.
    said: str = ""
    # What the glossary offers for it, likeliest first.
    options: tuple[str, ...] = ()
    # Each kind that the grammar gives it, with its English.
    senses: tuple[tuple[str, str], ...] = ()
    # A filler stood before it, so it is in no compound with the word before.
    follows_gap: bool = False
    # It was matched by its sound or as a typo, which the reply has to say.
    is_guess: bool = False
    # A noun for which the catalog has neither a name nor a value.
    is_absent: bool = False

    def as_kind(self, kind: str) -> "Word":
        return replace(self, kind=kind)


Words = list[Word]
Pass = Callable[[Words], Words]


def english_of(*parts: str | Word | Iterable[Word]) -> str:
    texts = (
        part
        if isinstance(part, str)
        else part.english
        if isinstance(part, Word)
        else english_of(*part)
        for part in parts
    )
    return " ".join(filter(None, texts))


def phrase(kind: str, *parts: str | Word | Iterable[Word]) -> Words:
    """One word that stands for several, which later passes move as a whole."""
    return [Word(kind, english_of(*parts))]


def has(words: Iterable[Word], *kinds: str) -> bool:
    return any(word.kind in kinds for word in words)


def rule(pattern: str) -> Callable[[Callable[..., Words | None]], Pass]:
    """Makes a pass of a function that rewrites each run of words whose kinds fit `pattern`.

    The pattern is a regular expression over kinds. The function gets the words of each group, and
    may return None to leave the run alone.
    """
    compiled = re.compile(re.sub(r"[a-z_]+", lambda m: _class_of(m[0]), pattern), re.VERBOSE)

    def decorate(rewrite: Callable[..., Words | None]) -> Pass:
        def apply(words: Words) -> Words:
            result: Words = []
            done = 0
            for match in compiled.finditer("".join(_code(word.kind) for word in words)):
                groups = (words[slice(*match.span(n + 1))] for n in range(compiled.groups))
                if (rewritten := rewrite(*groups)) is not None:
                    result += words[done : match.start()] + rewritten
                    done = match.end()
            return result + words[done:]

        return apply

    return decorate


def run_passes(passes: Sequence[Pass], words: Words) -> Words:
    for one in passes:
        words = one(words)
    return words


def _class_of(name: str) -> str:
    return "[" + "".join(map(_code, _GROUPS.get(name, (name,)))) + "]"


@cache
def _code(kind: str) -> str:
    """A private character for each kind."""
    return chr(0xF0000 + next(_counter))
