"""Says the name of a table, a column or a metric in the user's language."""

from functools import cache

from tallytree_sqlgen.catalog.naming import name_words, singular_words
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.translation.lexicon import LANGUAGES, concepts
from tallytree_sqlgen.planning.translation.spelling import is_native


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
    if "of" in name_words(name):
        parts.reverse()
    if language == "zh" or len(parts) < 2:
        return "".join(parts) or plain
    # A Russian compound needs the genitive, which the glossary does not hold.
    return f"{parts[-1]} ({', '.join(parts[:-1])})"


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
