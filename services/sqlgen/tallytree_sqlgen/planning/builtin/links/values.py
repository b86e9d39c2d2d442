"""An index of the texts that a catalog's columns hold."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.catalog.naming import Words
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.mentions import Target
from tallytree_sqlgen.planning.builtin.tokens import keys_of

MAX_SPAN = 16
_MANY = 300
_PHRASES_KEPT = 1024

_Index = dict[Words, dict[tuple[str, str | None], Target]]


class ValueIndex:
    def __init__(self, columns: Iterable[tuple[Column, Target, bool]], language: Language) -> None:
        """Each column comes with whether it names its table's rows."""
        self._language = language
        self._whole: _Index = defaultdict(dict)
        self._starts: _Index = defaultdict(dict)
        # The words of categories, for mending typos.
        self.words: set[str] = set()
        # Text columns with too many values to index, where a quoted value may still be.
        self.unindexed: list[Target] = []
        for column, target, is_label in columns:
            self._add(column, target, is_label)
        self._renamed = lru_cache(_PHRASES_KEPT)(self._find_renamed)

    def _add(self, column: Column, target: Target, is_label: bool) -> None:
        if column.type != "text" or column.role == "time":
            return
        if column.distinct_count > len(column.values):
            self.unindexed.append(target)
        is_category = column.role == "category"
        # Among many values, one that names a row is likelier than one that only describes it.
        is_passing = not is_label and column.distinct_count > _MANY
        target = target.costing(Cost.RARE_VALUE * (3 if is_passing else not is_category))
        for value in column.values:
            keys = keys_of(value)
            if not keys or len(keys) > MAX_SPAN:
                continue
            spellings = {keys}
            if is_category or column.role == "id":
                one = self._language.singular(keys[-1])
                spellings |= {(*keys[:-1], one), (*keys[:-1], self._language.plural(one))}
            if is_category:
                self.words.update(keys)
            for spelling in spellings:
                _hold(self._whole[spelling], target, value)
            for length in range(1, min(len(keys), 4)) if is_label or is_category else ():
                _hold(self._starts[keys[:length]], target, value)

    def exact(self, words: Words) -> list[Target]:
        return list(self._whole.get(words, {}).values())

    def started(self, words: Words) -> list[Target]:
        """Where just one value of a column starts with these words."""
        found = self._starts.get(words, {}).values()
        return [target.costing(Cost.VALUE_START) for target in found if len(target.values) == 1]

    def renamed(self, words: Words) -> list[Target]:
        """Values that are another name for these words: a synonym, a country's code, a place."""
        return [*self._renamed(words)]

    def _find_renamed(self, words: Words) -> list[Target]:
        language = self._language
        for phrase in (words, *self._places(words)):
            others, columns = language.value_synonyms.get(language.spelling(phrase), ([], set()))
            tries = [(other, columns) for other in (phrase, *others)]
            tries += [(other, language.country_columns) for other in _countries().get(phrase, ())]
            for other, names in (pair for pair in tries if pair[0] != words):
                if found := [t for t in self.exact(other) if not names or names & {*t.words}]:
                    return [target.costing(Cost.SYNONYM) for target in found]
        return []

    def _places(self, words: Words) -> list[Words]:
        word = self._language.singular(words[-1])
        stems = [word.removesuffix(e) for e in self._language.demonym_endings if word.endswith(e)]
        ends = ("", "a", "e", "y", "o")
        return [
            (*words[:-1], stem + end) for stem in sorted(stems) if len(stem) > 3 for end in ends
        ]


def holds_countries(column: Column, language: Language) -> bool:
    values = [keys_of(value) for value in column.values[:20]] if column.role == "category" else []
    known = sum(
        v in _countries() or language.spelling(v) in language.value_synonyms
        for v in values
        if len("".join(v)) > 2
    )
    return known > 1 and known > len(values) / 2


def _hold(held: dict[tuple[str, str | None], Target], target: Target, value: str) -> None:
    earlier = held.get((target.table, target.column), target)
    held[target.table, target.column] = replace(earlier, values=(*earlier.values, value))


@cache
def _countries() -> dict[Words, list[Words]]:
    """Each country's two-letter code by its name, from CLDR."""
    from babel import Locale

    territories = Locale("en").territories.items()
    return {keys_of(name): [(code.lower(),)] for code, name in territories if code.isalpha()}
