"""Texts that hold the place of a selection's values, so that one query serves for any of them."""

import re
import secrets
from collections.abc import Mapping

from tallytree.errors import InvalidArgument
from tallytree.values import Cell
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.filters.targets import Target
from tallytree_sqlgen.pages.filters.values import Selection, Value
from tallytree_sqlgen.queries import Query

# No plan can hold it, and no user sees it.
_MARK = secrets.token_hex(8)
_STAND_IN = re.compile(rf"{_MARK}x\d+x")
_MOST_TEXTS = 20
_LONGEST_TEXT = 200


def with_stand_ins(
    values: Mapping[str, Value], targets: Mapping[str, Target], catalog: Catalog
) -> tuple[dict[str, Value], dict[str, str]]:
    """The values, and the text that each stand-in has replaced."""
    general, texts = dict(values), dict[str, str]()

    def stand_in(cell: Cell) -> Cell:
        # The compiler must see any text that it might refuse.
        if not (isinstance(cell, str) and cell.isprintable() and len(cell) <= _LONGEST_TEXT):
            return cell
        texts[name := f"{_MARK}x{len(texts)}x"] = cell
        return name

    for key, value in sorted(values.items()):
        cells = value.cells if isinstance(value, Selection) else ()
        if 0 < len(cells) <= _MOST_TEXTS and _holds_text(targets[key], catalog):
            general[key] = Selection(tuple(map(stand_in, cells)))
    return general, texts


def filled(words: str, texts: Mapping[str, str]) -> str:
    return _STAND_IN.sub(lambda found: texts[found[0]], words) if texts else words


def are_only_bound(query: Query) -> bool:
    """Whether the compiler has made nothing of the stand-ins but parameters."""
    others = (
        value for value in map(str, query.parameters.values()) if not _STAND_IN.fullmatch(value)
    )
    return not any(_MARK in text.lower() for text in (query.sql, *query.notes, *others))


def _holds_text(target: Target, catalog: Catalog) -> bool:
    try:
        column = target.column_in(catalog)
    except InvalidArgument:
        return False
    return column.type == "text" and not column.time_storage
