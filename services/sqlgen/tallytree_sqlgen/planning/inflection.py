"""The singular and plural of users' names, for showing. Only known nouns change.

Endings alone would make "messies" of "messy" and "Athen" of "Athens".
"""

import re
from functools import cache

from tallytree_sqlgen.catalog.naming import Words
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.translation.lexicon import concepts

# The glossary names no parts of speech, but its Russian shows them.
_RUSSIAN_ADJECTIVE = re.compile(r"\w{2,}(?:ый|[гкхжншщч]ий|[вдклнт]ой)")


def as_one(words: Words) -> Words:
    one = english().singular(words[-1]) if words else ""
    return (*words[:-1], one) if one in _countable_nouns() else words


def as_many(words: Words) -> Words | None:
    """None if the name is no plural, and is not known to have one."""
    language = english()
    if not words or language.singular(words[-1]) != words[-1]:
        return words
    if words[-1] in _countable_nouns():
        return (*words[:-1], language.plural(words[-1]))
    # "Sales 2026" is plural already, and other scripts are left as they are.
    is_plural = any(language.singular(word) != word for word in words)
    return words if is_plural or not words[-1].isascii() else None


def as_rows(words: Words) -> Words:
    """What the rows of a table of this name are called: "orders", or "weather records"."""
    return as_many(words) or (*words, "records")


@cache
def _countable_nouns() -> frozenset[str]:
    nouns: set[str] = set()
    others = set(english().uncountable)
    for concept in concepts("ru"):
        if concept.native and _RUSSIAN_ADJECTIVE.fullmatch(concept.native[0]):
            others.add(concept.english[0])
        else:
            nouns.update(name.split()[-1] for name in concept.english if name.islower())
    singulars = (noun for noun in nouns - others if english().singular(noun) == noun)
    return frozenset(noun for noun in singulars if not noun.endswith("ed")) | english().countable
