"""Finds a source's semantic layer, and keeps catalogs that have theirs applied."""

import os
from functools import lru_cache
from pathlib import Path

import structlog

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.semantics.document import MOST_BYTES
from tallytree_sqlgen.semantics.layer import Layer, read_layer
from tallytree_sqlgen.semantics.rules import loose_join_advice
from tallytree_sqlgen.sources.model import Source

log = structlog.get_logger()


def check_layer(catalog: Catalog, text: str) -> None:
    """For a layer that is being set. In one that is in force, a loose join only closes a table."""
    rules = read_layer(catalog, text).rules
    if advice := rules and loose_join_advice(rules):
        raise InvalidArgument("INVALID_SEMANTIC_LAYER", advice)


@lru_cache(maxsize=32)
def layered(catalog: Catalog, text: str) -> Layer:
    """The same object each time, since the planners keep what they derive beside its catalog."""
    layer = read_layer(catalog, text)
    if advice := layer.rules and loose_join_advice(layer.rules):
        log.warning("a table is closed to restricted users", why=advice)
    return layer


def layer_in_force(source: Source, catalog: Catalog, text: str, file: Path | None) -> Layer:
    """Fails sooner than show what a layer that no longer fits was meant to hide."""
    try:
        return layered(catalog, text)
    except InvalidArgument as error:
        raise _unusable(source, file, error.message) from None


def layer_file(source: Source) -> Path | None:
    """NAME.tallytree.yaml beside the data, if there is one."""
    data = source.place
    if source.upload or not isinstance(data, Path):
        return None
    return file if os.path.lexists(file := layer_path(data)) else None


def layer_path(data: Path) -> Path:
    return data.parent / f"{data.name if data.is_dir() else data.stem}.tallytree.yaml"


def read_layer_file(source: Source, file: Path) -> str:
    try:
        if not file.is_file() or file.stat().st_size > MOST_BYTES:
            raise _unusable(source, file, "It is too large, or no ordinary file.")
        return file.read_text("utf-8-sig")
    except OSError as error:
        raise _unusable(source, file, f"{error.strerror}.") from None
    except UnicodeDecodeError:
        raise _unusable(source, file, "It is not in UTF-8.") from None


def _unusable(source: Source, file: Path | None, why: str) -> FailedPrecondition:
    return FailedPrecondition(
        "SEMANTIC_LAYER_UNUSABLE",
        f"Can't use {source.name!r} until {file or 'its semantic layer'} is corrected or "
        f"removed. {why}",
    )
