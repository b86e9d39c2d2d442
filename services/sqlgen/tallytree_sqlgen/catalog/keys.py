"""Infers the relationships that a database does not declare.

A name only nominates a target. It has to be unique, hold the values, and have no equal rival.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tallytree_sqlgen.catalog.model import Relationship
from tallytree_sqlgen.catalog.naming import name_words, singular_words, word_set
from tallytree_sqlgen.catalog.profiles import Cell, ColumnProfile, Inspector, TableProfile
from tallytree_sqlgen.catalog.roles import AMOUNT_WORDS, CALENDAR_WORDS, KEY_WORDS

_PROBED_VALUES = 500
_MOST_RIVALS = 5
# The share of a column's values that the target must hold: the weaker the name, the more.
_NAMES_TABLE, _SHARES_NAME, _VALUES_ALONE = 0.5, 0.7, 0.9
_GENERIC_NAMES = KEY_WORDS - {"sku", "артикул"} | word_set(
    "name title label type kind status value number no 编号 名称 название"
)
_TABLE_PREFIXES = word_set("tbl t dim d")
_CODE = re.compile(r"(?=.*[A-Z])[A-Z0-9_.-]{2,24}|(?=.*\d)(?=.*[a-z])[\w.-]{4,40}")


@dataclass(frozen=True, eq=False)
class _Place:
    table: TableProfile
    column: ColumnProfile

    @property
    def words(self) -> tuple[str, ...]:
        return singular_words(self.table.bare_name(self.column.name))

    @property
    def table_name(self) -> str:
        words = singular_words(self.table.name)
        return "".join(words[1:] if words[1:] and words[0] in _TABLE_PREFIXES else words)

    @property
    def identifies_rows(self) -> bool:
        key = self.table.primary_key or (self.table.columns[0].name,)
        return self.column.unique and key == (self.column.name,)

    @property
    def is_named_as_key(self) -> bool:
        # Such as "custkey", which is written as one word.
        is_run_on = self.column.type == "integer" and self.column.name.lower().endswith("key")
        is_key_word = bool(KEY_WORDS.intersection(self.words[-1:]))
        return is_key_word or is_run_on or self.column.name.endswith("编号")

    @property
    def may_be_amount(self) -> bool:
        """Such as a `rating`, or a number of `tickets`, whose values any ids hold by chance."""
        last = name_words(self.column.name)[-1]
        return self.words[-1] in AMOUNT_WORDS or (last != self.words[-1] and last.endswith("s"))


class _Targets:
    """Indexes the possible targets, so that the work grows with the columns and not their pairs."""

    def __init__(self, places: list[_Place]) -> None:
        self.by_reference: dict[str, list[_Place]] = defaultdict(list)
        self.by_table: dict[str, list[_Place]] = defaultdict(list)
        self.by_name: dict[str, list[_Place]] = defaultdict(list)
        self.by_code: dict[Cell, list[_Place]] = defaultdict(list)
        for place in places:
            if place.column.unique and not place.table.is_view:
                self._add(place)

    def _add(self, place: _Place) -> None:
        if not (place.identifies_rows or place.is_named_as_key):
            return
        name, table = "".join(place.words), place.table_name
        self.by_reference[name if name.startswith(table) else table + name].append(place)
        if place.column.type == "text" and name != table:
            self.by_reference[table].append(place)
        if place.identifies_rows and (place.table.primary_key or place.is_named_as_key):
            self.by_table[table].append(place)
        if name not in _GENERIC_NAMES and (place.is_named_as_key or place.column.type == "text"):
            self.by_name[name].append(place)
        if _holds_codes(place.column):
            for value in place.column.values:
                self.by_code[value].append(place)

    def nominees(self, source: _Place) -> Iterator[tuple[list[_Place], float]]:
        """Groups of equally likely targets, the likeliest first, with the overlap each needs."""
        words = source.words
        if words == ("parent", "id"):
            own = self.by_reference.get(source.table_name + "id", [])
            yield [place for place in own if place.table is source.table], _NAMES_TABLE
        # A reference may have a qualifier in front, as billing_customer_id has.
        for start in range(len(words) if source.is_named_as_key else 1):
            yield self.by_reference.get("".join(words[start:]), []), _NAMES_TABLE
        if source.identifies_rows:
            return
        yield self.by_name.get("".join(words), []), _SHARES_NAME
        if source.column.type == "integer" and not source.may_be_amount:
            yield self.by_table.get("".join(words), []), _VALUES_ALONE
        if _holds_codes(source.column) and not source.column.unique:
            holders = (self.by_code.get(value, []) for value in source.column.values[:3])
            yield list(dict.fromkeys(place for group in holders for place in group)), _VALUES_ALONE


def infer_keys(
    tables: Sequence[TableProfile], declared: Sequence[Relationship], inspector: Inspector
) -> list[Relationship]:
    places = [_Place(table, column) for table in tables for column in table.columns]
    places = [place for place in places if _may_be_key(place)]
    targets = _Targets(places)
    taken = {(key.table, column) for key in declared for column in key.columns}
    keys = []
    for source in places:
        if (source.table.name, source.column.name) in taken:
            continue
        if target := _find_target(source, targets, inspector):
            keys.append(
                Relationship(
                    source.table.name,
                    (source.column.name,),
                    target.table.name,
                    (target.column.name,),
                    inferred=True,
                )
            )
    return keys


def _may_be_key(place: _Place) -> bool:
    column = place.column
    whole = column.type in ("real", "decimal") and place.is_named_as_key
    return (
        (column.type in ("integer", "text", "binary") or whole)
        and bool(column.values and place.words)
        and place.words[-1] not in CALENDAR_WORDS
    )


def _holds_codes(column: ColumnProfile) -> bool:
    """Whether the values are too particular to turn up in another column by chance."""
    values = [str(value) for value in column.values[:100] if value != ""]
    if column.type != "text" or len(values) < 3:
        return False
    codes = [value for value in values if _CODE.fullmatch(value)]
    telling = len(codes) >= 10 or all(len(code) > 2 for code in codes)
    return len(codes) >= 0.9 * len(values) and telling


def _find_target(source: _Place, targets: _Targets, inspector: Inspector) -> _Place | None:
    for nominees, needed in targets.nominees(source):
        if source in nominees and needed == _NAMES_TABLE:
            return None  # It is named for its own table: others refer to it.
        rivals = [
            target
            for target in nominees
            if target.table is not source.table or needed == _NAMES_TABLE
            if (target.column.type == "text") == (source.column.type == "text")
        ]
        if len(rivals) > _MOST_RIVALS:
            return None
        found = [target for target in rivals if _overlap(source, target, inspector) >= needed]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _overlap(source: _Place, target: _Place, inspector: Inspector) -> float:
    values = [value for value in source.column.values if value != ""]
    probed = values[:: len(values) // _PROBED_VALUES + 1]
    present = inspector.count_present(target.table.name, target.column.name, probed)
    return present / max(len(probed), 1)
