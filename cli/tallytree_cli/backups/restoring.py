"""Restores a backup: all of it or, if anything is wrong, none of it."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition
from tallytree_cli.backups.archive import ArchiveReader, open_archive
from tallytree_cli.backups.folders import place_of, writing_privately
from tallytree_cli.backups.loading import Load
from tallytree_cli.backups.manifest import Manifest
from tallytree_cli.backups.vacancy import in_use, require_empty, require_unused
from tallytree_cli.connecting.home_lock import HomeLock
from tallytree_cli.stores import Store
from tallytree_runtime.home import prepare_home
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.migrations import migrate


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    # The files that were there already, with other contents than the backup's.
    kept: list[Path]


def restore_backup(settings: Settings, stores: Sequence[Store], path: Path) -> Restored:
    with open_archive(path) as archive:
        manifest = archive.manifest
        if manifest.stores.keys() - {store.service for store in stores}:
            raise archive.too_new()
        loads = [Load(archive, store) for store in stores if store.service in manifest.stores]
        places = _places_of_files(settings, archive)
        archive.verify()
        with _holding_home(settings):
            for store in stores:
                require_unused(store)
                if not store.is_missing:
                    with store.connect() as connection, store.explaining():
                        require_empty(store, connection)
            with ExitStack() as undo:
                for store in stores:
                    if store.is_missing:
                        undo.callback(_remove, store)
                with _filled(loads):
                    kept = _put_files(archive, places, undo)
                undo.pop_all()
    return Restored(manifest, kept)


def _places_of_files(settings: Settings, archive: ArchiveReader) -> dict[str, Path]:
    places = {}
    for name in archive.manifest.files:
        if (place := place_of(settings, name)) is None:
            raise archive.damaged(f"{name[:200]} is not a file that a backup holds")
        places[name] = place
    return places


@contextmanager
def _holding_home(settings: Settings) -> Iterator[None]:
    """Keeps `up` from starting meanwhile, and other commands waiting."""
    with ExitStack() as stack:
        try:
            stack.enter_context(HomeLock(prepare_home(settings)).held())
        except FailedPrecondition as refusal:
            raise (
                in_use(str(settings.home)) if refusal.reason == "HOME_IN_USE" else refusal
            ) from None
        yield


@contextmanager
def _filled(loads: Sequence[Load]) -> Iterator[None]:
    """No store is committed until all are full and the caller has done its part."""
    with ExitStack() as stack:
        begun = [(load, stack.enter_context(_transaction(load.store))) for load in loads]
        for load, connection in begun:
            with load.store.explaining():
                require_empty(load.store, connection)
                load.fill(connection)
        yield
        # Last, because MySQL commits as it alters a table.
        for load, connection in begun:
            with load.store.explaining():
                migrate(connection, load.store.service, load.store.migrations)


@contextmanager
def _transaction(store: Store) -> Iterator[sa.Connection]:
    """A service that starts meanwhile waits for it, as for a migration."""
    with store.explaining(), store.backend.migrating() as connection:
        yield connection


def _put_files(archive: ArchiveReader, places: dict[str, Path], undo: ExitStack) -> list[Path]:
    """None is replaced: the one that is there may be newer, as a keys file with a revoked key."""
    kept = []
    for name, place in places.items():
        try:
            if os.path.lexists(place):
                if _checksum(place) != archive.manifest.members[name].sha256:
                    kept.append(place)
                continue
            for folder in reversed([above for above in place.parents if not above.exists()]):
                folder.mkdir(mode=0o700)
                undo.callback(_remove_if_empty, folder)
            with writing_privately(place) as file:
                file.writelines(archive.pieces(name))
            undo.callback(place.unlink, missing_ok=True)
        except OSError as failure:
            raise FailedPrecondition(
                "FILE_UNWRITABLE", f"Can't write {place}: {failure.strerror}. Nothing was restored."
            ) from None
    return kept


def _checksum(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remove(store: Store) -> None:
    store.close()
    for suffix in ("", "-wal", "-shm"):
        Path(f"{store.file}{suffix}").unlink(missing_ok=True)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
