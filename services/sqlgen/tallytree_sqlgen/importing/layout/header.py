"""Finds a table's header among title rows, and names its columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, zip_longest
from statistics import median_high

from tallytree_sqlgen.importing.cells.markers import kind_of
from tallytree_sqlgen.importing.cells.numbers import UNIT
from tallytree_sqlgen.importing.formats.grid import Row
from tallytree_sqlgen.importing.report import STORED_NUMBER, Report

MOST_COLUMNS = 2000
_SAMPLE_ROWS = 100
_MOST_TITLE_ROWS = 40
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT_CELL = re.compile(rf"[(\[（]\D*[)\]）]|{UNIT}|[gmst]|units?|count|days|-|")
_INVISIBLE = re.compile(f"[\x00-\x08\u200b\ufeff{STORED_NUMBER}]")


@dataclass(frozen=True)
class Header:
    # Empty where a column has no heading.
    names: list[str]
    # Its rows as written, and the titles: a paged report repeats them.
    rows: list[list[str]]


def split_header(rows: Iterator[Row], report: Report) -> tuple[Header, Iterator[Row]]:
    """The header, and the rows below it."""
    sample = list(islice((row for row in rows if any(row[1])), 1))
    sample += islice(rows, _SAMPLE_ROWS)
    filled = [row for row in sample if any(row[1])]
    if not filled:
        return Header([], []), iter(())
    if max(len(cells) for _, cells in filled) > MOST_COLUMNS:
        raise report.unreadable(f"it has over {MOST_COLUMNS:,} columns.")
    top = _Top(filled)
    first = last = top.header_index()
    if top.is_data(first):
        report.note("found no header, so the columns are numbered.")
        names, last = [""] * max(len(cells) for _, cells in filled), first - 1
    else:
        first, last, names = top.heading_rows(first, report)
    for line, cells in filled[:first]:
        report.note_row("left out the rows above the table", line, next(filter(None, cells)))
    end = filled[last][0] if last >= 0 else 0
    body = chain((row for row in sample if row[0] > end), rows)
    return Header(names, [cells for _, cells in filled[: last + 1]]), body


class _Top:
    """The first rows of a grid, without the blank ones."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._lines = [line for line, _ in rows]
        self._cells = [cells for _, cells in rows]
        self._kinds = [list(map(_kind, cells)) for cells in self._cells]
        self._filled = [sum(map(bool, cells)) for cells in self._cells]
        several = [count for count in self._filled if count > 1]
        self._usual = median_high(several) if len(several) * 4 > len(rows) else 1
        wide = [index for index in range(len(rows)) if self._is_wide(index)]
        self._wide = wide or list(range(len(rows)))
        self._typed = self._typed_columns(self._wide[max(1, len(self._wide) // 3) :])

    def _is_wide(self, index: int) -> bool:
        cells = [cell for cell in self._cells[index] if cell]
        is_remark = cells[0].endswith((":", "：")) and not cells[-1].endswith((":", "："))
        # The first of two columns may have no heading.
        heads_second = self._cells[index] == ["", cells[0]]
        return (len(cells) >= min(2, self._usual) or heads_second) and not is_remark

    def _typed_columns(self, body: list[int]) -> dict[int, str]:
        typed = {}
        for column, kinds in enumerate(zip_longest(*(self._kinds[index] for index in body))):
            counts = Counter(kind for kind in kinds if kind not in (None, "missing"))
            if counts and counts["text"] * 2 <= counts.total():
                del counts["text"]
                typed[column] = counts.most_common(1)[0][0]
        return typed

    def _pairs(self, index: int) -> list[tuple[str, str, str]]:
        """In each column of numbers or dates: this row's cell, its kind and the column's."""
        cells = enumerate(zip(self._cells[index], self._kinds[index], strict=True))
        return [(cell, kind, self._typed[c]) for c, (cell, kind) in cells if c in self._typed]

    def _labels(self, index: int) -> int:
        """How many columns of numbers or dates this row has a heading for."""
        return sum(kind == "text" for _, kind, _ in self._pairs(index)) + self._periods(index)

    def _periods(self, index: int) -> int:
        """How many of its cells head amounts as "2023, 2024" or "1, 2, 3" do."""
        pairs = [pair for pair in self._pairs(index) if pair[1] not in ("text", "missing")]
        cells, is_first = [cell for cell, _, _ in pairs], index == self._wide[0]
        if is_first and len(cells) > 2 and cells == [str(n + 1) for n in range(len(cells))]:
            return len(cells) if "text" in self._kinds[index] else 0
        if not all(kind in ("year", "date") and below == "number" for _, kind, below in pairs):
            return 0
        years = [int(cell) for cell, kind, _ in pairs if kind == "year"]
        is_run = len(cells) > 1 and all(abs(a - b) <= 10 and a != b for a, b in pairwise(years))
        return len(cells) if is_first or is_run else 0

    def _is_only_labels(self, index: int) -> bool:
        return 0 < self._labels(index) == sum(k != "missing" for _, k, _ in self._pairs(index))

    def is_data(self, index: int) -> bool:
        kinds = self._kinds[index]
        typed = any(kinds[c] not in ("text", "missing") for c in self._typed if c < len(kinds))
        return typed and not self._labels(index)

    def _adjoins(self, index: int) -> bool:
        """Whether there is a row before this one, with no blank row between."""
        return 0 < index < len(self._lines) and self._lines[index] == self._lines[index - 1] + 1

    def header_index(self) -> int:
        best = next((i for i in self._wide if self._filled[i] * 2 > self._usual), self._wide[0])
        data_rows = 0
        for index in self._wide[:_MOST_TITLE_ROWS]:
            full = self._filled[index] >= self._usual
            data_rows += full and self.is_data(index)
            # Two columns of facts about a report look like data, so there it takes more.
            if data_rows >= (1 if self._usual > 2 else 3):
                break
            if index != self._wide[-1] and self._heads_better(index, best):
                best = index
        return best

    def _heads_better(self, index: int, best: int) -> bool:
        labels, known = self._labels(index), self._labels(best)
        if not self._typed:
            narrower = len(self._cells[best]) < len(self._cells[index]) == self._usual
            set_apart = index == best + 1 and not self._adjoins(index) and self._adjoins(index + 1)
            return index > best and (narrower or (set_apart and self._filled[best] < self._usual))
        if not self._is_only_labels(index) or self._cells[index] == self._cells[best]:
            return False
        if labels == known and self._filled[index] == self._filled[best]:
            return not self._adjoins(index) and labels == len(self._typed)
        return (labels, self._filled[index]) > (known, self._filled[best])

    def heading_rows(self, index: int, report: Report) -> tuple[int, int, list[str]]:
        """The first and last row of the header, and the names that they give."""
        names, below = self._cells[index], index + 1
        if self._adjoins(below) and below < self._wide[-1]:
            cells = self._cells[below]
            if self._typed and self._are_units(below):
                report.note_row("left out a row of units", self._lines[below], max(cells))
                return index, below, names
            if self._is_only_labels(below) and cells != names and _needs_another_row(names, cells):
                return self._two_rows(index, report)
        above = index - 1
        spans = self._adjoins(index) and self._filled[above] > 1 and self._is_wide(above)
        if spans and _needs_another_row(names, self._cells[above]):
            return self._two_rows(above, report)
        return index, index, names

    def _are_units(self, index: int) -> bool:
        cells = [cell for cell, _, _ in self._pairs(index)] if self._labels(index) else []
        return all(map(_UNIT_CELL.fullmatch, cells or self._cells[index]))

    def _two_rows(self, upper: int, report: Report) -> tuple[int, int, list[str]]:
        report.note(f"read lines {self._lines[upper]} and {self._lines[upper + 1]} as one header.")
        return upper, upper + 1, _joined(self._cells[upper], self._cells[upper + 1])


def _kind(cell: str) -> str:
    if cell.isdigit():
        return "year" if _YEAR.fullmatch(cell) else "number"
    return kind_of(cell)


def _needs_another_row(names: list[str], other: list[str]) -> bool:
    given = [name for name in names if name]
    completes = any(b and a in ("", b) for a, b in zip(names, other, strict=False))
    return completes or len(set(given)) < len(given)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    names, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if below else "")
        names.append(below if group == below else f"{group} {below}".strip())
    return names


def distinct_names(wanted: Iterable[str], fallback: str) -> list[str]:
    """Names that differ in more than case, as DuckDB needs."""
    tidy = [" ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", w)).split()) for w in wanted]
    reserved, taken, names = {name.lower() for name in tidy}, set(), []
    for position, own in enumerate(tidy, 1):
        name = stem = own or f"{fallback}_{position}"
        number = 1
        while name.lower() in taken or (name != own and name.lower() in reserved):
            number += 1
            name = f"{stem}_{number}"
        taken.add(name.lower())
        names.append(name)
    return names
