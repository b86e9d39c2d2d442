"""A catalog's names by what they mean, in whatever language and order they are written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice, product

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.naming import name_words, singular_words
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.translation.lexicon import concepts, lexicon_of
from tallytree_sqlgen.planning.translation.sounds import Sounds
from tallytree_sqlgen.planning.translation.spelling import (
    CYRILLIC,
    HAN,
    Phrases,
    is_native,
    units_of,
)

# A name's words in the singular, in no order.
Bag = frozenset[str]

_JOINING = frozenset(["of", "the", "in", "per", "a", "for"])
# As a part of a table's name, these do not name it.
_VAGUE = frozenset(["type", "name", "code", "detail", "list", "data", "info", "status", "ref"])
_HEAD, _REST = 0.4, 0.8
_MAX_READINGS = 48
_MAX_NAME_WORDS = 6
_KINDS = {"measure": "amount", "time": "time"}


@dataclass(frozen=True)
class Name:
    # The name, or a part of it, as the catalog spells it.
    text: str
    kind: str
    table: str
    # Zero for a whole name.
    cost: float = 0


@dataclass(frozen=True)
class _Piece:
    text: str
    meanings: tuple[str, ...]
    # The words that it may be the start of.
    completions: tuple[str, ...] = ()


class CatalogNames:
    def __init__(self, catalog: Catalog) -> None:
        self._by_bag: dict[Bag, list[Name]] = defaultdict(list)
        # Names in Chinese or Russian, and their words that the glossary lacks.
        self.native: Phrases[str] = Phrases()
        for table in catalog.tables:
            self._add((table.name, *table.synonyms), "table", table.name)
            for column in table.columns:
                kind = _KINDS.get(column.role, "attribute")
                self._add((column.name, *column.synonyms), kind, table.name)
        for metric in catalog.metrics:
            self._add((metric.name, *metric.synonyms), "amount", metric.table)
        # Not the catalog itself: this is cached for as long as that lives, and must not keep it.
        self._links = {(link.table, link.target) for link in catalog.relationships}

    @cached_property
    def sounds(self) -> Sounds:
        """The words of the names, for Russian words that were borrowed from them."""
        return Sounds(word for bag in self._by_bag if len(bag) == 1 for word in bag)

    def is_linked(self, table: str, target: str) -> bool:
        return (table, target) in self._links

    def find(self, *phrases: str) -> list[Name]:
        return self._by_bag.get(frozenset().union(*map(bag_of, phrases)), [])

    def _add(self, spellings: Iterable[str], kind: str, table: str) -> None:
        for spelling in spellings:
            pieces = _pieces(spelling)
            joint = "" if HAN.search(spelling) else " "
            whole = " ".join(name_words(spelling))
            if is_native(whole):
                self.native.add(whole, whole)
                self._by_bag[bag_of(whole)].append(Name(whole, kind, table))
                for piece in pieces:
                    if len(piece.meanings) == 1 and len(piece.text) > 1:
                        self.native.add(piece.text, piece.text)
            for start, end, cost in _spans(pieces):
                part = pieces[start:end]
                text = joint.join(piece.text for piece in part) if cost else whole
                if cost and kind == "table" and bag_of(text) <= _VAGUE:
                    continue
                name = Name(text, kind, table, cost)
                for bag in _bags(tuple(part)):
                    self._by_bag[bag].append(name)


@lru_cache(maxsize=50_000)
def bag_of(phrase: str) -> Bag:
    return frozenset(singular_words(phrase)) - _JOINING


@lru_cache(maxsize=50_000)
def _bags(pieces: tuple[_Piece, ...]) -> frozenset[Bag]:
    # "Cust" is a customer, but three letters alone could start anything.
    completes = len(pieces) > 1 or any(len(piece.text) > 3 for piece in pieces)
    meanings = (piece.meanings + piece.completions * completes for piece in pieces)
    readings = islice(product(*meanings), _MAX_READINGS)
    bags: set[Bag] = {frozenset().union(*map(bag_of, reading)) for reading in readings}
    # "Horse power" is horsepower.
    bags.add(bag_of("".join(piece.text for piece in pieces)))
    return frozenset(filter(None, bags))


def _spans(pieces: tuple[_Piece, ...]) -> Iterator[tuple[int, int, float]]:
    """A name's head stands for it better than the rest. It is last, unless "of" follows it."""
    length = len(pieces)
    is_head_first = any(piece.text == "of" or CYRILLIC.match(piece.text) for piece in pieces)
    start_cost, end_cost = (_HEAD, _REST) if is_head_first else (_REST, _HEAD)
    yield 0, length, 0
    for cut in range(1, length if length <= _MAX_NAME_WORDS else 0):
        if pieces[cut].text != "of":
            yield cut, length, end_cost
        if pieces[cut - 1].text != "of":
            yield 0, cut, start_cost


@lru_cache(maxsize=50_000)
def _pieces(name: str) -> tuple[_Piece, ...]:
    pieces: list[_Piece] = []
    for word in name_words(name):
        if is_native(word):
            pieces += _native_pieces(word)
        else:
            pieces.append(_english_piece(word))
    return tuple(pieces)


def _native_pieces(word: str) -> Iterator[_Piece]:
    """The longest glossary words from left to right, and whatever lies between them."""
    glossary = lexicon_of("zh" if HAN.search(word) else "ru").glossary
    units, start, skipped = units_of(word), 0, ""
    while start < len(units):
        found = sorted(glossary.at(units, start), key=lambda f: (-f[0], f[1]))
        if not found:
            skipped, start = skipped + units[start].text, start + 1
            continue
        if skipped:
            yield _Piece(skipped, (skipped,))
        end = found[0][0]
        text = word[units[start].start : units[end - 1].end]
        senses = [options[0] for stop, _, options in found if stop == end]
        yield _Piece(text, tuple(dict.fromkeys([text, *senses])))
        start, skipped = end, ""
    if skipped:
        yield _Piece(skipped, (skipped,))


def _english_piece(word: str) -> _Piece:
    """A word that is not English may be two words, or the start of one: "unitcost", "descr"."""
    known = _english_words()
    meanings = tuple(dict.fromkeys([" ".join(english().words_of(word)), word]))
    if len(word) < 3 or len(meanings) > 1 or bag_of(word) <= known:
        return _Piece(word, meanings)
    halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
    compounds = [f"{a} {b}" for a, b in halves if bag_of(a) and bag_of(f"{a} {b}") <= known]
    return _Piece(word, (word, *compounds), tuple(_beginnings().get(word, ())))


@cache
def _english_words() -> frozenset[str]:
    phrases = (option for concept in concepts("zh") for option in concept.english)
    return frozenset(word for option in phrases for word in bag_of(option))


@cache
def _beginnings() -> dict[str, list[str]]:
    words = defaultdict(list)
    for word in sorted(_english_words()):
        for cut in range(3, min(len(word) - 1, 7)):
            words[word[:cut]].append(word)
    return words
