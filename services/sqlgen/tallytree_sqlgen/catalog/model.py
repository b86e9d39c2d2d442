"""What is known about a source's tables. It is rebuilt from the source, and never the only copy."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.naming import shared_prefix
from tallytree_sqlgen.plans.model import (
    Aggregate,
    Arithmetic,
    Compare,
    Constant,
    Expression,
    Function,
    Hop,
    Path,
    Predicate,
)
from tallytree_sqlgen.plans.paths import map_paths

ColumnType = Literal["boolean", "integer", "real", "decimal", "text", "date", "timestamp", "binary"]
Role = Literal["measure", "category", "time", "id", "label"]
# "date" and "local" are wall-clock values and never shift. The rest are instants, which are read in
# the user's time zone.
TimeStorage = Literal["date", "local", "zoned", "unix_seconds", "unix_milliseconds"]


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    role: Role
    # No two rows share a value other than null.
    unique: bool = False
    distinct_count: int = 0
    # A text column's values, most frequent first. There are fewer than `distinct_count` if the
    # column has too many to index.
    values: tuple[str, ...] = ()
    # Of numbers, and of times as days.
    minimum: float | date | None = None
    maximum: float | date | None = None
    # Set exactly when the role is "time".
    time_storage: TimeStorage | None = None
    has_nulls: bool = False
    # A number column in which blank text stands for null, as imports into SQLite leave it.
    has_blanks: bool = False
    # Set for a date that is no stored column, but is put together from these: year, month and day.
    parts: tuple[str, ...] = ()
    # From the semantic layer.
    synonyms: tuple[str, ...] = ()
    description: str = ""
    # As the database names it, in capitals.
    declared_type: str = ""

    @property
    def holds_instants(self) -> bool:
        """Whether its times depend on the user's time zone."""
        return self.time_storage not in (None, "date", "local")

    @property
    def is_numeric(self) -> bool:
        return self.type in ("integer", "real", "decimal") and self.role != "time"


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    primary_key: tuple[str, ...] = ()
    row_count: int = 0
    # What people call a row: one name column, or a first and a last name. May be empty.
    label_columns: tuple[str, ...] = ()
    # From the semantic layer.
    synonyms: tuple[str, ...] = ()
    description: str = ""
    # The column that dates a row, where the semantic layer names one or it has `parts`.
    time_column: str | None = None
    # The database has columns that the semantic layer has left out of `columns`.
    hides_columns: bool = False
    is_view: bool = False

    @cached_property
    def _prefix(self) -> str:
        return shared_prefix(self.name, [column.name for column in self.columns])

    def bare_name(self, column: str) -> str:
        """A column's name as people say it, less what every column opens with: "l_" in l_tax."""
        return column.removeprefix(self._prefix)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            raise InvalidArgument(
                "INVALID_PLAN", f'The table "{self.name}" has no column "{name}".'
            )
        return self._by_name[name]


@dataclass(frozen=True)
class Relationship:
    """Each row of `table` refers to at most one row of `target`: `target_columns` are unique."""

    table: str
    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...]
    inferred: bool = False

    @property
    def name(self) -> str:
        """Stored plans hold this, so its form is frozen."""
        return f"{self.table}({','.join(self.columns)})->{self.target}"


@dataclass(frozen=True)
class Metric:
    """A named aggregate over one table's rows. The paths in `of` start at that table."""

    name: str
    table: str
    function: Function
    # None counts rows.
    of: Expression | None
    definition: str
    where: Predicate | None = None
    # Makes it a ratio: the aggregate is divided by this other one, over the same table.
    divisor: Aggregate | None = None
    synonyms: tuple[str, ...] = ()

    def at(self, root: Path) -> Expression:
        """The metric as a measure of a plan that reaches its table by `root`."""
        value = Aggregate(function=self.function, of=self.of, where=self.where)
        whole = Arithmetic(operator="/", left=value, right=self.divisor) if self.divisor else value
        return map_paths(whole, lambda path: root + path) if root else whole


NO_ROWS: Predicate = Compare(left=Constant(value=0), operator="=", right=Constant(value=1))


@dataclass(frozen=True)
class RowLimits:
    """The rows that one user may see."""

    # With what is hidden from the user, which a rule may test all the same.
    whole: "Catalog"
    # By table. The paths in a condition start at that table.
    conditions: Mapping[str, Predicate]


@dataclass(frozen=True, eq=False)
class Catalog:
    """Compared and hashed by identity, so that what is derived from one can be cached beside it."""

    dialect: str
    fingerprint: str
    tables: tuple[Table, ...]
    relationships: tuple[Relationship, ...] = ()
    metrics: tuple[Metric, ...] = ()
    # Set in the catalog of a user whom an access rule keeps from some rows.
    row_limits: RowLimits | None = None

    @cached_property
    def _tables(self) -> dict[str, Table]:
        return {table.name: table for table in self.tables}

    @cached_property
    def _relationships(self) -> dict[str, Relationship]:
        return {relationship.name: relationship for relationship in self.relationships}

    @cached_property
    def _hops(self) -> dict[str, list[Hop]]:
        hops = defaultdict(list)
        for relationship in self.relationships:
            hops[relationship.table].append(Hop(relationship=relationship.name))
            hops[relationship.target].append(Hop(relationship=relationship.name, reverse=True))
        return hops

    def table(self, name: str) -> Table:
        if name not in self._tables:
            raise InvalidArgument("INVALID_PLAN", f'The data has no table "{name}".')
        return self._tables[name]

    def is_restricted(self, table: str) -> bool:
        return self.row_limits is not None and table in self.row_limits.conditions

    def relationship(self, name: str) -> Relationship:
        if name not in self._relationships:
            raise InvalidArgument("INVALID_PLAN", f'The data has no relationship "{name}".')
        return self._relationships[name]

    def links_between(self, table: str, target: str) -> list[Relationship]:
        links = (self.relationship(h.relationship) for h in self.hops_from(table) if not h.reverse)
        return [link for link in links if link.target == target]

    def hops_from(self, table: str) -> list[Hop]:
        return self._hops.get(table, [])

    def destination(self, table: str, path: Path) -> Table:
        """The table that `path` leads to from `table`."""
        for hop in path:
            link = self.relationship(hop.relationship)
            start, end = (link.target, link.table) if hop.reverse else (link.table, link.target)
            if start != table:
                raise InvalidArgument("INVALID_PLAN", f'"{link.name}" does not start at "{table}".')
            table = end
        return self.table(table)
