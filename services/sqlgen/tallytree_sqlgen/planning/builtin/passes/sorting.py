"""Finds how a result is sorted."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Sorting

_KEYS = (*NOUNS, "axis", "grain", "aggregate", "rows")
_LEADS = ("group:by", "preposition", "sort", "direction")
_BREAKS = ("stop", "comma", "and")


def take_sorting(phrase: Phrase) -> None:
    words, directions = list(phrase.each("sort")), list(phrase.each("direction"))
    if not words and not directions:
        return
    ways = {direction.meaning for direction in directions}
    if {"high", "low"} <= ways:
        raise Misfit("I can sort in one direction at a time.")
    keys = _keys(phrase, words, directions)
    # "From oldest to youngest" brings its own key.
    keys = keys or [
        replace(d, kind="amount", meaning=None) for d in directions[:1] if d.target.column
    ]
    is_plain = any(w.end - w.start > 1 or w.text.lower().startswith("sort") for w in words)
    if not directions and not is_plain and not (keys and keys[0] and keys[0].kind == "axis"):
        raise Misfit(word=words[0])
    for word in (*words, *directions):
        phrase.take(word, phrase.before(word, "preposition:from", "preposition:plain", "group:by"))
    descending = bool(ways & {"high", "last"}) if ways else None
    by_label = bool(ways & {"first", "last"})
    phrase.query.sortings = [Sorting(key, descending, by_label) for key in keys or [None]]


def _keys(phrase: Phrase, words: list[Mention], directions: list[Mention]) -> list[Mention | None]:
    """What follows "sorted by" or "in descending order of", or else stands in the same clause."""
    # In "sort the names in descending order of age" the key is the age.
    bare = [
        w
        for w in words
        if w.end - w.start == 1 and not phrase.after(w, "group:by", "direction", "preposition")
    ]
    for word in (*(w for w in words if w not in bare), *directions, *bare):
        key = phrase.after(word, *_KEYS, past=_LEADS)
        if key is None:
            continue
        if (
            word.kind == "direction"
            and key.is_noun
            and word.end == key.start
            and phrase.later(key, *NOUNS)
            and not phrase.earlier(word, *NOUNS)
        ):
            return []  # "An alphabetical list of…".
        phrase.take(*(m for m in phrase.between(word, key) if m.kind in ("group", "preposition")))
        by = phrase.after(key, "group:by", past=("table", "preposition:of") if word in bare else ())
        if by and not word.text.lower().endswith("by") and (other := phrase.after(by, *_KEYS)):
            # "Sort the cities by revenue" asks for both; "sort their names by revenue" does not.
            phrase.query.cues.add("by")
            phrase.take(by, other if phrase.between(key, by) else None)
            return [other]
        keys = [key]
        joint = phrase.after(key, "and")
        if joint and (second := phrase.after(joint, *COLUMNS)) and not phrase.later(second, *NOUNS):
            keys.append(second)
        if word in bare and key.is_noun and not phrase.earlier(word, *NOUNS):
            return [None] if key.kind == "table" else [key]  # "Sort the names of…" asks for them.
        if any(m not in keys for m in phrase.each(*NOUNS)) or phrase.has_page or not key.is_noun:
            phrase.take(*keys)
        return [*keys]
    for direction in directions:
        key = phrase.before(direction, *_KEYS, past=("preposition", "sort"))
        opening = key and phrase.before(key, *_BREAKS, past=("group:by", "preposition"))
        if key and (key.kind == "axis" or (opening and _is_afterthought(phrase, opening, key))):
            phrase.take(key, phrase.before(key, "group:by"))
            return [key]
        if key and key.target.column:
            return [key]
    return []


def _is_afterthought(phrase: Phrase, opening: Mention, key: Mention) -> bool:
    """In ", by total descending" the total is only a key, and is not shown."""
    earlier = phrase.earlier(opening, *NOUNS, "rows", "aggregate")
    is_apart = opening.kind != "and" or bool(phrase.before(opening, "comma"))
    return bool(earlier) and (is_apart or not key.is_noun or any(m.same_as(key) for m in earlier))


def take_axes(phrase: Phrase) -> None:
    for word in phrase.each("axis"):
        if word.text.lower() in ("bar", "bars"):
            phrase.query.chart = phrase.query.chart or "bar"
        phrase.query.cues |= {"chart", "axis"}
        phrase.take(word, phrase.after(word, "comparison:="))
