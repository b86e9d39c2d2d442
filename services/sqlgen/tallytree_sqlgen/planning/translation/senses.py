"""Decides, by its neighbours, which of its kinds a word such as 最近 or "последний" has."""

from collections.abc import Callable
from dataclasses import replace

from tallytree_sqlgen.planning.translation.catalog_names import CatalogNames
from tallytree_sqlgen.planning.translation.words import Word, Words, has

_COUNTERS = ("number", "scale", "each", "which", "how_many", "ordinal", "relative", "pointer")


def _precedes_unit(_before: Words, after: Words) -> bool:
    passed = ("number", "measure", "and", "relative", "of")
    return has([word for word in after if word.kind not in passed][:1], "unit")


def _names_a_chart(before: Words, _after: Words) -> bool:
    counted = [word for word in before[-3:] if word.kind not in ("number", "measure")]
    return has(counted[-1:], "ordinal", "superlative") and has(before, "edit", "object_marker")


# Kinds that a word has only in the right place, where they win over its others.
_PLACED: dict[str, Callable[[Words, Words], bool]] = {
    "relative": _precedes_unit,
    "measure": lambda before, _: has(before[-1:], *_COUNTERS, "bound"),
    "than": lambda before, after: has(before[-2:], "comparison") or has(after, "comparative"),
    "money": lambda before, _: has(before[-1:], "number", "scale"),
    "letters": lambda before, after: has(before[-1:] + after[:1], "value", "foreign"),
    "within": lambda before, _: has(before[-1:], "unit", "date"),
    "ago": lambda before, after: has(before[-1:], "unit") and not has(after[:1], "number"),
    "later_bound": lambda before, after: (
        has(before[-1:], "unit", "date", "month", "number") and not has(after[:1], "number")
    ),
    "top": lambda _, after: has(after[:1], "number", "dash"),
    "degree": lambda before, _: has(before[-1:], "most", "from", "to"),
    "against": lambda before, after: (
        has(after[:2], "unit", "date")
        and (has(before[-1:], "unit", "date") or not has(after, "comparative"))
    ),
    "exactly": lambda _, after: has([w for w in after if w.kind != "has"][:1], "number"),
    "graph": _names_a_chart,
}


def settle_senses(words: Words, names: CatalogNames) -> Words:
    settled: Words = []
    for position, word in enumerate(words):
        if word.senses:
            after = words[position + 1 : position + 12]
            word = _settled(word, settled, after)
            if word.kind == "filler" and _is_named(word, settled, after, names):
                word = replace(word, kind="term", english=word.options[0])
        settled.append(word)
    return [word.as_kind("filler") if word.kind == "pointer" else word for word in settled]


def _settled(word: Word, before: Words, after: Words) -> Word:
    senses = [s for s in word.senses if s[0] in _PLACED and _PLACED[s[0]](before, after)]
    senses += [sense for sense in word.senses if sense[0] not in _PLACED]
    senses += [("term", option) for option in word.options[:1]]
    # Out of its place, a word that English has nothing for must not vanish.
    senses += [sense for sense in word.senses if sense[1]] + [("unknown", word.said)]
    return replace(word, kind=senses[0][0], english=senses[0][1])


def _is_named(word: Word, before: Words, after: Words, names: CatalogNames) -> bool:
    """Whether "result" or "page" is a name in the data, alone or with the noun beside it."""
    is_opening = all(w.kind in ("filler", "number", "measure") for w in before)
    beside = [option for w in before[-1:] + after[:1] if w.kind == "term" for option in w.options]
    readings = [(option, other) for option in word.options for other in beside if other != option]
    if not is_opening or has(after[:1], "count", "of"):
        readings += [(option, option) for option in word.options[:1]]
    return any(name.cost == 0 for reading in readings for name in names.find(*reading))
