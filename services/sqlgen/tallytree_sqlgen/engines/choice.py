"""Finds the engine for a file or a URL. A driver is imported only when it is needed."""

from pathlib import Path

from tallytree_sqlgen.engines.engine import Engine
from tallytree_sqlgen.engines.files import unusable
from tallytree_sqlgen.engines.sqlite.engine import SqliteFile
from tallytree_sqlgen.engines.sqlite.files import is_sqlite
from tallytree_sqlgen.engines.urls import ServerUrl


def kind_of(path: Path) -> str:
    """By its content: "sqlite", "duckdb", or "files" for what would have to be imported."""
    if path.is_dir():
        return "files"
    if is_sqlite(path):
        return "sqlite"
    try:
        with path.open("rb") as file:
            header = file.read(20)
    except OSError as error:
        raise unusable(path, f"{error.strerror}. Check its permissions.") from None
    # A checksum, the mark, and a version number, whose zeros no text file has.
    return "duckdb" if header[8:12] == b"DUCK" and header.endswith(b"\0\0") else "files"


def file_engine(kind: str, path: Path) -> Engine:
    if kind == "sqlite":
        return SqliteFile(path)
    from tallytree_sqlgen.engines.typed.duckdb_file import DuckdbFile

    return DuckdbFile(path)


def server_engine(url: ServerUrl, *, by_operator: bool) -> Engine:
    """Only the operator's URL is completed from this machine's environment and files."""
    if url.kind == "postgresql":
        from tallytree_sqlgen.engines.typed.postgres import Postgres

        return Postgres(url, by_operator)
    if url.kind == "trino":
        from tallytree_sqlgen.engines.typed.trino.engine import Trino

        return Trino(url, by_operator)
    from tallytree_sqlgen.engines.typed.mysql import Mysql

    return Mysql(url)
