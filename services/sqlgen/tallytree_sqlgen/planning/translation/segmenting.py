"""Cuts a request into words, by the cheapest path over everything that is known."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from anyascii import anyascii

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.translation.catalog_names import CatalogNames
from tallytree_sqlgen.planning.translation.catalog_values import CatalogValues
from tallytree_sqlgen.planning.translation.lexicon import Lexicon
from tallytree_sqlgen.planning.translation.numerals import numerals_at
from tallytree_sqlgen.planning.translation.spelling import CYRILLIC, HAN, is_native, units_of
from tallytree_sqlgen.planning.translation.words import Word, Words

_QUOTED = re.compile(
    r'"[^"]+"|[“”][^“”]+[“”]|«[^»]+»|「[^」]+」|《[^》]+》|‘[^’]+’|(?<![a-zA-Z])\'[^\']+\''
)
_SILENT = frozenset("()[]\"'“”«»‘’$€£¥₽·—–")
_SEPARATORS = {",": "comma", "、": "and", ":": "comma", ";": "comma"}
_STOPS = frozenset(".?!。")
_MAX_VALUE_UNITS = 16
_MAX_SOUNDED_UNITS = 4
_SHORTEST_GUESS = 5
_NAME_LIKENESS = 66
_LOANWORD_LIKENESS = 80


class _Cost:
    VALUE = 0.95
    KNOWN = 1.0
    # A value that is spelled like a word of grammar, or one character long.
    SHADOWED = 1.2
    ABSENT = 1.3
    SOUNDED = 1.6
    UNKNOWN = 3.0
    LONE_CHARACTER = 0.1
    LETTER = 0.01


@dataclass(frozen=True)
class Holdings:
    names: CatalogNames
    values: CatalogValues


_held: WeakKeyDictionary[Catalog, Holdings] = WeakKeyDictionary()


def holdings_of(catalog: Catalog) -> Holdings:
    if catalog not in _held:
        _held[catalog] = Holdings(CatalogNames(catalog), CatalogValues(catalog))
    return _held[catalog]


# Where a word ends, its cost, and the word.
_Arc = tuple[int, float, Word]


class Segmenter:
    def __init__(self, text: str, lexicon: Lexicon, holdings: Holdings) -> None:
        self._text = text
        self._lexicon = lexicon
        self._holdings = holdings
        self._units = units_of(text)
        self._ending_at = {unit.end: n + 1 for n, unit in enumerate(self._units)}
        self._quotations = {match.start(): match.end() for match in _QUOTED.finditer(text)}

    def words(self) -> Words:
        best: dict[int, tuple[float, int, Word]] = {0: (0, 0, Word(""))}
        for start in range(len(self._units)):
            for end, cost, word in self._arcs(start) if start in best else ():
                if end not in best or best[start][0] + cost < best[end][0]:
                    best[end] = (best[start][0] + cost, start, word)
        path: list[tuple[int, int, Word]] = []
        end = len(self._units)
        while end:
            _, start, word = best[end]
            if path and word.kind == path[-1][2].kind and word.kind in ("unknown", "foreign"):
                end = path.pop()[1]
                word = replace(word, english=self._said(start, end))
            path.append((start, end, word))
            end = start
        return [replace(word, said=self._said(a, b)) for a, b, word in reversed(path)]

    def _said(self, start: int, end: int) -> str:
        return self._text[self._units[start].start : self._units[end - 1].end]

    def _arcs(self, start: int) -> Iterator[_Arc]:
        unit = self._units[start]
        if closing := self._quotations.get(unit.start):
            yield self._ending_at[closing], 0, self._quoted(self._text[unit.end : closing - 1])
            return
        for stop, numeral in numerals_at(self._text, unit.start, self._lexicon.language):
            if stop in self._ending_at:
                yield self._ending_at[stop], _Cost.KNOWN + _Cost.LETTER, numeral
        known = list(self._known(start))
        yield from known
        for end, cost, value in self._values(start, known):
            yield end, cost, value
            for suffix in self._lexicon.place_suffixes:
                stop = self._units[end - 1].end
                if self._text.startswith(suffix, stop):
                    yield self._ending_at[stop + len(suffix)], cost, value
        if not known and (guess := self._guessed(unit.text)):
            yield start + 1, _Cost.SOUNDED, Word("term", guess[0], options=guess, is_guess=True)
        yield start + 1, _Cost.UNKNOWN, self._unlisted(start)

    def _guessed(self, word: str) -> tuple[str, ...]:
        """A name in the data that an unlisted Russian word was borrowed from, or mistyped for."""
        names = self._holdings.names
        if len(word) < _SHORTEST_GUESS or not CYRILLIC.match(word):
            return ()
        if loan := names.sounds.like(word, _LOANWORD_LIKENESS):
            return (loan,)
        options = sorted(self._lexicon.glossary.near(word))
        return next((o for o in options if any(map(names.find, o))), ())

    def _unlisted(self, start: int) -> Word:
        said = self._said(start, start + 1)
        if is_native(said):
            return Word("unknown", said)
        if said in "()" and self._lexicon.language == "ru":
            return Word("plain", said)  # An aside is not the genitive of the noun before it.
        if said in _SEPARATORS:
            return Word(_SEPARATORS[said], ",")
        before, after = (
            self._text[n : n + 1] for n in (self._units[start].start - 1, self._units[start].end)
        )
        is_inside = before.isascii() and before.isalpha() and after.isascii() and after.isalpha()
        if said in _STOPS and not is_inside:
            return Word("stop", ".")
        return Word("filler") if said in _SILENT and not is_inside else Word("foreign", said)

    def _known(self, start: int) -> Iterator[_Arc]:
        """A word of grammar keeps its glossary meanings: 数量 may count rows, or be a column."""
        lexicon, names = self._lexicon, self._holdings.names
        senses: dict[int, list[tuple[int, tuple[str, ...]]]] = defaultdict(list)
        for end, distance, name in names.native.at(self._units, start):
            senses[end].append((distance, (name,)))
        for end, distance, options in lexicon.glossary.at(self._units, start):
            senses[end].append((distance, options))
        if not senses and (compound := self._prefixed(self._units[start].text)):
            senses[start + 1].append((0, compound))
        offered = {end: _merged(found) for end, found in senses.items()}
        grammar = sorted(lexicon.grammar.at(self._units, start), key=lambda found: found[1])
        for end, distance, sense in grammar:
            every = tuple(other for stop, _, other in grammar if stop == end)
            word = Word(*sense, options=offered.get(end, ()), senses=every)
            is_outdone = any(nearer < distance for nearer, _ in senses.get(end, ()))
            cost = _Cost.ABSENT if is_outdone else _Cost.KNOWN
            yield end, cost + distance * _Cost.LETTER, word
        for end, options in offered.items():
            is_held = any(map(names.find, options)) or self._holdings.values.translated(options)
            cost = _Cost.KNOWN if is_held else _Cost.ABSENT
            cost += _Cost.LONE_CHARACTER * (len(self._said(start, end)) == 1)
            distance = min(distance for distance, _ in senses[end])
            yield end, cost + (distance + 0.5) * _Cost.LETTER, Word("term", options[0], "", options)

    def _prefixed(self, word: str) -> tuple[str, ...]:
        """Russian glues a clipped word to a noun: автозавод is a car factory."""
        return tuple(
            f"{english} {option}"
            for prefix, english in self._lexicon.prefixes.items()
            if word.startswith(prefix)
            for options in self._lexicon.glossary.whole(word.removeprefix(prefix))
            for option in options
        )

    def _values(self, start: int, known: list[_Arc]) -> Iterator[_Arc]:
        values, units = self._holdings.values, self._units
        taken = {end for end, cost, _ in known if cost < _Cost.SHADOWED}
        named = {end for end, _, _ in known}

        def held(end: int, value: str, distance: int = 0) -> _Arc:
            is_doubtful = end in taken or len(value) == 1
            cost = _Cost.SHADOWED if is_doubtful else _Cost.VALUE
            return end, cost + distance * _Cost.LETTER, value_word(value)

        for end in range(start + 1, min(len(units), start + _MAX_VALUE_UNITS) + 1):
            said = self._said(start, end)
            if any(map(str.isalpha, said)) and (value := values.written(said)):
                yield held(end, value if is_native(said) else said)
        for end, distance, value in values.inflected.at(units, start):
            yield held(end, value, distance)
        for end, distance, options in self._lexicon.proper_names.at(units, start):
            named.add(end)
            if value := values.translated(options):
                yield held(end, value, distance + 1)
            elif not self._said(start, end).islower():
                yield end, _Cost.ABSENT + 0.1, Word("value", options[0])
        for end in range(start + 1, min(len(units), start + _MAX_SOUNDED_UNITS) + 1):
            if end not in named and (value := self._sounded(self._said(start, end))):
                yield end, _Cost.SOUNDED, replace(value_word(value), is_guess=True)
            # 深圳湾 is Shenzhen Bay: a name in pinyin, and a noun.
            is_name = end - start > 1 and end < len(units) and HAN.match(units[start].text)
            for stop, _, options in self._lexicon.glossary.at(units, end) if is_name else ():
                if value := values.sounds.spelt(self._said(start, end) + options[0]):
                    yield stop, _Cost.SOUNDED, replace(value_word(value), is_guess=True)

    def _sounded(self, said: str) -> str | None:
        values = self._holdings.values
        if len(said) > 1 and all(map(HAN.match, said)):
            for characters, reading in self._lexicon.readings.items():
                said = said.replace(characters, reading)
            return values.sounds.spelt(said)
        if said.isupper() and CYRILLIC.match(said):
            return values.written(anyascii(said))
        parts = re.split("[ -]", said)
        if all(CYRILLIC.match(part) and part.isalpha() and part[0].isupper() for part in parts):
            return values.sounds.like(" ".join(parts), _NAME_LIKENESS)
        return None

    def _quoted(self, inside: str) -> Word:
        """What is quoted is one value or name. It is translated only into one that the data has."""
        inside, lexicon, values = inside.strip(), self._lexicon, self._holdings.values
        if inside.isascii() and inside.isdecimal() and len(inside) <= 4 and inside[0] != "0":
            return Word("number", inside)
        found, is_guess = values.written(inside), False
        if not found and is_native(inside):
            senses = (*lexicon.glossary.whole(inside), *lexicon.proper_names.whole(inside))
            options = tuple(option for sense in senses for option in sense)
            found = next(iter(values.inflected.whole(inside)), None) or values.translated(options)
            if not found and any(map(self._holdings.names.find, options)):
                return Word("term", options[0], options=options)
            if not found and not options:
                found = self._sounded(inside.title())
                is_guess = bool(found)
        return Word(
            "value", _in_quotes(found if found and is_native(inside) else inside), is_guess=is_guess
        )


def _merged(senses: list[tuple[int, tuple[str, ...]]]) -> tuple[str, ...]:
    """The nearest spelling's meanings come first, and each meaning before any further candidate."""
    ranked = [
        (distance, rank > 0, option)
        for distance, options in senses
        for rank, option in enumerate(options)
    ]
    return tuple(dict.fromkeys(option for *_, option in sorted(ranked, key=lambda r: r[:2])))


def value_word(value: str) -> Word:
    return Word("value", value if re.fullmatch(r"[\w ]+", value) else _in_quotes(value))


def _in_quotes(text: str) -> str:
    return f"«{text}»" if '"' in text else f'"{text}"'
