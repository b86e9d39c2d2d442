"""Opens a user's SQLite file without ever changing it, and says what is wrong with a bad one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tallytree_sqlgen.engines.files import LOCK_WAIT_SECONDS, check_file, damaged, locked, unusable


def is_sqlite(path: Path) -> bool:
    with file_errors(path):
        try:
            connect_read_only(path).close()
        except sqlite3.Error as error:
            if error_code(error) == sqlite3.SQLITE_NOTADB:
                return False
            raise
    return True


def connect_read_only(path: Path) -> sqlite3.Connection:
    check_file(path)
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
    connection = sqlite3.connect(uri, uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    try:
        connection.text_factory = lambda text: text.decode(errors="replace")
        connection.execute("PRAGMA query_only = ON")
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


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
                raise unusable(path, "it is not a SQLite database. Refresh the source.") from None
            case sqlite3.SQLITE_CORRUPT:
                raise damaged(path) from None
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                raise locked(path) from None
        raise unusable(path, f"{error}. Check that the server may read it.") from None
