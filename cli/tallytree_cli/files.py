"""The files that commands read and write."""

import codecs
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_runtime.whole_files import replacing

_DATA_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet"),
    *(".xlsx", ".xlsm", ".xls", ".ods"),
)


def read_input(path: Path) -> bytes:
    """A file, or standard input for "-", as UTF-8 without a byte-order mark."""
    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as failure:
        raise InvalidArgument(
            "FILE_UNREADABLE", f"Can't read {path}: {failure.strerror}."
        ) from None
    # PowerShell writes UTF-16.
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8)


def read_text(path: Path) -> str:
    try:
        return read_input(path).decode()
    except UnicodeDecodeError:
        raise InvalidArgument("INVALID_TEXT", f"Can't read {path}: it is not UTF-8.") from None


def require_writable(path: Path, *, as_table: bool = False) -> None:
    """Find out before the work, not after it. Only a table may replace a CSV file."""
    try:
        why = _obstacle(Path(os.path.realpath(path)), as_table)
    except OSError as failure:
        why = failure.strerror
    if why:
        raise InvalidArgument("FILE_UNWRITABLE", f"Can't write {path}: {why}.")


def _obstacle(path: Path, as_table: bool) -> str | None:
    if not path.parent.is_dir():
        return f"there is no folder {path.parent}"
    if path.exists():
        if not path.is_file():
            return "it is a folder" if path.is_dir() else "it is not an ordinary file"
        if not os.access(path, os.W_OK):
            return "it is read-only"
        with path.open("rb") as existing:
            start = existing.read(16)
        # One slip of tab completion would otherwise replace the user's data with its page.
        if start == b"SQLite format 3\0" or start[8:12] == b"DUCK":
            return "it is a database"
        suffix = path.suffix.lower()
        if start and suffix in _DATA_SUFFIXES and not (as_table and suffix == ".csv"):
            return "it is a data file"
    tempfile.TemporaryFile(dir=path.parent).close()
    return None


def write_whole(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    target = Path(os.path.realpath(path))
    try:
        with replacing(target, mode=0o666) as file:
            if target.exists():
                shutil.copymode(target, file.name)
            file.write(content.encode() if isinstance(content, str) else content)
    except OSError as failure:
        raise FailedPrecondition(
            "FILE_UNWRITABLE", f"Can't write {path}: {failure.strerror}."
        ) from None
