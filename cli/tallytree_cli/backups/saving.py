"""Writes a backup."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition, InvalidArgument, TallytreeError
from tallytree_cli.backups.archive import MAX_LINE_BYTES, PIECE_BYTES, ArchiveWriter, open_archive
from tallytree_cli.backups.folders import find_files, writing_privately
from tallytree_cli.backups.manifest import Manifest, SavedStore, SavedTable, table_member
from tallytree_cli.backups.rows import encode_row
from tallytree_cli.backups.schemas import require_tables
from tallytree_cli.backups.snapshots import Snapshot, take_snapshots
from tallytree_cli.files import require_writable
from tallytree_cli.stores import Store
from tallytree_runtime.failures import FULL_DISK_CODES
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.backends.interface import disk_full


def save_backup(settings: Settings, stores: Sequence[Store], path: Path) -> Manifest:
    require_writable(path)
    _require_replaceable(path)
    target = Path(os.path.realpath(path))
    try:
        with writing_privately(target) as file, ZipFile(file, "w") as zipped:
            archive = ArchiveWriter(zipped)
            with take_snapshots(stores) as snapshots:
                if not snapshots:
                    raise _nothing_stored(stores)
                saved = {each.store.service: _save_store(archive, each) for each in snapshots}
            # After the stores, so that a file which a finished run wrote is there.
            for name, source in find_files(settings):
                if source.resolve() != target:
                    _save_file(archive, name, source)
            return archive.finish(saved)
    except OSError as failure:
        if failure.errno in FULL_DISK_CODES:
            raise disk_full(str(path)) from None
        raise _failed(f"{failure.strerror} ({failure.filename or path})") from None


def _save_store(archive: ArchiveWriter, snapshot: Snapshot) -> SavedStore:
    tables = {}
    with snapshot.store.explaining():
        schema = require_tables(snapshot.store, snapshot.connection, snapshot.revision)
    for table in schema:
        saved = tables[table.name] = SavedTable(columns=table.columns.keys(), rows=0)
        archive.add(
            table_member(snapshot.store.service, table.name), _lines(snapshot, table, saved)
        )
    return SavedStore(revision=snapshot.revision, tables=tables)


def _lines(snapshot: Snapshot, table: sa.Table, tally: SavedTable) -> Iterator[bytes]:
    for row in snapshot.rows(table):
        if len(line := encode_row(row)) > MAX_LINE_BYTES:
            raise _failed(f"a row of {table.name} is over {MAX_LINE_BYTES >> 20} MiB")
        tally.rows += 1
        yield line


def _save_file(archive: ArchiveWriter, name: str, source: Path) -> None:
    try:
        name.encode()
        file = source.open("rb")
    except UnicodeEncodeError:
        raise _failed(f"the name of {source} is not UTF-8. Rename it") from None
    except FileNotFoundError:
        return
    with file:
        archive.add(name, iter(partial(file.read, PIECE_BYTES), b""))


def _require_replaceable(path: Path) -> None:
    if path.exists() and path.stat().st_size:
        try:
            with open_archive(path):
                pass
        except TallytreeError:
            raise InvalidArgument(
                "FILE_UNWRITABLE",
                f"Won't replace {path}: it is not a backup that this version can read. "
                "Choose another name.",
            ) from None


def _nothing_stored(stores: Sequence[Store]) -> FailedPrecondition:
    return FailedPrecondition(
        "NOTHING_TO_BACK_UP",
        f"There is nothing to back up: Tallytree has not written {stores[0].backend.place} or any "
        "other store. Give this command the server's TALLYTREE_HOME or TALLYTREE_DATABASE_URL.",
    )


def _failed(why: str) -> FailedPrecondition:
    return FailedPrecondition("BACKUP_FAILED", f"No backup was written: {why}.")
