"""A catalog's values, found as written, inflected, translated or by their sound."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from anyascii import anyascii
from rapidfuzz import fuzz

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.translation.lexicon import Lexicon, lexicon_of
from tallytree_sqlgen.planning.translation.spelling import (
    CYRILLIC,
    HAN,
    Phrases,
    fold,
    normalise,
    noun_stems,
)

_MAX_LENGTH = 60
_MIN_LIKENESS = 66
# Columns in which "CA" may be Canada. In any other it is as likely California.
_CODED = re.compile("countr|nation|citizen|lang|locale|currenc|iso|day|国|语|币|стран|язык|валют")
# Letters that Russian and English spellings of one name disagree on.
_SOUNDS = (
    ("dzh|zh|j|g(?=[eiy])", "g"),
    ("ph", "f"),
    ("x", "ks"),
    ("t?ch|sh", "S"),
    ("c(?=[eiy])|ts|z", "s"),
    ("kh", "h"),
    ("[cq]", "k"),
    ("[aeiouywvh ]", ""),
    (r"(.)\1+", r"\1"),
)


class CatalogValues:
    def __init__(self, catalog: Catalog) -> None:
        self._written: dict[str, str] = {}
        self._codes: dict[str, str] = {}
        # Chinese and Russian values, by the English that the glossary gives for them.
        self._meant: dict[str, str] = {}
        self.inflected: Phrases[str] = Phrases()
        for table in catalog.tables:
            for column in table.columns:
                is_coded = bool(_CODED.search(column.name.lower()))
                for value in column.values if column.role != "time" else ():
                    if is_coded:
                        self._codes[f"={fold(value)}"] = value
                    self._add(value, column.role == "category")

    def written(self, text: str) -> str | None:
        return self._written.get(fold(text))

    def translated(self, options: Iterable[str]) -> str | None:
        """The value that holds one of these English names. A code is given as "=CA"."""
        for key in map(fold, options):
            for held in (self._written, self._meant, self._codes):
                if found := held.get(key) or held.get(f"{key}s"):
                    return found
        return None

    def in_pinyin(self, text: str, lexicon: Lexicon) -> str | None:
        for characters, reading in lexicon.readings.items():
            text = text.replace(characters, reading)
        return self._by_letters.get(_letters(text))

    def sounding_like(self, text: str) -> str | None:
        """The one value that a Russian spelling of a foreign name stands for."""
        *leading, last = fold(text).split()
        likeness: dict[str, float] = {}
        for stem in noun_stems(last):
            letters = _letters("".join([*leading, stem]))
            for value in self._by_sound.get(_sound(letters), ()):
                ratio = fuzz.ratio(_plainly(letters), _plainly(_letters(value)))
                likeness[value] = max(ratio, likeness.get(value, 0))
        best = max(likeness.values(), default=0)
        leaders = [value for value, ratio in likeness.items() if ratio == best]
        return leaders[0] if len(leaders) == 1 and best >= _MIN_LIKENESS else None

    def _add(self, value: str, is_category: bool) -> None:
        key = fold(normalise(value)).strip()
        if len(key) > _MAX_LENGTH or self._written.get(key) == value:
            return
        self._written[key] = value
        if key.isascii():
            return
        if CYRILLIC.search(key):
            self.inflected.add(key, value)
        elif not HAN.search(key):
            self._written.setdefault(anyascii(key), value)
            return
        lexicon = lexicon_of("zh" if HAN.search(key) else "ru")
        for suffix in lexicon.place_suffixes:
            if key.endswith(suffix) and len(key) > len(suffix) + 1:
                self._written.setdefault(key.removesuffix(suffix), value)
        if is_category:
            for options in (*lexicon.glossary.whole(key), *lexicon.proper_names.whole(key)):
                self._meant.setdefault(fold(options[0]), value)

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {
            letters: value
            for key, value in self._written.items()
            if key.isascii() and len(letters := _letters(key)) > 3 and not re.search(r"\d", key)
        }

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        values = defaultdict(list)
        for letters, value in self._by_letters.items():
            values[_sound(letters)].append(value)
        return values


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", anyascii(text).lower())


def _sound(letters: str) -> str:
    for pattern, sound in _SOUNDS:
        letters = re.sub(pattern, sound, letters)
    return letters


def _plainly(letters: str) -> str:
    """Keeps the vowels, which tell apart names with the same consonants."""
    for pattern, sound in (*_SOUNDS[:-2], ("ee|y", "i"), ("w", "v"), _SOUNDS[-1]):
        letters = re.sub(pattern, sound, letters)
    return letters
