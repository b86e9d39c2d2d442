"""What every part of one compilation shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.compiler.dialects.base import Bind, Dialect, Value
from tallytree_sqlgen.compiler.redating import DateUses
from tallytree_sqlgen.plans.model import Field, Path, Period, Plan

# PostgreSQL cuts names at 63 bytes, and a number may follow.
_LONGEST_NAME = 56


def invalid(message: str) -> InvalidArgument:
    return InvalidArgument("INVALID_PLAN", message)


def shortened(name: str) -> str:
    return name.encode()[:_LONGEST_NAME].decode(errors="ignore").rstrip() or "_"


class Names:
    """Hands out names that differ in more than case, which SQL may ignore."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, wanted: str) -> str:
        wanted = shortened(wanted)
        name, number = wanted, 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name.casefold())
        return name


@dataclass(frozen=True)
class Nested:
    """A plan that has been compiled for use inside another."""

    select: exp.Select
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Context:
    catalog: Catalog
    source: str
    # Its time zone is the user's.
    now: datetime
    dialect: Dialect
    compile_nested: Callable[[Plan, "Context"], Nested]
    # How many plans this one is inside.
    depth: int = 0
    compiled: dict[Plan, Nested] = field(default_factory=dict)
    aliases: Names = field(default_factory=Names)
    notes: list[str] = field(default_factory=list)
    dates: DateUses = field(default_factory=DateUses)
    _bound: dict[tuple[str, type, Value], str] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, Value]:
        return {name: value for (_, _, value), name in self._bound.items()}

    def bind(self, value: Value) -> exp.Expr:
        """Equal values share a name, so that an expression reads the same wherever it recurs."""
        return exp.Placeholder(this=self._name_of("plain", value))

    def bind_time(self, value: Value) -> exp.Expr:
        """Apart from text that is spelt the same, since PostgreSQL gives a parameter one type."""
        return exp.Placeholder(this=self._name_of("time", value))

    def binding_days(self, period: Period, column: Column) -> Bind:
        """`bind_time`, for the ends of a period that a column is held to."""
        names: list[str] = []
        self.dates.tests.append((period, column, names))

        def bind(value: Value) -> exp.Expr:
            names.append(self._name_of("end", value))
            return exp.Placeholder(this=names[-1])

        return bind

    def nested(self, plan: Plan) -> Nested:
        if plan not in self.compiled:
            self.compiled[plan] = self.compile_nested(plan, self)
        return self.compiled[plan]

    def first_column(self, plan: Plan) -> tuple[exp.Select, exp.Expr]:
        """A SELECT, with no columns yet, from the rows of `plan`, and the first of its columns."""
        nested, alias = self.nested(plan), self.aliases.take("found")
        select = exp.Select(from_=exp.From(this=self.subquery(nested.select.copy(), alias)))
        return select, self.reference(alias, nested.columns[0].name)

    def table(self, path: Path) -> Table:
        return self.catalog.destination(self.source, path)

    def column(self, of: Field) -> Column:
        column = self.table(of.path).column(of.column)
        if of.as_number and column.type == "text" and not column.time_storage:
            return Column(column.name, "real", "measure")
        return column

    def reference(self, alias: str, column: str) -> exp.Column:
        """Always qualified, so that no result column's name can capture it."""
        identifier = self.dialect.identifier
        return exp.Column(this=identifier(column), table=identifier(alias))

    def named(self, value: exp.Expr, name: str) -> exp.Alias:
        return exp.Alias(this=value, alias=self.dialect.identifier(name))

    def subquery(self, query: exp.Query, alias: str) -> exp.Subquery:
        return exp.Subquery(this=query, alias=exp.TableAlias(this=self.dialect.identifier(alias)))

    def _name_of(self, use: str, value: Value) -> str:
        return self._bound.setdefault((use, type(value), value), f"p{len(self._bound) + 1}")
