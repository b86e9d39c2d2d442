"""Parses a metric's or a rule's SQL-like text, and finds the columns that it names."""

from collections.abc import Iterable
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.plans.model import Field, Hop, Path
from tallytree_sqlgen.semantics.document import Entry, suggestion

_DEEPEST = 40
_MOST_HOPS = 4


@dataclass(frozen=True)
class Scope:
    """The text at `entry` is about the rows of `table`. It never reaches a database as text."""

    catalog: Catalog
    table: Table
    entry: Entry
    # The text is an access rule, and so may use user() and attribute().
    knows_viewer: bool = False

    def parse(self, example: str) -> exp.Expr:
        try:
            (tree,) = sqlglot.parse(self.entry.text(), error_level=sqlglot.ErrorLevel.IMMEDIATE)
        except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
            tree = None
        if tree is None or any(node.depth > _DEEPEST for node in tree.walk()):
            raise self.entry.mistake(
                f"can't read this. Write something like {example}, with text in 'single quotes' "
                'and names that hold spaces in "double quotes".'
            )
        return tree

    def refuse(self, node: exp.Expr, advice: str) -> InvalidArgument:
        shown = node.sql(unsupported_level=sqlglot.ErrorLevel.IGNORE)
        return self.entry.mistake(f"can't use {shown[:120]} here. {advice}")

    def field(self, node: exp.Column) -> tuple[Field, Column]:
        if node.db or not isinstance(node.this, exp.Identifier):
            raise self.refuse(node, "Write COLUMN or TABLE.COLUMN.")
        path = self._path_to(node.table) if node.table else ()
        table = self.catalog.destination(self.table.name, path)
        names = [column.name for column in table.columns]
        name = _spelt(node.name, names)
        if name is None:
            raise self.entry.mistake(
                f'"{table.name}" has no column "{node.name}", or it is hidden. '
                f"{suggestion(node.name, names)} Text goes in 'single quotes'."
            )
        return Field(path=path, column=name), table.column(name)

    def _path_to(self, name: str) -> Path:
        """By the table's name or, where two joins lead to it, by a join's column."""
        if _spelt(name, [self.table.name]):
            return ()
        paths: list[Path] = [()]
        seen = {self.table.name}
        for _ in range(_MOST_HOPS):
            steps = [
                ((*path, hop), self.catalog.relationship(hop.relationship))
                for path in paths
                for hop in self._hops_after(path)
            ]
            found = [(p, link) for p, link in steps if _spelt(name, [link.target, link.columns[0]])]
            if len(found) == 1:
                return found[0][0]
            if found:
                keys = " or ".join(f"{link.columns[0]}.COLUMN" for _, link in found[:4])
                raise self.entry.mistake(f'several joins lead to "{name}". Write {keys}.')
            paths = [path for path, link in steps if link.target not in seen][:1000]
            seen.update(link.target for _, link in steps)
        raise self.entry.mistake(
            f'no join leads from a row of "{self.table.name}" to one row of "{name}". Declare the '
            "join, or put the metric under the table that has the many rows."
        )

    def _hops_after(self, path: Path) -> list[Hop]:
        table = self.catalog.destination(self.table.name, path)
        return [hop for hop in self.catalog.hops_from(table.name) if not hop.reverse]


def _spelt(name: str, names: Iterable[str]) -> str | None:
    alike = [other for other in names if other.lower() == name.lower()]
    return name if name in alike else alike[0] if len(alike) == 1 else None
