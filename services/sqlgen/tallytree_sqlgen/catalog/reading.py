"""Reads a database's catalog."""

from contextlib import closing
from pathlib import Path
from threading import Event

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.building import build_catalog
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.engines.sqlite.files import connect_read_only, file_errors
from tallytree_sqlgen.engines.sqlite.inspector import SqliteInspector


def read_sqlite_catalog(path: Path, stop: Event | None = None) -> Catalog:
    """Setting `stop` from another thread makes the reading fail soon."""
    with file_errors(path), closing(connect_read_only(path)) as connection:
        catalog = build_catalog(SqliteInspector(connection, stop or Event()))
    if not catalog.tables:
        raise InvalidArgument(
            "NOT_A_DATABASE", f"Can't use {path}: it has no tables. Choose a database with data."
        )
    return catalog
