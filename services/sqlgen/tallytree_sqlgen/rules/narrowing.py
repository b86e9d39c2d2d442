"""Cuts a catalog down to one user's rights. Planners, prompts and lists work from it alone."""

from dataclasses import replace

from tallytree_sqlgen.catalog.model import Catalog, RowLimits, Table
from tallytree_sqlgen.rules.inheritance import with_inherited
from tallytree_sqlgen.rules.model import Rules
from tallytree_sqlgen.rules.rights import Rights
from tallytree_sqlgen.semantics.hiding import usable_metrics


def narrow(catalog: Catalog, rules: Rules, rights: Rights) -> Catalog:
    """Its restricted tables still have the counts and values of all their rows."""
    tables = tuple(
        _without_columns(table, {c for t, c in rights.hidden_columns if t == table.name})
        for table in catalog.tables
        if table.name not in rights.hidden_tables
        # What a view reads is not known, so it is shown only if it has rules of its own.
        if not table.is_view or table.name in rules.rows
    )
    names = {table.name for table in tables}
    links = tuple(link for link in catalog.relationships if {link.table, link.target} <= names)
    conditions = with_inherited(dict(rights.rows), rules)
    limits = RowLimits(rules.whole, conditions) if conditions else None
    narrowed = replace(catalog, tables=tables, relationships=links, row_limits=limits)
    return replace(narrowed, metrics=usable_metrics(narrowed))


def _without_columns(table: Table, hidden: set[str]) -> Table:
    hidden = hidden | {column.name for column in table.columns if hidden.intersection(column.parts)}
    if not hidden:
        return table
    return replace(
        table,
        columns=tuple(column for column in table.columns if column.name not in hidden),
        label_columns=tuple(name for name in table.label_columns if name not in hidden),
        time_column=None if table.time_column in hidden else table.time_column,
        hides_columns=True,
    )
