"""Opens a user's SQLite file without ever changing it, and says what is wrong with a bad one."""

import os
import sqlite3
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tallytree.errors import InvalidArgument, NotFound, Unavailable

ONLY_SQLITE = "Only SQLite files are read: give the path of one."
_LOCK_WAIT_SECONDS = 5.0
_CLOCK_TICK_SECONDS = 0.02


@dataclass(frozen=True)
class Stamp:
    """Differs after any change to a database. `file` differs once another file has its path."""

    file: tuple[int, int]
    contents: tuple[tuple[int, int], ...]


def stamp_of(path: Path) -> Stamp:
    main = _check_file(path)
    parts = [main]
    with suppress(OSError):
        parts.append(Path(f"{path}-wal").stat())
    # A reader leaves an empty log behind, which is no change.
    contents = tuple((part.st_size, part.st_mtime_ns) for part in parts if part.st_size)
    # File times move in ticks. Let this one pass, or a write later in it would go unnoticed.
    if abs(time.time() - max(modified for _, modified in contents) / 1e9) < _CLOCK_TICK_SECONDS:
        time.sleep(_CLOCK_TICK_SECONDS)
    return Stamp((main.st_dev, main.st_ino), contents)


def connect_read_only(path: Path) -> sqlite3.Connection:
    _check_file(path)
    uri = f"{path.absolute().as_uri()}?mode=ro"
    try:
        return _connect(uri)
    except sqlite3.OperationalError as error:
        # Reading in WAL mode takes side files, which a read-only folder has no room for. Without
        # a log the main file is complete, and can be read alone.
        no_room = error_code(error) in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
        has_log = any(Path(f"{path}-{log}").exists() for log in ("wal", "journal"))
        if not no_room or has_log or os.access(path.parent, os.W_OK):
            raise
        return _connect(f"{uri}&immutable=1")


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
    try:
        connection.text_factory = lambda text: text.decode(errors="replace")
        connection.execute("PRAGMA query_only = ON")
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


def _check_file(path: Path) -> os.stat_result:
    # Only SQLite may open the file: closing it here would drop the locks of every other reader.
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise NotFound(
            "DATA_NOT_FOUND", f"Can't read {path}: there is no such file. Check the path."
        ) from None
    except OSError as error:
        raise _unusable(path, f"{error.strerror}. Check the path and its permissions.") from None
    if stat.S_ISDIR(status.st_mode):
        raise _unusable(path, f"it is a folder. {ONLY_SQLITE}")
    if not stat.S_ISREG(status.st_mode):
        raise _unusable(path, f"it is not an ordinary file. {ONLY_SQLITE}")
    if status.st_size == 0:
        raise _unusable(path, "the file is empty. Choose a database with data.")
    return status


def error_code(error: sqlite3.Error) -> int:
    """The primary result code. Errors that Python raises itself count as SQL errors."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        match error_code(error):
            case sqlite3.SQLITE_NOTADB:
                raise _unusable(path, f"it is not a SQLite database. {ONLY_SQLITE}") from None
            case sqlite3.SQLITE_CORRUPT:
                raise _unusable(path, "the database is damaged. Restore it from a copy.") from None
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                raise Unavailable(
                    "DATA_BUSY", f"Can't read {path}: another program has locked it. Try again."
                ) from None
        raise _unusable(path, f"{error}. Check that the server may read it.") from None


def _unusable(path: Path, why: str) -> InvalidArgument:
    return InvalidArgument("NOT_A_DATABASE", f"Can't read {path}: {why}")
