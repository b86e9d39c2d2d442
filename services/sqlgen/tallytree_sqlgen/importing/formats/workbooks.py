"""Reads Excel and OpenDocument workbooks: a grid for each visible sheet."""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tallytree_sqlgen.importing.cells.numbers import read_number, stored_number
from tallytree_sqlgen.importing.formats.grid import Grid, Row
from tallytree_sqlgen.importing.report import Report, quoted

_NAMES_A_KEY = re.compile(
    r"(?:\b|_)(?:id|no|number|code|year|код|номер|год)\b|号|年", re.IGNORECASE
)
_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,3})([0-9]{1,9})["'][^<>]*(?<!/)>""")
_MOST_CELLS = 20_000_000
_MOST_UNPACKED_BYTES = 2_000_000_000


def read_workbook(path: Path, report: Report) -> Iterator[Grid]:
    try:
        _refuse_vast_sheets(path, report)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            names = []
            for sheet in workbook.sheets_metadata:
                if sheet.visible != SheetVisibleEnum.Visible:
                    report.note(f"left out the hidden sheet {quoted(sheet.name)}.")
                elif sheet.typ == SheetTypeEnum.WorkSheet:
                    names.append(sheet.name)
            for index, name in enumerate(names):
                about = Report(f"{path.name}, sheet {quoted(name)}")
                yield _grid(workbook.get_sheet_by_name(name), about, index, len(names))
    except (CalamineError, BadZipFile, zlib.error, NotImplementedError, RuntimeError):
        raise report.unreadable(
            "it is damaged, has a password or is no workbook. Save it again without a password."
        ) from None


def _refuse_vast_sheets(path: Path, report: Report) -> None:
    """A sheet is read into one rectangle, so a stray cell far out could exhaust the memory."""
    if not is_zipfile(path):
        return
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise report.unreadable("it unpacks to over 2 GB. Save its sheets as CSV.")
        for name in archive.namelist():
            if "worksheets/" not in name.lower():
                continue
            columns, rows, tail = 0, 0, b""
            with archive.open(name) as sheet:
                while chunk := sheet.read(1 << 20):
                    if cells := _FILLED_CELL.findall(tail + chunk):
                        columns = max(columns, *map(_column_number, {own for own, _ in cells}))
                        rows = max(rows, *(int(row) for _, row in cells))
                    tail = chunk[-200:]
            if columns * rows > _MOST_CELLS:
                raise report.unreadable(
                    f"a sheet reaches row {rows:,} and column {columns:,}, which is over "
                    f"{_MOST_CELLS:,} cells. Clear the cells outside the table, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _grid(sheet: CalamineSheet, report: Report, index: int, sheets: int) -> Grid:
    rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < min(bottom, len(rows)) and left < len(rows[top]):
            _fill_down(rows, top, bottom, left, report)
    done = 0

    def numbered() -> Iterator[Row]:
        nonlocal done
        for cells in rows:
            done += 1
            yield done, cells

    def fraction() -> float:
        return (index + done / max(1, len(rows))) / sheets

    return Grid(sheet.name, numbered(), report, fraction)


def _fill_down(rows: list[list[str]], top: int, bottom: int, column: int, report: Report) -> None:
    """A merged label belongs to each of its rows, but a merged amount must be counted once."""
    value = rows[top][column]
    is_key = column == 0 or any(_NAMES_A_KEY.search(row[column]) for row in rows[: min(top, 10)])
    if read_number(value) and not is_key:
        report.note_row("put merged numbers in their first row only", top + 1, value)
        return
    for row in rows[top + 1 : bottom + 1]:
        row[column] = value


def _cell(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits: beyond them is the noise of its arithmetic.
        return stored_number(Decimal(int(value) if value.is_integer() else f"{value:.15g}"))
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return str(value).strip()
