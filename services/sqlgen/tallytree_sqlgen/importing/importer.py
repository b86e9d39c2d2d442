"""Imports a data file, or a folder of them, into one DuckDB file."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tallytree.errors import InvalidArgument, NotFound
from tallytree_sqlgen.importing.full_disk import reporting_full_disk
from tallytree_sqlgen.importing.listing import files_in, skipped_in
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.importing.report import quoted

_MOST_NOTES = 200


@reporting_full_disk()
def import_files(
    location: Path, target: Path, options: FileOptions, progress: Callable[[str, float], None]
) -> tuple[str, ...]:
    """Blocks, replaces `target` only on success, and returns notes for the user.

    `progress` gets a file's name and the fraction of the whole import. It may raise to cancel.
    """
    # Late, because they load DuckDB and every format's reader.
    from tallytree_sqlgen.importing.database import Database
    from tallytree_sqlgen.importing.files import FileImporter

    if not location.exists():
        raise NotFound("DATA_NOT_FOUND", f"There is no file or folder {quoted(location.name)}.")
    files = files_in(location)
    if not files:
        raise _nothing_in(location, "CSV, TSV, Excel, Parquet or JSON Lines file")
    notes = skipped_in(location)
    meter = _Meter(sum(path.stat().st_size for path in files), progress)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".import-", dir=target.parent) as folder:
        scratch = Path(folder)
        with closing(Database(scratch / "data.duckdb")) as database:
            importer = FileImporter(database, options, scratch, meter.advance, location.is_dir())
            for path in files:
                meter.start(path)
                notes += importer.add(path)
            if not database.tables:
                raise _nothing_in(location, "rows of data")
            database.flush()
        progress(files[-1].name, 1)
        (scratch / "data.duckdb").replace(target)
    if len(notes) > _MOST_NOTES:
        # Those about rows come first, so that no row goes without its note.
        notes.sort(key=lambda note: ": left out " not in note)
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more notes like these."]
    return tuple(notes)


def _nothing_in(location: Path, what: str) -> InvalidArgument:
    return InvalidArgument("NOT_A_DATABASE", f"Found no {what} in {quoted(location.name)}.")


class _Meter:
    """Weighs each file by its size, and never goes back."""

    def __init__(self, total: int, progress: Callable[[str, float], None]) -> None:
        self._total, self._progress = max(1, total), progress
        self._name, self._before, self._size, self._fraction = "", 0, 0, 0.0

    def start(self, path: Path) -> None:
        self._before += self._size
        self._name, self._size = path.name, path.stat().st_size
        self.advance(0)

    def advance(self, fraction_of_file: float) -> None:
        reached = (self._before + self._size * fraction_of_file) / self._total
        self._fraction = min(1, max(self._fraction, reached))
        self._progress(self._name, self._fraction)
