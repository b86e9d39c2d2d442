"""Turns a grid into a table: one pass learns the types from every row, and the next stores them."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from tallytree_sqlgen.importing.cells.columns import is_named_as_date, type_columns
from tallytree_sqlgen.importing.cells.conventions import Conventions
from tallytree_sqlgen.importing.cells.profile import Profile
from tallytree_sqlgen.importing.database import Database
from tallytree_sqlgen.importing.formats.grid import Grid, Progress
from tallytree_sqlgen.importing.layout.body import Batch, plain_batches, sorted_batches
from tallytree_sqlgen.importing.layout.doubts import MOST_ROWS, note_doubts
from tallytree_sqlgen.importing.layout.header import distinct_names, split_header
from tallytree_sqlgen.importing.layout.suspects import Judge
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.importing.report import Report, quoted

_FIRST_PASS = 0.6


def import_grid(
    grid: Grid, database: Database, options: FileOptions, scratch: Path, progress: Progress
) -> str | None:
    """The name of the new table, or None if the grid has no rows of data."""
    headings, batches = _lay_out(grid)
    profiles = [
        Profile(name, day_numbers=set() if is_named_as_date(name) else None)
        for name in distinct_names(headings, "column")
    ]
    conventions = Conventions(profiles, options, grid.report, grid.favours_point)
    with TemporaryFile(dir=scratch) as file:
        spool = _Spool(file)
        last_data_line = 0
        for batch in batches:
            spool.add(batch)
            if not batch.suspicion:
                _observe(profiles, batch)
                last_data_line = batch.lines[-1]
            progress(grid.fraction() * _FIRST_PASS)
        dropped: set[int] = set()
        if spool.suspects:
            replayed = spool.replay(lambda _: progress(grid.fraction() * _FIRST_PASS))
            dropped = Judge(conventions, last_data_line, grid.report).lines_to_drop(replayed)
            for batch in spool.replay_suspects():
                if batch.lines[0] not in dropped:
                    _observe(profiles, batch)
        kept = _columns_to_keep(headings, profiles)
        if spool.rows == len(dropped) or not kept:
            return None
        columns = type_columns(profiles, conventions, grid.report)
        _note_new_names(headings, profiles, kept, grid.report)
        if grid.header is None and spool.rows <= MOST_ROWS:
            data = [b for b in spool.replay(lambda _: None) if b.lines[0] not in dropped]
            note_doubts(data, columns, grid.report)
        second_pass = spool.replay(
            lambda done: progress(grid.fraction() * (_FIRST_PASS + done * (1 - _FIRST_PASS)))
        )
        converted = (
            [columns[index].convert(batch.columns[index]) for index in kept]
            for batch in second_pass
            if batch.lines[0] not in dropped
        )
        types = {columns[index].name: columns[index].sql_type for index in kept}
        return database.add_rows(grid.name, types, converted, spool.rows - len(dropped))


def _lay_out(grid: Grid) -> tuple[list[str], Iterator[Batch]]:
    if grid.header is not None:
        return grid.header, plain_batches(grid.rows)
    header, rows = split_header(grid.rows, grid.report)
    return header.names, sorted_batches(rows, header, grid.report)


def _observe(profiles: list[Profile], batch: Batch) -> None:
    for profile, cells in zip(profiles, batch.columns, strict=True):
        profile.observe(cells, batch.lines)


def _columns_to_keep(headings: list[str], profiles: list[Profile]) -> list[int]:
    """All but those with neither a heading nor a value."""
    return [i for i, own in enumerate(profiles) if headings[i] or own.kinds or own.markers]


def _note_new_names(
    headings: list[str], profiles: list[Profile], kept: list[int], report: Report
) -> None:
    for index in kept if any(headings) else ():
        name = profiles[index].name
        if not headings[index] or headings.index(headings[index]) != index:
            why = "repeats a heading" if headings[index] else "has no heading"
            report.note(f"column {index + 1} {why}, so it is called {quoted(name)}.")


class _Spool:
    """Keeps batches on disk between the passes."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.rows = 0
        # Where each suspect row starts in the file.
        self.suspects: list[int] = []

    def add(self, batch: Batch) -> None:
        if batch.suspicion:
            self.suspects.append(self._file.tell())
        pickle.dump(batch, self._file, pickle.HIGHEST_PROTOCOL)
        self.rows += len(batch.lines)

    def replay(self, progress: Progress) -> Iterator[Batch]:
        self._file.seek(0)
        done = 0
        while done < self.rows:
            batch = pickle.load(self._file)
            yield batch
            done += len(batch.lines)
            progress(done / self.rows)

    def replay_suspects(self) -> Iterator[Batch]:
        for position in self.suspects:
            self._file.seek(position)
            yield pickle.load(self._file)
