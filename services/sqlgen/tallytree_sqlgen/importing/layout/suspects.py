"""Judges the rows that may be totals or notes, once the other rows have shown what data is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tallytree_sqlgen.importing.cells.conventions import Conventions
from tallytree_sqlgen.importing.cells.markers import kind_of
from tallytree_sqlgen.importing.cells.numbers import read_number
from tallytree_sqlgen.importing.layout.body import FOOTNOTE, TOTAL, Batch
from tallytree_sqlgen.importing.report import Report


@dataclass
class _Sums:
    rows: int = 0
    by_column: dict[int, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, rows: int, sums: dict[int, float]) -> None:
        self.rows += rows
        for column, value in sums.items():
            self.by_column[column] += value

    def explain(self, figures: dict[int, float], least_rows: int, slack: float = 1e-4) -> bool:
        """Whether most of a row's figures are these sums. The rest may be averages."""
        agreeing = [
            value
            for column, value in figures.items()
            if abs(value - self.by_column[column]) <= max(0.011, abs(value) * slack)
        ]
        # Small counts agree by chance.
        is_telling = any(abs(value) >= 100 or value % 1 for value in agreeing)
        return self.rows >= least_rows and len(agreeing) * 2 + is_telling > len(figures)


class Judge:
    def __init__(self, conventions: Conventions, last_data_line: int, report: Report) -> None:
        self._profiles, self._report = conventions.profiles, report
        self._last_data_line = last_data_line
        self._separators = {
            column: conventions.evident_separator(profile) or "."
            for column, profile in enumerate(self._profiles)
            if profile.counts["number"] > profile.counts["text"]
        }
        self._dropped: dict[int, tuple[str, str]] = {}
        self._whole, self._section = _Sums(), _Sums()
        self._past_total = False
        # Rows that look like any other but for their label: those that add up, and the rest.
        self._adding_up: dict[int, str] = {}
        self._namesakes: dict[int, str] = {}
        self._opening: dict[int, float] = {}

    def lines_to_drop(self, batches: Iterable[Batch]) -> set[int]:
        """Every one of them gets a note, as does a row that is kept but looks like a total."""
        for batch in batches:
            if batch.suspicion == "remark" and self._is_remark(batch):
                self._dropped[batch.lines[0]] = "left out notes", batch.cells[batch.label]
            elif batch.suspicion == "total" and self._sets_aside(batch):
                self._section = _Sums()
            else:
                sums = self._sums(batch)
                self._whole.add(len(batch.lines), sums)
                self._section.add(len(batch.lines), sums)
        self._settle_lookalikes()
        for line, (what, label) in sorted(self._dropped.items()):
            self._report.note_row(what, line, label)
        for line, label in sorted(self._namesakes.items()):
            what = "kept as data, since the figures are not sums of the other rows"
            self._report.note_row(what, line, label)
        return set(self._dropped)

    def _sets_aside(self, batch: Batch) -> bool:
        line, label, figures = batch.lines[0], batch.cells[batch.label], self._figures(batch)
        named, sparse = bool(TOTAL.fullmatch(label)), self._is_sparse(batch)
        if not label and not sparse:
            return False
        closes = line > self._last_data_line
        least = 1 if sparse or self._adding_up or (named and closes) else 2
        # A closing total of rounded figures is a little off.
        of_all = self._whole.explain(figures, least, 0.015 if named and closes else 1e-4)
        adds_up = of_all or self._section.explain(figures, least)
        is_footer = closes and (of_all or (named and self._past_total))
        if is_footer or self._misfits(batch) or (sparse and (named or adds_up)):
            self._dropped[line] = "left out totals", label
            self._past_total = closes
            return True
        if adds_up:
            self._adding_up[line] = label
        elif named:
            self._namesakes[line] = label
            if not self._whole.rows:
                self._opening = figures
        return adds_up

    def _settle_lookalikes(self) -> None:
        # A total may also come first. It is then part of the sums, which it doubles.
        doubled = {column: 2 * value for column, value in self._opening.items()}
        if len(self._namesakes) == 1 and self._whole.explain(doubled, 3):
            self._adding_up.update([self._namesakes.popitem()])
        # Where some rows of a name are data, one that adds up does so by chance.
        real = set(self._namesakes.values())
        for line, label in self._adding_up.items():
            if label in real:
                self._namesakes[line] = label
            else:
                self._dropped[line] = "left out totals", label

    def _figures(self, batch: Batch) -> dict[int, float]:
        """Numbers before the label are ids or years."""
        return {c: value for c, value in self._sums(batch).items() if c > batch.label}

    def _is_remark(self, batch: Batch) -> bool:
        label, closes = batch.cells[batch.label], batch.lines[0] > self._last_data_line
        if self._misfits(batch):
            return True
        if kind_of(label) != "text" or self._sums(batch):
            return False
        if FOOTNOTE.match(label):
            return closes or batch.set_apart or self._is_sparse(batch)
        is_sentence = len(label.split()) > 4 or label.endswith("。")
        if closes and (batch.set_apart or (is_sentence and self._is_sparse(batch))):
            return True
        if self._is_sparse(batch):
            self._report.note_row("kept rows that have only one cell", batch.lines[0], label)
        return False

    def _misfits(self, batch: Batch) -> bool:
        """Its label is a word in a column that has none."""
        kinds = self._profiles[batch.label].kinds
        return bool(kinds) and "text" not in kinds and kind_of(batch.cells[batch.label]) == "text"

    def _is_sparse(self, batch: Batch) -> bool:
        """It has nothing but a label and figures, and lacks something that all other rows have."""
        others = [
            (cell, self._profiles[column], column in self._separators)
            for column, cell in enumerate(batch.cells)
            if column != batch.label or not cell
        ]
        only_figures = all(numeric or kind_of(cell) == "missing" for cell, _, numeric in others)
        return only_figures and any(not cell and not own.has_blanks for cell, own, _ in others)

    def _sums(self, batch: Batch) -> dict[int, float]:
        sums = {c: _sum(batch.columns[c], mark) for c, mark in self._separators.items()}
        return {column: value for column, value in sums.items() if value}


def _sum(cells: Sequence[str], mark: str) -> float:
    if mark == ".":
        try:
            total = sum(map(float, filter(None, cells)))
            if abs(total) < float("inf"):
                return total
        except ValueError:
            pass
    return sum(float(number.plain(mark)) for number in filter(None, map(read_number, cells)))
