"""Keeps a query to the catalog's columns, since a table may have others that are hidden."""

from collections.abc import Sequence

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.guard.names import naming, quoted, stored_columns, table_references


def spell_out_columns(tree: exp.Expr, catalog: Catalog) -> None:
    dialect = naming(catalog)
    for node, table in table_references(tree, catalog):
        select = node.parent_select
        assert select
        alias = node.args.get("alias")
        name = alias.this if alias and alias.this else node.this
        own = dialect.normalize_identifier(name.copy()).name
        joins = list(select.find_all(exp.Join))
        # Renaming columns and natural joins go by what the table really has.
        wrap = table.hides_columns or bool(alias and alias.columns) or any(j.method for j in joins)
        for column in [
            column
            for column in select.expressions
            if column.is_star and not isinstance(column, exp.Query)
        ]:
            owner = column.args.get("table")
            if owner and dialect.normalize_identifier(owner.copy()).name != own:
                continue
            if wrap or (joins and not owner) or _has_options(column):
                wrap = True
            else:
                column.replace(_columns(table, owner))
        if wrap:
            read_through_subquery(node, _columns(table, None))


def _has_options(column: exp.Expr) -> bool:
    """Such as DuckDB's EXCLUDE."""
    return any(any(star.args.values()) for star in column.find_all(exp.Star))


def _columns(table: Table, owner: exp.Identifier | None) -> list[exp.Column]:
    return [
        exp.Column(this=quoted(name), table=owner and owner.copy())
        for name in stored_columns(table)
    ]


def read_through_subquery(node: exp.Table, results: Sequence[exp.Expr]) -> None:
    source = exp.From(this=exp.Table(this=node.this.copy()))
    visible = exp.Select(expressions=list(results), from_=source)
    alias = node.args.get("alias") or exp.TableAlias(this=node.this.copy())
    node.replace(exp.Subquery(this=visible, alias=alias, joins=node.args.get("joins")))
