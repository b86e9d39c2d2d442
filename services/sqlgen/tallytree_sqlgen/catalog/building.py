"""Builds a catalog from what an engine reports, by rules that are the same for every engine."""

from collections.abc import Sequence
from dataclasses import replace

from tallytree_sqlgen.catalog.keys import infer_keys
from tallytree_sqlgen.catalog.metrics import propose_metrics
from tallytree_sqlgen.catalog.model import Catalog, Relationship, Table
from tallytree_sqlgen.catalog.profiles import Inspector, TableProfile
from tallytree_sqlgen.catalog.roles import describe_column, label_columns
from tallytree_sqlgen.catalog.split_dates import with_split_date


def build_catalog(inspector: Inspector) -> Catalog:
    profiles = sorted(inspector.tables(), key=lambda table: table.name)
    # A column that is declared to refer to itself says nothing, and may have a real target.
    declared = [
        key
        for key in inspector.foreign_keys(profiles)
        if (key.table, key.columns) != (key.target, key.target_columns)
    ]
    keys = [*declared, *infer_keys(profiles, declared, inspector)]
    relationships = {key.name: key for key in keys if inspector.joins_to_one(key)}
    catalog = Catalog(
        dialect=inspector.dialect,
        fingerprint=inspector.fingerprint(),
        tables=tuple(with_split_date(t, inspector) for t in _describe_tables(profiles, keys)),
        relationships=tuple(relationships.values()),
    )
    return replace(catalog, metrics=propose_metrics(catalog))


def _describe_tables(
    profiles: Sequence[TableProfile], keys: Sequence[Relationship]
) -> tuple[Table, ...]:
    referring = {(key.table, column) for key in keys for column in key.columns}
    referred_to = {(key.target, column) for key in keys for column in key.target_columns}
    tables = []
    for table in profiles:
        labels = label_columns(table)
        columns = tuple(
            describe_column(
                column,
                table,
                is_label=column.name in labels,
                refers=(table.name, column.name) in referring,
                referred_to=(table.name, column.name) in referred_to,
            )
            for column in table.columns
        )
        key, rows = table.primary_key, table.row_count
        tables.append(Table(table.name, columns, key, rows, labels, is_view=table.is_view))
    return tuple(tables)
