"""What a database declares about its tables, before any row is read."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tallytree_sqlgen.catalog.model import ColumnType, Relationship, TimeStorage

TypeMeaning = tuple[ColumnType, TimeStorage | None]


@dataclass(frozen=True)
class ColumnLayout:
    name: str
    declared_type: str
    type: ColumnType
    time_storage: TimeStorage | None
    nullable: bool
    # Set for real text. Other types that count as text, such as UUIDs and JSON, need a cast.
    collation: str | None = None

    @property
    def family(self) -> tuple[str, str]:
        """Columns of one family can be joined, and agree on which values are equal."""
        if self.type in ("integer", "real", "decimal"):
            return "number", ""
        if self.type == "text" and self.collation is not None:
            return "text", self.collation
        return self.type, self.declared_type


@dataclass
class TableLayout:
    name: str
    is_view: bool
    columns: dict[str, ColumnLayout] = field(default_factory=dict)
    primary_key: tuple[str, ...] = ()
    # Only those that the database enforces on every row.
    unique_keys: list[tuple[str, ...]] = field(default_factory=list)
    foreign_keys: list[Relationship] = field(default_factory=list)
    # A view's text.
    definition: str = ""

    def is_unique(self, columns: Iterable[str]) -> bool:
        return any(map(set(columns).issuperset, self.unique_keys))


Layouts = Mapping[str, TableLayout]


def add_keys(tables: Layouts, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row is one column of a key, in the key's order.

    It holds the table, the key's name, its kind ("p" for primary, "u" for unique or "f" for
    foreign), the column and, for a foreign key, the target's table and column.
    """
    keys = defaultdict(list)
    for name, key, kind, column, target, target_column in rows:
        keys[name, key, kind, target].append((column, target_column))
    for (name, _, kind, target), pairs in keys.items():
        columns, referred = zip(*pairs, strict=True)
        if not _has(tables, name, columns):
            continue
        table = tables[name]
        if kind == "p":
            table.primary_key = columns
        if kind != "f":
            table.unique_keys.append(columns)
        elif _has(tables, target, referred):
            table.foreign_keys.append(Relationship(name, columns, target, referred))


def fingerprint_of(tables: Layouts) -> str:
    described = repr([tables[name] for name in sorted(tables)])
    return hashlib.sha256(described.encode()).hexdigest()[:32]


def _has(tables: Layouts, name: str, columns: Iterable[str]) -> bool:
    return name in tables and all(column in tables[name].columns for column in columns)
