"""A DuckDB that can read one file and nothing else. It exists only while a statement runs."""

import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import duckdb

from tallytree.errors import TallytreeError
from tallytree_sqlgen.engines import files
from tallytree_sqlgen.quoting import quote

Connection = duckdb.DuckDBPyConnection

# For each query. Beyond this it sorts and groups on disk.
_MEGABYTES = 512
_THREADS = 4
_RESERVED_NAMES = ("memory", "main", "system", "temp", "information_schema", "pg_catalog")


def threads_for(queries: int) -> int:
    return min(_THREADS * queries, os.cpu_count() or 1)


class Instance:
    """Up to so many `queries` share it at a time, and with it the blocks that each has read."""

    def __init__(self, path: Path, queries: int) -> None:
        self._path = path
        self._queries = queries
        self._lock = threading.Lock()
        self._idle: list[Connection] = []
        self._opened = ExitStack()
        self._users = 0

    @contextmanager
    def connection(self, seconds: float) -> Iterator[Connection]:
        """The first to ask sets the time limit of every statement."""
        with self._lock:
            if not self._users:
                self._open(seconds)
            connection = self._idle.pop()
            self._users += 1
        try:
            yield connection
        finally:
            with self._lock:
                self._idle.append(connection)
                self._users -= 1
                if not self._users:
                    self._opened.close()

    def _open(self, seconds: float) -> None:
        files.check_file(self._path)
        with ExitStack() as stack:
            spill = stack.enter_context(tempfile.TemporaryDirectory(prefix="tallytree-"))
            settings: dict[str, str | bool | int | float | list[str]] = {
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "memory_limit": f"{_MEGABYTES * self._queries}MB",
                "threads": threads_for(self._queries),
                "temp_directory": spill,
            }
            # Connections to a path share one instance, which would outlive a replaced file.
            first = stack.enter_context(closing(duckdb.connect(":memory:", config=settings)))
            name = self._attach(first)
            others = (stack.enter_context(closing(first.cursor())) for _ in range(1, self._queries))
            self._idle = [first, *others]
            for connection in self._idle:
                connection.execute(
                    f"USE {name}.main; SET TimeZone = 'UTC'; SET enable_progress_bar = false;"
                    f"SET max_execution_time = {max(1, round(seconds * 1000))}"
                )
            first.execute(
                "DETACH memory; SET enable_external_access = false; SET lock_configuration = true"
            )
            self._opened = stack.pop_all()

    def _attach(self, connection: Connection) -> str:
        """Returns its name in SQL. Its views may call it by its file's name."""
        stem = self._path.name.lstrip(".").partition(".")[0]
        plain = stem if stem and stem.lower() not in _RESERVED_NAMES else f"{stem}_db"
        name, path = quote(plain), str(self._path).replace("'", "''")
        deadline = time.monotonic() + files.LOCK_WAIT_SECONDS
        while True:
            try:
                connection.execute(f"ATTACH '{path}' AS {name} (TYPE duckdb, READ_ONLY)")
                return name
            except duckdb.Error as error:
                why = str(error).replace(str(self._path), "")
            if not re.search("set lock|file handle conflict|another process", why):
                raise self._unreadable(why)
            if time.monotonic() > deadline:
                raise files.locked(self._path)
            time.sleep(0.1)

    def _unreadable(self, why: str) -> TallytreeError:
        if "version" in why:
            return files.unusable(self._path, "another version of DuckDB wrote it. Export it anew.")
        if "not a valid DuckDB" in why:
            return files.unusable(self._path, "it is no longer a DuckDB database. Refresh it.")
        if "Permission denied" in why or "encrypted" in why:
            return files.unusable(self._path, "it is protected. Check that the server may read it.")
        return files.damaged(self._path)
