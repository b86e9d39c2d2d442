"""A catalog's values, found as written, inflected, translated or by their sound."""

import re
from collections.abc import Iterable
from functools import cached_property

from anyascii import anyascii

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.translation.lexicon import lexicon_of
from tallytree_sqlgen.planning.translation.sounds import Sounds
from tallytree_sqlgen.planning.translation.spelling import CYRILLIC, HAN, Phrases, fold, normalise

_MAX_LENGTH = 60
# Columns in which "CA" may be Canada. In any other it is as likely California.
_CODED = re.compile("countr|nation|citizen|lang|locale|currenc|iso|day|国|语|币|стран|язык|валют")


class CatalogValues:
    def __init__(self, catalog: Catalog) -> None:
        self._written: dict[str, str] = {}
        # Categories by their English, and codes.
        self._meant: dict[str, str] = {}
        self.inflected: Phrases[str] = Phrases()
        for table in catalog.tables:
            for column in table.columns:
                is_coded = bool(_CODED.search(column.name.lower()))
                for value in column.values if column.role != "time" else ():
                    if is_coded:
                        self._meant[f"={fold(value)}"] = value
                    if len(value) <= _MAX_LENGTH:
                        self._add(value, column.role == "category")

    def written(self, text: str) -> str | None:
        return self._written.get(fold(text))

    def translated(self, options: Iterable[str]) -> str | None:
        """The value that holds one of these English names. A code is given as "=CA".

        A common noun is only ever a category: "money" is not the song of that name.
        """
        for option in options:
            key = fold(option)
            proper = None if option.islower() else self._written.get(key)
            if found := proper or self._meant.get(key) or self._meant.get(f"{key}s"):
                return found
        return None

    @cached_property
    def sounds(self) -> Sounds:
        return Sounds(self._written.values())

    def _add(self, value: str, is_category: bool) -> None:
        key = fold(normalise(value)).strip()
        is_new = self._written.get(key) != value
        self._written[key] = value
        if is_category:
            self._meant[key] = value
        if CYRILLIC.search(key) or HAN.search(key):
            self._add_native(key, value, is_category, is_new)
        elif not key.isascii():
            self._written.setdefault(anyascii(key), value)

    def _add_native(self, key: str, value: str, is_category: bool, is_new: bool) -> None:
        lexicon = lexicon_of("zh" if HAN.search(key) else "ru")
        if lexicon.language == "ru" and is_new:
            self.inflected.add(key, value)
        for suffix in lexicon.place_suffixes:
            if key.endswith(suffix) and len(key) > len(suffix) + 1:
                self._written.setdefault(key.removesuffix(suffix), value)
        if is_category:
            for options in (*lexicon.glossary.whole(key), *lexicon.proper_names.whole(key)):
                self._meant.setdefault(fold(options[0]), value)
