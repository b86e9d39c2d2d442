"""The form in which texts and queries are compared.

It is worked out here and stored, because SQLite changes the case of ASCII letters only.
"""

import re
import unicodedata

from tallytree.errors import InvalidArgument

MAX_QUERY_CHARACTERS = 256

# A JSON escape can spell these, and a database can't keep them in text.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def fold(text: str) -> str:
    """Remove differences of case, width and composition."""
    plain = unicodedata.normalize("NFKC", _UNSTORABLE.sub(" ", text))
    folded = unicodedata.normalize("NFKC", plain.casefold())
    # Russian writes ё as е at will, and İ folds to an i with a second dot.
    return folded.replace("ё", "е").replace("i\u0307", "i")


def query_words(query: str) -> list[str]:
    words = fold(query).split() if len(query) <= MAX_QUERY_CHARACTERS else []
    if not words:
        raise InvalidArgument(
            "INVALID_QUERY",
            f"Give at least one word to search for, in up to {MAX_QUERY_CHARACTERS} characters.",
        )
    return list(dict.fromkeys(words))
