"""Mends a word that is a slip of a finger away from a known one."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.vocabulary import Vocabulary

_LONG = 8


def mend(key: str, vocabulary: Vocabulary, language: Language) -> str | None:
    """The one known word that is meant. A word that the language knows is never a typo."""
    is_known = language.singular(key) in language.glossary_words
    if len(key) < 3 or not key.isalpha() or is_known or language.stem(key) in language.narrowing:
        return None
    # People rarely miss the first letter, and Gambia is not Zambia.
    own = [word for word in vocabulary.words if word[0] == key[0]]
    own += map(language.plural, own[:])
    common = [w for w in (*language.grammar_words, *language.glossary_words) if w[0] == key[0]]
    verbs = [verb.removesuffix("e") + "ed" for verb in language.verbs if verb[0] == key[0]]
    for known in (own, common + verbs):
        close = process.extract(key, known, scorer=OSA.distance, score_cutoff=2, limit=20)
        near = [(d, w) for w, d, _ in close if _is_slip(key, w, d, vocabulary)]
        best = {word for distance, word in near if distance == near[0][0]}
        if len(set(map(language.singular, best))) == 1:
            return min(best, key=lambda word: (word.endswith("s") != key.endswith("s"), word))
    return None


def _is_slip(key: str, word: str, distance: float, vocabulary: Vocabulary) -> bool:
    if distance == 2:
        # Austria is not Australia, and currency is not currently.
        is_name = word not in vocabulary.values.words and vocabulary.names.has_word(word)
        return len(key) >= _LONG and is_name and key[-1] == word[-1]
    # Short words are too like each other, unless letters were only swapped or doubled.
    return min(len(key), len(word)) >= 5 or (set(key) == set(word) and len(word) > 2)
