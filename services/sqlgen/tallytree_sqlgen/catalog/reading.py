"""Reads a database's catalog."""

from pathlib import Path
from threading import Event

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.building import build_catalog
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.engines.engine import Engine
from tallytree_sqlgen.engines.sqlite.engine import SqliteFile


def read_catalog(engine: Engine, stop: Event | None = None) -> Catalog:
    """Setting `stop` from another thread makes the reading fail soon."""
    with engine.inspect(stop or Event()) as inspector:
        catalog = build_catalog(inspector)
    if not catalog.tables:
        raise InvalidArgument(
            "NOT_A_DATABASE",
            f"Can't use {engine.location}: it has no tables that can be read. "
            "Choose a database or a schema with data.",
        )
    return catalog


def read_sqlite_catalog(path: Path) -> Catalog:
    return read_catalog(SqliteFile(path))
