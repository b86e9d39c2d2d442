"""Decides, by its neighbours, which of its kinds a word such as 最近 or "последний" has."""

from collections.abc import Callable
from dataclasses import replace

from tallytree_sqlgen.planning.translation.words import Words, has

_COUNTERS = ("number", "scale", "each", "which", "how_many", "ordinal", "relative")


def _precedes_unit(_before: Words, after: Words) -> bool:
    return has([w for w in after[:4] if w.kind not in ("number", "measure")][:1], "unit")


# Kinds that a word has only in the right place, where they win over its others.
_PLACED: dict[str, Callable[[Words, Words], bool]] = {
    "relative": _precedes_unit,
    "measure": lambda before, _: has(before[-1:], *_COUNTERS),
    "within": lambda before, _: has(before[-1:], "unit", "date"),
    "ago": lambda before, after: has(before[-1:], "unit") and not has(after[:1], "number"),
    "later_bound": lambda before, after: (
        has(before[-1:], "unit", "date", "month", "number") and not has(after[:1], "number")
    ),
    "top": lambda _, after: has(after[:1], "number", "dash"),
}


def settle_senses(words: Words) -> Words:
    settled: Words = []
    for position, word in enumerate(words):
        after = words[position + 1 : position + 5]
        placed = [s for s in word.senses if s[0] in _PLACED and _PLACED[s[0]](settled, after)]
        free = [sense for sense in word.senses if sense[0] not in _PLACED]
        if word.senses:
            fallback = ("term", word.options[0]) if word.options else word.senses[0]
            kind, english = next(iter(placed + free), fallback)
            word = replace(word, kind=kind, english=english)
        settled.append(word)
    return settled
