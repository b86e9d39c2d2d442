"""Reads Excel and OpenDocument workbooks: a grid for each visible sheet."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from pathlib import Path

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


def read_workbook(path: Path, report: Report) -> Iterator[Grid]:
    try:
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
    except CalamineError:
        raise report.unreadable(
            "it is damaged, has a password or is no workbook. Save it again without a password."
        ) from None


def _grid(sheet: CalamineSheet, report: Report, index: int, sheets: int) -> Grid:
    rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < min(bottom, len(rows)) and left < len(rows[top]):
            _fill_down(rows, top, bottom, left, report)
    done = 0

    def numbered() -> Iterator[Row]:
        nonlocal done
        for done, cells in enumerate(rows, 1):
            yield done, cells

    def fraction() -> float:
        return (index + done / max(1, len(rows))) / sheets

    return Grid(sheet.name, numbered(), report, fraction, stores_numbers=True)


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
