"""Imports one file, in whichever format it has."""

import re
from pathlib import Path

from tallytree_sqlgen.importing.database import Database
from tallytree_sqlgen.importing.formats.delimited import open_delimited
from tallytree_sqlgen.importing.formats.grid import Progress
from tallytree_sqlgen.importing.formats.json_lines import open_json_lines
from tallytree_sqlgen.importing.formats.workbooks import read_workbook
from tallytree_sqlgen.importing.listing import format_of
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.importing.report import Report
from tallytree_sqlgen.importing.tables import import_grid

_DEFAULT_SHEET = re.compile(r"(?:sheet|лист|工作表|tabelle|feuil|hoja) ?\d*", re.IGNORECASE)
_EMPTY = "made no table, because it has no rows of data."


def import_file(
    path: Path, database: Database, options: FileOptions, scratch: Path, progress: Progress
) -> list[str]:
    """Adds its tables, and returns notes."""
    report = Report(path.name)
    try:
        kind = format_of(path)
    except OSError as error:
        raise report.unreadable(f"it can't be opened ({error.strerror}).") from None
    if kind == "workbook":
        return _import_sheets(path, database, options, scratch, report, progress)
    if kind == "parquet":
        database.add_parquet(path, report, progress)
    else:
        opened = open_json_lines if kind == "json_lines" else open_delimited
        with opened(path, options, report, progress) as grid:
            if not import_grid(grid, database, options, scratch, progress):
                report.note(_EMPTY)
    return report.notes()


def _import_sheets(
    path: Path,
    database: Database,
    options: FileOptions,
    scratch: Path,
    report: Report,
    progress: Progress,
) -> list[str]:
    notes, tables = [], {}
    for grid in read_workbook(path, report):
        if table := import_grid(grid, database, options, scratch, progress):
            tables[grid.name] = table
        else:
            grid.report.note(_EMPTY)
        notes += grid.report.notes()
    # The file's name says more than "Sheet1".
    for sheet, table in tables.items():
        if _DEFAULT_SHEET.fullmatch(sheet):
            database.rename(
                table, path.stem if table == next(iter(tables.values())) else f"{path.stem} {sheet}"
            )
    return report.notes() + notes
