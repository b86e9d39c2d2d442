"""Says the name of a table, a column or a metric in the user's language."""

import re
from functools import cache

from tallytree_sqlgen.catalog.naming import name_words, singular_words
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.translation.lexicon import LANGUAGES, concepts
from tallytree_sqlgen.planning.translation.spelling import is_native

_ADJECTIVE = re.compile(r"\w{3,}(?:ый|[кншщ]ий|[внк]ой)")
_AGREEMENT = (("(?:мя|[ое])$", "ое"), ("(?:[ая]|сть|ыль|дель)$", "ая"), ("[ыи]$", "ые"), ("", ""))
_GENITIVES = (
    ("мя$", "мени"),
    ("^день$", "дня"),
    ("ень$", "ня"),
    ("(?<=[кгхжшчщ])а$|я$", "и"),
    ("а$", "ы"),
    ("(?:(?<=тел)|(?<=бил))ь$|[ей]$", "я"),
    ("ь$", "и"),
    ("о$", "а"),
    ("лец$", "льца"),
    ("(?<=[вз])ец$", "ца"),
    ("(?<=[нтсж])ок$", "ка"),
    ("(?<=[^аеиоуыэюя])$", "а"),
)


def local_name(name: str, language: str) -> str:
    """The name in that language if the glossary has all of it, or else in plain words."""
    plain = " ".join(name_words(name)) or name
    if language not in LANGUAGES or is_native(name):
        return plain
    known = _by_english(language)
    words = [word for word in english().words_of(name) if word != "of"]
    parts = []
    while words:
        spans = (" ".join(words[:end]) for end in range(len(words), 0, -1))
        span = next((span for span in spans if _key(span) in known), None)
        if span is None:
            return plain
        parts.append(known[_key(span)])
        words = words[len(span.split()) :]
    if not parts:
        return plain
    if "of" in name_words(name):
        parts.reverse()
    return "".join(parts) if language == "zh" else _russian_compound(parts)


def _russian_compound(parts: list[str]) -> str:
    """The last English word is the head: adjectives agree with it, and nouns follow it."""
    *modifiers, head = parts
    adjectives = [part for part in modifiers if _ADJECTIVE.fullmatch(part)]
    owners = [part for part in reversed(modifiers) if part not in adjectives]
    genitives = [_genitive(owner) for owner in owners]
    ending = next(end for pattern, end in _AGREEMENT if re.search(pattern, head.split()[0]))
    agreed = [_agreeing(adjective, ending) for adjective in adjectives]
    if not all(genitives) or (" " in head and modifiers):
        return f"{head} ({', '.join(modifiers)})"
    return " ".join([*agreed, head, *genitives])


def _genitive(noun: str) -> str:
    """Empty for a phrase or a plural, whose forms cannot be told from its spelling."""
    forms = (re.sub(old, new, noun) for old, new in _GENITIVES if re.search(old, noun))
    return next(forms, "") if noun.isalpha() else ""


def _agreeing(adjective: str, ending: str) -> str:
    if not ending:
        return adjective
    stem = adjective[:-2]
    if adjective.endswith("ний"):
        return stem + {"ая": "яя", "ое": "ее", "ые": "ие"}[ending]
    if adjective.endswith("ий"):
        ending = {"ое": "ее" if stem[-1] in "шщ" else "ое", "ые": "ие"}.get(ending, ending)
    return stem + ending


def _key(phrase: str) -> str:
    return "".join(singular_words(phrase))


@cache
def _by_english(language: str) -> dict[str, str]:
    """A word's own line comes before one where it is only a further candidate."""
    ranked = [
        (rank, _key(option), concept.native[0])
        for concept in concepts(language)
        for rank, option in enumerate(concept.english)
        if concept.native
    ]
    names: dict[str, str] = {}
    for _, key, native in sorted(ranked, key=lambda entry: entry[0]):
        names.setdefault(key, native)
    return names
