"""Asks the English planner about nouns that the catalog has no name for.

Its thesaurus may link them. If not, it could take "store" for a verb that may be passed over, or
"shape" for a slip for "share", where we know that the user wrote just that noun.
"""

from dataclasses import replace

from rapidfuzz.distance import OSA

from tallytree_sqlgen.catalog.naming import word_set
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.builtin.links.linking import link
from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.planning.builtin.vocabulary import vocabulary_of
from tallytree_sqlgen.planning.outcomes import Request
from tallytree_sqlgen.planning.translation.words import Words

# The kinds of English word that mean something with no name behind them.
_MEANINGFUL = frozenset(("aggregate", "grain", "share", "growth", "spread", "details", "member"))
# Nouns that only lean on the word beside them, or that name a kind of page.
_LEANING = word_set("type category class name id code value amount level status method ranking")
_MAX_WORDS = 8


def settle_absent(words: Words, request: Request) -> Words:
    """Leaves `is_absent` set only on the nouns that the planner cannot read either."""
    settled = []
    for word in words:
        if word.is_absent:
            word = replace(word, is_absent=not _is_read(word.english, request))
        settled.append(word)
    return settled


def _is_read(option: str, request: Request) -> bool:
    if option in _LEANING:
        return True
    language = english()
    keys = tuple(language.words_of(option))
    units = (keys, (*keys[:-1], language.plural(keys[-1])))
    if option in language.durations or any(unit in language.own_units.meanings for unit in units):
        return True
    vocabulary = vocabulary_of(request.catalog, language)
    links = link(option, vocabulary, language, request.now.date(), _MAX_WORDS)
    read = {n for m in links.mentions if _is_firm(m) for n in range(m.start, m.end)}
    return len(read) == len(links.tokens)


def _is_firm(mention: Mention) -> bool:
    is_mended = OSA.distance(mention.text, mention.taken_for) == 1
    return not is_mended and (bool(mention.table) or mention.kind in _MEANINGFUL)
