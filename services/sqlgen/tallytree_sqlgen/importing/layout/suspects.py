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

    def explain(self, figures: dict[int, float], least_rows: int) -> bool:
        """Whether at least half of a row's figures are these sums. The rest may be averages."""
        stated = {column: value for column, value in figures.items() if value}
        agreeing = sum(
            abs(value - self.by_column[column]) <= max(0.011, abs(value) * 1e-4)
            for column, value in stated.items()
        )
        return self.rows >= least_rows and agreeing > 0 and agreeing * 2 >= len(stated)


class Judge:
    def __init__(self, conventions: Conventions, last_data_line: int, report: Report) -> None:
        self._profiles, self._report = conventions.profiles, report
        self._last_data_line = last_data_line
        self._separators = {
            column: conventions.evident_separator(profile) or "."
            for column, profile in enumerate(self._profiles)
            if profile.counts["number"] > profile.counts["text"]
        }

    def lines_to_drop(self, batches: Iterable[Batch]) -> set[int]:
        """Every one of them gets a note, as does a row that is kept but looks like a total."""
        dropped: dict[int, tuple[str, str]] = {}
        whole, section = _Sums(), _Sums()
        opening: Batch | None = None
        # Rows that look like any other but for their label: those that add up, and the rest.
        adding_up: dict[int, str] = {}
        namesakes: dict[int, str] = {}
        for batch in batches:
            line, label = batch.lines[0], batch.cells[batch.label]
            sums = self._sums(batch)
            if batch.suspicion == "remark" and self._is_remark(batch):
                dropped[line] = "left out notes", label
                continue
            if batch.suspicion == "total":
                sparse, closes = self._is_sparse(batch), line > self._last_data_line
                least = 1 if sparse or adding_up else 2
                of_all = whole.explain(sums, least)
                adds_up = of_all or section.explain(sums, least)
                named = bool(TOTAL.fullmatch(label))
                if self._misfits(batch) or (sparse and (named or adds_up)) or (of_all and closes):
                    dropped[line] = "left out totals", label
                    section = _Sums()
                    continue
                if adds_up:
                    adding_up[line], section = label, _Sums()
                    continue
                if named:
                    namesakes[line] = label
                    opening = opening if whole.rows else batch
            whole.add(len(batch.lines), sums)
            section.add(len(batch.lines), sums)
        if opening and len(namesakes) == 1 and self._sums_the_rest(opening, whole):
            adding_up.update([namesakes.popitem()])
        # Where some rows of a name are data, one that adds up does so by chance.
        real = set(namesakes.values())
        for line, label in adding_up.items():
            if label in real:
                namesakes[line] = label
            else:
                dropped[line] = "left out totals", label
        for line, (what, label) in sorted(dropped.items()):
            self._report.note_row(what, line, label)
        for line, label in sorted(namesakes.items()):
            what = "kept as data, since the figures are not sums of the other rows"
            self._report.note_row(what, line, label)
        return set(dropped)

    def _sums_the_rest(self, batch: Batch, whole: _Sums) -> bool:
        return whole.explain({column: 2 * value for column, value in self._sums(batch).items()}, 3)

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
    numbers = filter(None, map(read_number, cells))
    return sum(float(n.readings.get(mark) or next(iter(n.readings.values()))) for n in numbers)
