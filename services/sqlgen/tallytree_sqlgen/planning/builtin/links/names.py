"""An index of the names in a catalog, which finds a name from some of its words in any order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from tallytree_sqlgen.catalog.naming import Words
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.mentions import Target

_REQUIRED = 9.0
_MOST_COST = 1.5
_MAX_SPAN = 8
_PHRASES_KEPT = 1024


@dataclass(frozen=True)
class Entry:
    """One way to call something in the catalog."""

    kind: str
    target: Target
    words: Words
    # The name of a column's table.
    owner: Words = ()
    # It is not found from its parts.
    is_whole: bool = False


@dataclass(frozen=True, eq=False)
class Name:
    kind: str
    target: Target
    words: Words
    # What it costs to leave each word unsaid.
    omissions: tuple[float, ...]


@dataclass(frozen=True)
class Match:
    end: int
    name: Name
    cost: float
    # A word was taken for another.
    is_loose: bool = False


@dataclass(frozen=True)
class _Progress:
    said: tuple[int, ...] = ()
    cost: float = 0.0
    is_loose: bool = False


class NameIndex:
    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        self._language = language
        self._by_word: dict[str, list[Name]] = defaultdict(list)
        self._by_spelling: dict[str, list[Name]] = defaultdict(list)
        self._by_root: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            self._add(entry)
        # Requests have most of their words in common.
        self._whole = lru_cache(_PHRASES_KEPT)(self._find_whole)
        self._spellings = lru_cache(_PHRASES_KEPT)(self._find_spellings)

    def _add(self, entry: Entry) -> None:
        words = tuple(map(self._language.singular, entry.words))
        if not words:
            return
        omissions = (
            (_REQUIRED,) * len(words)
            if entry.is_whole
            else self._omissions(entry.kind, words, entry.owner)
        )
        name = Name(entry.kind, entry.target, words, omissions)
        self._by_spelling["".join(words)].append(name)
        for word in dict.fromkeys(words):
            if word not in self._by_word:
                self._by_root[self._language.root(word)].add(word)
            self._by_word[word].append(name)

    def has_word(self, word: str) -> bool:
        return self._language.singular(word) in self._by_word

    def whole(self, words: Words) -> list[Match]:
        """The names that are exactly these words, or nearly all of them."""
        return [*self._whole(words)]

    def _find_whole(self, words: Words) -> list[Match]:
        found = self.matches(words, 0, exact=True)
        return [m for m in found if m.end == len(words) and m.cost <= Cost.NO_MODIFIER + 0.11]

    def matches(
        self, keys: Sequence[str], start: int, exact: bool = False, unknown: Sequence[int] = ()
    ) -> Iterator[Match]:
        """The names that the words from `start` on may stand for.

        A word at an `unknown` position may stand for a similar one, if it has company.
        """
        joints = self._language.name_parts["joints"]
        alive: dict[Name, _Progress] | None = None
        stop = min(len(keys), start + _MAX_SPAN)
        for end in range(start + 1, stop + 1):
            yield from self._spelt(keys[start:end], end, exact)
        for n in range(start, stop):
            forms = self._forms(keys[n], exact, in_company=n > start or n + 1 < stop)
            if alive is None:
                heads = self._forms(keys[n + 1], True) if n in unknown and n + 1 < stop else {}
                alive = {x: _Progress() for w in (*forms, *heads) for x in self._by_word.get(w, ())}
            grown = {
                name: further
                for name, progress in alive.items()
                if (further := _advance(name, progress, forms, keys[n] if n in unknown else ""))
            }
            for name, progress in grown.items():
                is_inverted = "of" in keys[start:n]
                if (cost := self._price(name, progress, is_inverted)) <= _MOST_COST:
                    yield Match(n + 1, name, cost + name.target.cost, progress.is_loose)
            # "Date of the order" is order_date.
            alive = alive | grown if keys[n] in ("of", "the") and n > start else grown
            if not alive or (n == start and keys[n] in joints - {"is", "has"}):
                return

    def _spelt(self, keys: Sequence[str], end: int, exact: bool) -> Iterator[Match]:
        """Names that are written with other gaps, or as initials."""
        language = self._language
        for spelling in self._spellings(tuple(keys)):
            for name in self._by_spelling.get(spelling, ()):
                yield Match(end, name, name.target.cost)
        if not exact and len(keys) > 2 and all(len(key) > 2 for key in keys):
            for name in self._by_spelling.get("".join(key[0] for key in keys), ()):
                if len(name.words) == 1 and name.words[0] not in language.grammar_words | {"age"}:
                    yield Match(end, name, name.target.cost + Cost.SYNONYM, is_loose=True)

    def _find_spellings(self, keys: Words) -> set[str]:
        language = self._language
        spellings = {language.spelling(keys), language.singular("".join(keys))}
        return spellings | {language.spelling(language.expanded(keys))}

    def _forms(self, key: str, exact: bool, in_company: bool = False) -> dict[str, float]:
        """The words of names that a word may be, each with its cost."""
        language = self._language
        word = language.singular(key)
        forms: dict[str, float] = {}
        if not exact and word.isalpha():
            if (in_company or word not in self._by_word) and word not in language.grammar_words:
                clips = (word[:n] for n in range(3, len(word) - 1))
                forms |= {c: Cost.CLIPPED for c in clips if self._is_clipped(c)}
            if in_company:
                synonyms = language.synonyms.get(word, ())
                forms |= {s[0]: -Cost.SYNONYM for s in synonyms if len(s) == 1}
            for other in self._by_root.get(language.root(word), ()):
                is_inflected = language.stem(other) == language.stem(word)
                forms[other] = Cost.STEM if is_inflected else Cost.ROOT
        if len(full := language.expanded((word,))) == 1:
            forms[full[0]] = 0.0
        return forms | {word: 0.0}

    def _is_clipped(self, word: str) -> bool:
        """A short form such as "enr", rather than a word of its own such as "car"."""
        language = self._language
        is_word = word in language.glossary_words or word in language.grammar_words
        names = self._by_word.get(word, ())
        return (
            bool(names)
            and not is_word
            and (len(word) > 4 or all(name.kind != "table" for name in names))
        )

    def _price(self, name: Name, progress: _Progress, is_inverted: bool) -> float:
        said = progress.said
        if progress.cost >= Cost.SYNONYM and len(said) == 1:
            return _REQUIRED  # A word alone takes its synonyms in their order, elsewhere.
        unsaid = sorted(cost for n, cost in enumerate(name.omissions) if n not in said)
        if unsaid and max(name.omissions[n] for n in said) < min(unsaid[-1], Cost.NO_MODIFIER):
            if max(name.omissions[n] for n in said) < Cost.NO_ENDING:
                return _REQUIRED  # Only padding was said.
            unsaid[-1] = min(unsaid[-1], Cost.NO_MODIFIER + 0.1)
        is_reordered = list(said) != sorted(said)
        if is_reordered and name.words[said[0]] == "number":
            return _REQUIRED  # The number of flights is no flight number.
        is_reordered &= not is_inverted
        omitted = unsaid[-1] + 0.4 * sum(unsaid[:-1]) if unsaid else 0
        return progress.cost + omitted + Cost.REORDERED * is_reordered

    def _omissions(self, kind: str, words: Words, owner: Words) -> tuple[float, ...]:
        parts = self._language.name_parts
        costs: dict[int, float] = {}
        for n, word in enumerate(words):
            if kind == "table" and word == "has":
                costs[n] = Cost.NO_HEAD - 0.1
            elif word in parts["joints"] or (kind == "table" and word in parts["padding"]):
                costs[n] = 0.01
            elif word in owner:
                costs[n] = Cost.NO_TABLE_WORD
            elif kind != "table" and n == 0 and word in parts["openings"]:
                costs[n] = Cost.NO_ENDING - 0.05
        # The head of "date of birth" comes before its joint.
        rest = [n for n in range(len(words)) if n not in costs]
        if len(rest) > 1 and kind != "table" and words[rest[-1]] in parts["endings"]:
            costs[rest.pop()] = Cost.NO_ENDING
        if not rest:
            return tuple(Cost.NO_HEAD if c > 0.01 else c for c in costs.values())
        head = next((n for n in rest if words[n + 1 : n + 2] == ("of",)), rest[-1])
        costs |= {n: Cost.NO_HEAD if n == head else Cost.NO_MODIFIER for n in rest}
        if words[head] == "id":
            costs[head] = _REQUIRED  # "Customer" means the customer, not the number.
        elif kind == "time" and words[head] in ("date", "time"):
            costs[head] = Cost.NO_MODIFIER
        return tuple(costs[n] for n in range(len(words)))


def _advance(
    name: Name, progress: _Progress, forms: Mapping[str, float], unknown: str
) -> _Progress | None:
    """A negative cost in `forms` marks a synonym."""
    free = [(n, word) for n, word in enumerate(name.words) if n not in progress.said]
    options = [(abs(forms[word]), n) for n, word in free if word in forms]
    if not options and unknown:
        options = [(Cost.TYPO, n) for n, word in free if _resembles(unknown, word)]
    if not options:
        return None
    cost, n = min(options)
    is_loose = progress.is_loose or cost > Cost.STEM
    return _Progress((*progress.said, n), progress.cost + cost, is_loose)


def _resembles(said: str, word: str) -> bool:
    if said[0] != word[0]:
        return False
    letters = iter(word)
    is_short_form = 1 < len(said) <= 4 and all(letter in letters for letter in said)
    return is_short_form or (len(said) > 4 and OSA.distance(said, word) <= len(said) // 2 - 0.5)
