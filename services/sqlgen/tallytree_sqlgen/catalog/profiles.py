"""What an engine reports about a database. The catalog's rules work from this alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Protocol

from tallytree_sqlgen.catalog.model import ColumnType, Relationship, TimeStorage
from tallytree_sqlgen.catalog.naming import shared_prefix

Cell = int | float | str | bytes

SAMPLE_ROWS = 5_000
VALUES_PER_COLUMN = 5_000
VALUE_CHARACTERS = 100
VALUES_PER_CATALOG = 500_000


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    declared_type: str
    type: ColumnType
    # True of every row, not only of a sample.
    unique: bool
    # Exact for short text and for times. Otherwise it may be a lower bound.
    distinct_count: int
    # Different values, none null or over VALUE_CHARACTERS, the most frequent first.
    values: tuple[Cell, ...]
    has_nulls: bool = False
    has_blanks: bool = False
    minimum: float | date | None = None
    maximum: float | date | None = None
    # Set if every value is a date or a time that the engine can compare.
    time_storage: TimeStorage | None = None


@dataclass(frozen=True)
class TableProfile:
    name: str
    columns: tuple[ColumnProfile, ...]
    row_count: int
    primary_key: tuple[str, ...] = ()
    is_view: bool = False

    @cached_property
    def _prefix(self) -> str:
        return shared_prefix(self.name, [column.name for column in self.columns])

    def bare_name(self, column: str) -> str:
        """As `Table.bare_name`."""
        return column.removeprefix(self._prefix)


class Inspector(Protocol):
    """One open database."""

    dialect: str

    def fingerprint(self) -> str:
        """Changes when the schema does, and only then."""

    def tables(self) -> list[TableProfile]: ...

    def foreign_keys(self, tables: Sequence[TableProfile]) -> list[Relationship]:
        """The declared keys, with every name spelt as in `tables`."""

    def joins_to_one(self, key: Relationship) -> bool:
        """Whether no row can match two rows of the target."""

    def count_present(self, table: str, column: str, values: Sequence[Cell]) -> int:
        """How many of `values` a unique column holds."""

    def combinations(self, table: str, columns: Sequence[str], most: int) -> list[tuple[Any, ...]]:
        """Every different row of these columns, or none if there are too many to read."""


def values_per_column(text_columns: int) -> int:
    """An equal share of the index, so that the last table is as well known as the first."""
    return max(20, min(VALUES_PER_COLUMN, VALUES_PER_CATALOG // max(text_columns, 1)))
