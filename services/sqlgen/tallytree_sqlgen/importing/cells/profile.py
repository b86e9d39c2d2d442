"""Gathers what every cell of a column says about its type, in bounded memory."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tallytree_sqlgen.importing.cells.dates import Moment, read_moment
from tallytree_sqlgen.importing.cells.markers import ALWAYS_MISSING, BOOLEANS, Kind, is_missing
from tallytree_sqlgen.importing.cells.numbers import Number, read_number
from tallytree_sqlgen.importing.cells.text import tidy_text
from tallytree_sqlgen.importing.report import Example

_AS_NINES = str.maketrans("12345678", "9" * 8)
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_ISO_CLOCK = re.compile(r"(?<=^\d{4}-\d\d-\d\d[ T])(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d", re.M | re.A)
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d[ T]")
_CODE = re.compile(r"[A-Z]{2,5}")
_ZERO_PADDED = re.compile(r"0[0-9]+")
# After so many different words, a column is text whatever follows.
_ENOUGH_TEXT = 500


@dataclass
class Spellings:
    """Which conventions, such as date orders, a column's cells allow."""

    # A cell for each set of conventions that some cell is limited to.
    limits: dict[frozenset[str], Example] = field(default_factory=dict)
    # The same, for cells whose value depends on the choice.
    doubts: dict[frozenset[str], Example] = field(default_factory=dict)

    def observe(self, readings: Mapping[str, str], example: Example) -> None:
        if "" not in readings:
            self.limits.setdefault(frozenset(readings), example)
            if len(set(readings.values())) > 1:
                self.doubts.setdefault(frozenset(readings), example)

    def allowed(self) -> frozenset[str]:
        """The conventions that fit every cell."""
        return frozenset.intersection(*self.limits) if self.limits else frozenset()


@dataclass
class Profile:
    name: str
    kinds: dict[Kind, Example] = field(default_factory=dict)
    counts: Counter[Kind] = field(default_factory=Counter)
    has_blanks: bool = False
    markers: dict[str, Example] = field(default_factory=dict)
    only_codes: bool = True
    zero_padded: bool = False
    # The first words, as they compare; and two that differ only in how they are typed.
    words: dict[str, Example] = field(default_factory=dict)
    twins: tuple[Example, Example] | None = None

    separators: Spellings = field(default_factory=Spellings)
    units: dict[str, Example] = field(default_factory=dict)
    # Whole digits and decimals, by decimal separator.
    sizes: dict[str, tuple[int, int]] = field(default_factory=dict)
    has_exponent: bool = False
    has_bare_integers: bool = False
    beyond_64_bits: bool = False
    # Every number is spelt as DuckDB reads it.
    plain_numbers: bool = True

    orders: Spellings = field(default_factory=Spellings)
    # "month", "day", "local" and "zoned".
    precisions: dict[str, Example] = field(default_factory=dict)
    iso_dates: bool = True
    only_seasons: bool = True

    # Kept only while a column holds nothing but numbers that could be days.
    day_numbers: set[str] | None = field(default_factory=set)

    def observe(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        self.has_blanks = self.has_blanks or "" in cells
        if len(self.words) > _ENOUGH_TEXT:
            for marker in (ALWAYS_MISSING | {"NA"}).intersection(cells).difference(self.markers):
                self.markers[marker] = Example(lines[cells.index(marker)], marker)
            return
        self._observe_day_numbers(cells)
        for index, count in self._unlike(cells):
            self._observe_cell(Example(lines[index], cells[index]), count)

    def _unlike(self, cells: Sequence[str]) -> list[tuple[int, int]]:
        """Where each spelling first occurs, and how often. Reading only those saves much time."""
        joined = "\n".join(cells)
        first = next(filter(None, cells), "")
        keys = cells
        if joined.count("\n") == len(cells) - 1:
            if _ISO_START.match(first):
                keys = _ISO_CLOCK.sub("00:00:00", joined).split("\n")
            elif read_number(first) and "e" not in joined.lower():
                shapes = joined.translate(_AS_NINES).split("\n")
                # Whether a longer number fits 64 bits depends on its digits.
                keys = shapes if max(map(len, shapes)) <= 18 or self.beyond_64_bits else cells
        places = dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True))
        return [(places[key], count) for key, count in Counter(keys).items()]

    def _observe_day_numbers(self, cells: Sequence[str]) -> None:
        if self.day_numbers is not None:
            self.day_numbers.update(cells)
            if len(self.day_numbers) > 50_000:
                self.day_numbers = None

    def _observe_cell(self, example: Example, count: int) -> None:
        cell = example.value
        kind: Kind
        if is_missing(cell):
            if cell:
                self.markers.setdefault(cell, example)
            return
        if cell.lower() in BOOLEANS:
            kind = "boolean"
        elif number := read_number(cell):
            kind = "number"
            self._observe_number(number, example)
        elif moment := read_moment(cell):
            kind = "date"
            self._observe_moment(moment, example)
        else:
            kind = "text"
            self._observe_text(example)
        self.kinds.setdefault(kind, example)
        self.counts[kind] += count

    def _observe_text(self, example: Example) -> None:
        cell = example.value
        self.only_codes = self.only_codes and bool(_CODE.fullmatch(cell))
        self.zero_padded = self.zero_padded or bool(_ZERO_PADDED.fullmatch(cell))
        if len(self.words) <= _ENOUGH_TEXT:
            folded = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
            first = self.words.setdefault(folded, example)
            if tidy_text(first.value) != tidy_text(cell):
                self.twins = self.twins or (first, example)

    def _observe_number(self, number: Number, example: Example) -> None:
        self.separators.observe(number.readings, example)
        self.units.setdefault(number.unit, example)
        self.plain_numbers = self.plain_numbers and bool(_PLAIN_NUMBER.fullmatch(example.value))
        self.has_bare_integers = self.has_bare_integers or "" in number.readings
        for mark in ".,":
            digits, exponent, _ = number.plain(mark).partition("e")
            whole, _, fraction = digits.lstrip("-").partition(".")
            known = self.sizes.get(mark, (0, 0))
            self.sizes[mark] = max(known[0], len(whole)), max(known[1], len(fraction.rstrip("0")))
            self.has_exponent = self.has_exponent or bool(exponent)
            self.beyond_64_bits = self.beyond_64_bits or int(whole) >= 2**63

    def _observe_moment(self, moment: Moment, example: Example) -> None:
        self.orders.observe(moment.readings, example)
        cell = example.value
        timed = "zoned" if moment.zoned else "local"
        precision = timed if moment.clock else "month" if moment.whole_month else "day"
        self.precisions.setdefault(precision, example)
        self.iso_dates = self.iso_dates and (
            cell.replace("T", " ") == moment.readings.get("", "") + moment.clock
        )
        # Such as 2011-12, which is more likely a school or tax year than December.
        is_season = len(cell) == 7 and cell[:4].isdigit() and cell[5:] == f"{int(cell[2:4]) + 1:02}"
        self.only_seasons = self.only_seasons and is_season
