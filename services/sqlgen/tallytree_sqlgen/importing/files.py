"""Imports one file, in whichever format it has."""

import re
from dataclasses import dataclass
from pathlib import Path

import duckdb

from tallytree_sqlgen.importing.database import Database
from tallytree_sqlgen.importing.formats.delimited import open_delimited
from tallytree_sqlgen.importing.formats.grid import Grid, Progress
from tallytree_sqlgen.importing.formats.json_lines import open_json_lines
from tallytree_sqlgen.importing.formats.workbooks import read_workbook
from tallytree_sqlgen.importing.listing import format_of
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.importing.report import Report, quoted
from tallytree_sqlgen.importing.tables import import_grid

_DEFAULT_SHEET = re.compile(r"(?:sheet|лист|工作表|tabelle|feuil|hoja) ?\d*", re.IGNORECASE)


@dataclass(frozen=True)
class FileImporter:
    database: Database
    options: FileOptions
    scratch: Path
    progress: Progress
    in_folder: bool

    def add(self, path: Path) -> list[str]:
        """Adds the file's tables, and returns notes."""
        report = Report(path.name)
        try:
            kind = format_of(path)
        except OSError as error:
            raise report.unreadable(f"it can't be opened ({error.strerror}).") from None
        if kind == "workbook":
            return self._add_sheets(path, report)
        known = len(self.database.tables)
        if kind == "parquet":
            self.database.add_parquet(path, report, self.progress)
        else:
            opened = open_json_lines if kind == "json_lines" else open_delimited
            with opened(path, self.options, report, self.progress) as grid:
                self._add_grid(grid)
        for table in self.database.tables[known:]:
            _note_name(table, path.stem, report)
        return report.notes()

    def _add_grid(self, grid: Grid) -> str | None:
        try:
            table = import_grid(grid, self.database, self.options, self.scratch, self.progress)
        except duckdb.OutOfMemoryException:
            raise grid.report.unreadable("it is too wide. Split it by columns.") from None
        if table is None:
            grid.report.note("made no table, because it has no rows of data.")
        return table

    def _add_sheets(self, path: Path, report: Report) -> list[str]:
        reports, tables = [report], {}
        for grid in read_workbook(path, report):
            reports.append(grid.report)
            if table := self._add_grid(grid):
                tables[grid.name] = table
        for index, (sheet, table) in enumerate(tables.items()):
            wanted = sheet
            # The file's name says more than "Sheet1".
            if _DEFAULT_SHEET.fullmatch(sheet) or (self.in_folder and len(tables) == 1):
                wanted = f"{path.stem} {sheet}" if index else path.stem
                table = self.database.rename(table, wanted)
            _note_name(table, wanted, report)
        return [note for own in reports for note in own.notes()]


def _note_name(table: str, wanted: str, report: Report) -> None:
    if table != wanted:
        report.note(f"the table for {quoted(wanted)} is called {quoted(table)}.")
