"""Sorts the rows below a header into data, rows that are surely none, and rows to judge later."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from tallytree_sqlgen.importing.cells.markers import kind_of
from tallytree_sqlgen.importing.formats.grid import Row
from tallytree_sqlgen.importing.layout.header import Header
from tallytree_sqlgen.importing.report import Report

_TOTAL = (
    r"(?:grand |sub-? ?)?totals?|sum|average|overall|gesamt|summe|(?:общий |под|промежуточный )?"
    r"итог[ои]?|всего|среднее|合 *计|总 *计|小 *计|共计|汇总|总和|平均值?"
)
TOTAL = re.compile(rf"(?:{_TOTAL}) ?[:：]?", re.IGNORECASE)
_MENTIONS_TOTAL = re.compile(
    rf"(?:{_TOTAL})(?:\W.*)?|.* (?:total|итого?|всего)|.*(?:合计|总计|小计|汇总)", re.IGNORECASE
)
_EVERYTHING = re.compile(r"(?:all|все|весь|вся)(?: \D{1,30})?|全部|全国|全省|全市", re.IGNORECASE)
FOOTNOTE = re.compile(
    r"[*†©]|#\s|\(?\d+ (?:rows?|records?)\b|page \d|end of\b|(?:generated|exported|printed)\b"
    r"|(?:(?:data )?sources?|notes?|источник|примечани[ея]) ?:"
    r"|(?:注|备注|说明|(?:数据|资料)?来源|制表人?) ?[:：]",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=_+]{3,}")
_BATCH_CELLS = 100_000
_BATCH_CHARACTERS = 4_000_000

Suspicion = Literal["", "total", "remark"]


@dataclass(frozen=True)
class Batch:
    lines: Sequence[int]
    columns: Sequence[Sequence[str]]
    # Set on a batch of one row, which may be no data.
    suspicion: Suspicion = ""
    # The column of the cell that raised the suspicion.
    label: int = 0
    # It follows a blank row, or lacks the delimiters of the other cells.
    set_apart: bool = False

    @property
    def cells(self) -> list[str]:
        return [column[0] for column in self.columns]


def plain_batches(rows: Iterator[Row]) -> Iterator[Batch]:
    """For formats in which every row is data."""
    pending = _Pending()
    for line, cells in rows:
        if pending.add(line, cells):
            yield from pending.flush()
    yield from pending.flush()


def sorted_batches(rows: Iterator[Row], header: Header, report: Report) -> Iterator[Batch]:
    width, pending = len(header.names), _Pending()
    repeats = [_fitted(cells, width) for cells in header.rows]
    after_blank = False
    for (line, cells), ends_block in _marking_ends(rows, report):
        if not cells:
            after_blank = True
            continue
        written = len(cells)
        if written != width:
            if any(cells[width:]):
                _leave_out_long_row(line, cells, width, report)
                continue
            cells = _fitted(cells, width)
        if cells in repeats and width > 1:
            report.note_row("left out repeats of the header", line)
            continue
        suspicion, label = _suspect(cells, ends_block)
        if suspicion:
            yield from pending.flush()
            apart = after_blank or written < width
            yield Batch([line], [[cell] for cell in cells], suspicion, label, apart)
            continue
        after_blank = False
        if written < width:
            report.note_row("filled short rows with missing values", line)
        if pending.add(line, cells):
            yield from pending.flush()
    yield from pending.flush()


def _marking_ends(rows: Iterator[Row], report: Report) -> Iterator[tuple[Row, bool]]:
    """Each row, and whether a blank row, a lone cell or nothing follows. A gap is one empty row."""
    held: Row | None = None
    blanks: list[int] = []
    for row in rows:
        first = next(filter(None, row[1]), "")
        if not first or (first[0] in "-=_+" and _RULE.fullmatch("".join(row[1]))):
            blanks.append(row[0])
            continue
        if held:
            yield held, bool(blanks) or not any(row[1][1:])
        if blanks:
            for line in blanks:
                report.note_row("left out blank rows", line)
            yield (blanks[0], []), False
            blanks = []
        held = row
    if held:
        yield held, True


def _suspect(cells: list[str], ends_block: bool) -> tuple[Suspicion, int]:
    filled = len(cells) - cells.count("")
    # A total's label is among its first cells that hold anything.
    for cell in islice(filter(None, cells), 3):
        if not cell[0].isdigit() and _mentions_total(cell):
            return "total", cells.index(cell)
    if filled <= 2:
        column = next(index for index, cell in enumerate(cells) if cell)
        is_lone = filled == 1 < len(cells) and column < 2 and kind_of(cells[column]) == "text"
        if is_lone or FOOTNOTE.match(cells[column]):
            return "remark", column
    # Sums under the last row often have no label, or one such as "All regions".
    is_unnamed = ends_block and (not cells[0] or _EVERYTHING.fullmatch(cells[0]))
    return ("total" if is_unnamed else ""), 0


def _mentions_total(cell: str) -> bool:
    return len(cell) < 60 and bool(_MENTIONS_TOTAL.fullmatch(cell))


def _leave_out_long_row(line: int, cells: list[str], width: int, report: Report) -> None:
    if not FOOTNOTE.match(cells[0]):
        raise report.unreadable(
            f"line {line} has {len(cells)} cells, but the header has {width}. Put quotation "
            "marks around a cell that holds the delimiter, or import it with another delimiter.",
            "delimiter",
        )
    report.note_row("left out notes", line, cells[0])


def _fitted(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


class _Pending:
    def __init__(self) -> None:
        self._lines: list[int] = []
        self._rows: list[list[str]] = []
        self._characters = 0

    def add(self, line: int, cells: list[str]) -> bool:
        """Whether the batch is now full."""
        self._lines.append(line)
        self._rows.append(cells)
        self._characters += len("".join(cells))
        return len(self._rows) * len(cells) >= _BATCH_CELLS or self._characters > _BATCH_CHARACTERS

    def flush(self) -> Iterator[Batch]:
        if self._rows:
            batch = Batch(self._lines, list(zip(*self._rows, strict=True)))
            self._lines, self._rows, self._characters = [], [], 0
            yield batch
