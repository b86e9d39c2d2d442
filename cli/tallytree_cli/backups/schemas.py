"""A store's tables at any revision, as its migrations make them. No table is listed anywhere."""

from graphlib import TopologicalSorter
from typing import Any

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition
from tallytree_cli.stores import Store
from tallytree_runtime.storage.migrations import migrate, version_table_of


def tables_at(store: Store, revision: str) -> list[sa.Table]:
    """Each comes after those that its rows must refer to.

    They are read from a scratch database, so they are the same whichever database holds the store,
    and whatever else that holds.
    """
    metadata, scratch = sa.MetaData(), sa.create_engine("sqlite://")
    sa.event.listen(metadata, "column_reflect", _make_portable)
    with scratch.begin() as connection:
        migrate(connection, store.service, store.migrations, revision)
        metadata.reflect(connection, only=lambda name, _: name != version_table_of(store.service))
    scratch.dispose()
    required = {
        name: sorted(
            key.referred_table.name
            for key in table.foreign_key_constraints
            if not _optional_columns(key) and key.referred_table is not table
        )
        for name, table in metadata.tables.items()
    }
    return [metadata.tables[name] for name in TopologicalSorter(required).static_order()]


def require_tables(store: Store, connection: sa.Connection, revision: str) -> list[sa.Table]:
    """`tables_at`, once it is known that the store has them all."""
    tables, present = tables_at(store, revision), sa.inspect(connection)
    names = present.get_table_names()
    for table in tables:
        columns = present.get_columns(table.name) if table.name in names else []
        if set(table.columns.keys()) - {column["name"] for column in columns}:
            raise FailedPrecondition(
                "STORE_UNUSABLE",
                f"Can't use {store.backend.place}: {table.name} is missing, or lacks a column.",
            )
    return tables


def forward_references(table: sa.Table, tables: list[sa.Table]) -> set[str]:
    """The columns that can be filled only when all of `tables` are, as in a cycle."""
    earlier = tables[: tables.index(table)]
    return {
        name
        for key in table.foreign_key_constraints
        if key.referred_table not in earlier
        for name in _optional_columns(key)
    }


def _optional_columns(key: sa.ForeignKeyConstraint) -> list[str]:
    return [column.name for column in key.columns if column.nullable]


def _make_portable(_inspector: object, _table: object, column: dict[str, Any]) -> None:
    column["type"] = column["type"].as_generic()
