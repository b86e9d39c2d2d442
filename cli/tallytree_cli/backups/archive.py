"""A backup's ZIP file. Members are written and read a piece at a time."""

import hashlib
import lzma
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from pydantic import ValidationError

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_cli.backups.manifest import (
    FORMAT,
    MANIFEST,
    VERSION,
    Heading,
    Manifest,
    Member,
    SavedStore,
)

PIECE_BYTES = 1024 * 1024
# For a row and for the manifest, which are held whole. No store takes a row of nearly this size.
MAX_LINE_BYTES = 256 * PIECE_BYTES

# What zipfile raises depends on which byte is wrong.
_DAMAGE = (
    *(BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError),
)


class ArchiveWriter:
    def __init__(self, archive: ZipFile) -> None:
        self._zip = archive
        self._created = datetime.now(UTC).replace(microsecond=0)
        self._members: dict[str, Member] = {}

    def add(self, name: str, pieces: Iterable[bytes]) -> None:
        digest, size = hashlib.sha256(), 0
        with self._open(name) as member:
            for piece in pieces:
                digest.update(piece)
                size += member.write(piece)
        self._members[name] = Member(size=size, sha256=digest.hexdigest())

    def finish(self, stores: dict[str, SavedStore]) -> Manifest:
        manifest = Manifest(
            format=FORMAT,
            version=VERSION,
            tallytree=version("tallytree"),
            created=self._created,
            stores=stores,
            members=self._members,
        )
        with self._open(MANIFEST) as member:
            member.write(manifest.model_dump_json(indent=1).encode())
        return manifest

    def _open(self, name: str) -> IO[bytes]:
        entry = ZipInfo(name, self._created.timetuple()[:6])
        entry.compress_type = ZIP_DEFLATED
        return self._zip.open(entry, "w", force_zip64=True)


class ArchiveReader:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path = path
        self._zip = archive
        self.manifest = self._read_manifest()

    def verify(self) -> None:
        """Read every member, so that damage is found before anything is changed."""
        if sorted(self._zip.namelist()) != sorted([MANIFEST, *self.manifest.members]):
            raise self.damaged("its contents are not those that its manifest lists")
        for name, member in self.manifest.members.items():
            digest = hashlib.sha256()
            if self._zip.getinfo(name).file_size == member.size:
                for piece in self.pieces(name):
                    digest.update(piece)
            if digest.hexdigest() != member.sha256:
                raise self.damaged(f"{name} does not match its checksum")

    def pieces(self, name: str) -> Iterator[bytes]:
        with self._open(name) as member:
            while piece := member.read(PIECE_BYTES):
                yield piece

    def lines(self, name: str) -> Iterator[bytes]:
        with self._open(name) as member:
            while line := member.readline(MAX_LINE_BYTES):
                yield line

    def damaged(self, why: str) -> FailedPrecondition:
        return _damaged(self.path, why)

    def too_new(self) -> FailedPrecondition:
        return FailedPrecondition(
            "BACKUP_TOO_NEW",
            f"A newer Tallytree ({self._written_by}) wrote {self.path}, and this is "
            f"{version('tallytree')}. Upgrade Tallytree to restore it.",
        )

    def _read_manifest(self) -> Manifest:
        if MANIFEST not in self._zip.namelist():
            raise _damaged(self.path, "it is not a Tallytree backup")
        with self._open(MANIFEST) as member:
            text = member.read(MAX_LINE_BYTES)
        try:
            heading = Heading.model_validate_json(text)
            if heading.format != FORMAT:
                raise _damaged(self.path, "it is not a Tallytree backup")
            self._written_by = heading.tallytree[:40]
            if heading.version > VERSION:
                raise self.too_new()
            return Manifest.model_validate_json(text)
        except ValidationError as invalid:
            where = " ".join(str(part) for part in invalid.errors()[0]["loc"] if part != "[key]")
            raise self.damaged(f"its manifest is not valid ({where[:200] or 'JSON'})") from None

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        try:
            with self._zip.open(name) as member:
                yield member
        except _DAMAGE:
            raise self.damaged(f"{name} can't be read") from None


@contextmanager
def open_archive(path: Path) -> Iterator[ArchiveReader]:
    try:
        file = path.open("rb")
    except OSError as failure:
        raise InvalidArgument(
            "FILE_UNREADABLE", f"Can't read {path}: {failure.strerror}."
        ) from None
    with file:
        try:
            archive = ZipFile(file)
        except _DAMAGE:
            raise _damaged(path, "it is cut short, or is not a Tallytree backup") from None
        with archive:
            yield ArchiveReader(path, archive)


def _damaged(path: Path, why: str) -> FailedPrecondition:
    return FailedPrecondition(
        "BACKUP_DAMAGED", f"Can't restore {path}: {why}. Nothing was changed. Use another copy."
    )
