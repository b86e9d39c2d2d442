"""Takes hidden tables and columns out of a catalog, with all that depends on them."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog, Metric, Table
from tallytree_sqlgen.plans.model import Field
from tallytree_sqlgen.plans.paths import walk
from tallytree_sqlgen.semantics.document import Entry


def hide(
    catalog: Catalog, tables: Collection[str], columns: Mapping[str, Mapping[str, Entry]]
) -> Catalog:
    """`columns` has, by table and column, the entry that hides it."""
    links = tuple(
        link
        for link in catalog.relationships
        if link.table not in tables and link.target not in tables
    )
    for link in links:
        for table, names in ((link.table, link.columns), (link.target, link.target_columns)):
            for name in names:
                if entry := columns.get(table, {}).get(name):
                    raise entry.mistake(
                        f'"{name}" joins "{link.table}" to "{link.target}". Keep it visible, or '
                        f'write under "{link.table}": joins: [{{columns: '
                        f"[{', '.join(link.columns)}], to: {link.target}, remove: true}}]."
                    )
    kept = (_without(t, columns.get(t.name, {})) for t in catalog.tables if t.name not in tables)
    visible = replace(catalog, tables=tuple(kept), relationships=links)
    return replace(visible, metrics=usable_metrics(visible))


def usable_metrics(catalog: Catalog) -> tuple[Metric, ...]:
    """Those that need no table or column that the catalog has lost."""
    return tuple(metric for metric in catalog.metrics if _survives(metric, catalog))


def _without(table: Table, hidden: Mapping[str, Entry]) -> Table:
    for name in table.primary_key:
        if name in hidden:
            raise hidden[name].mistake(
                f'"{name}" is the key that tells rows of "{table.name}" apart. Keep it visible, '
                "or hide the table and offer a view without it."
            )
    columns = tuple(column for column in table.columns if column.name not in hidden)
    if hidden and not columns:
        raise [*hidden.values()][-1].mistake(
            'no column is left. Write "hidden: true" on the table.'
        )
    return replace(table, columns=columns, hides_columns=True) if hidden else table


def _survives(metric: Metric, catalog: Catalog) -> bool:
    try:
        catalog.table(metric.table)
        for node in walk(metric.at(())):
            if isinstance(node, Field):
                catalog.destination(metric.table, node.path).column(node.column)
    except InvalidArgument:
        return False
    return True
