"""Fills one empty store from a backup, within its caller's transaction."""

from collections.abc import Iterator

import sqlalchemy as sa

from tallytree_cli.backups.archive import ArchiveReader
from tallytree_cli.backups.manifest import table_member
from tallytree_cli.backups.rows import Row, decode_rows
from tallytree_cli.backups.schemas import forward_references, tables_at
from tallytree_cli.stores import Store
from tallytree_runtime.storage.migrations import known_revisions, migrate, version_table_of


class Load:
    def __init__(self, archive: ArchiveReader, store: Store) -> None:
        """Checks that the backup has the very tables and columns of its revision."""
        self.store = store
        self._archive = archive
        self._saved = archive.manifest.stores[store.service]
        if self._saved.revision not in known_revisions(store.migrations):
            raise archive.too_new()
        self._tables = tables_at(store, self._saved.revision)
        wanted = {table.name: sorted(table.columns.keys()) for table in self._tables}
        if wanted != {name: sorted(table.columns) for name, table in self._saved.tables.items()}:
            raise archive.damaged(f"its {store.service} tables are not those of their revision")

    def fill(self, connection: sa.Connection) -> None:
        """Leaves the store at the backup's revision."""
        store, revision = self.store, self._saved.revision
        if (present := store.revision(connection)) and present > revision:
            _drop(connection, store, present)
        migrate(connection, store.service, store.migrations, revision)
        put_off = {table: forward_references(table, self._tables) for table in self._tables}
        try:
            for table, later in put_off.items():
                for batch in self._batches(table):
                    connection.execute(table.insert(), [r | dict.fromkeys(later) for r in batch])
                _settle(connection, table)
            for table, later in put_off.items():
                for batch in self._batches(table) if later else ():
                    _set_columns(connection, table, later, batch)
        except (sa.exc.IntegrityError, sa.exc.DataError, ValueError, RecursionError):
            raise self._archive.damaged(f"a row of {table.name} does not fit that table") from None

    def _batches(self, table: sa.Table) -> Iterator[list[Row]]:
        saved, count = self._saved.tables[table.name], 0
        lines = self._archive.lines(table_member(self.store.service, table.name))
        for batch in decode_rows(lines, [table.c[name] for name in saved.columns]):
            count += len(batch)
            yield batch
        if count != saved.rows:
            raise self._archive.damaged(f"{table.name} has {count} rows, not {saved.rows}")


def _drop(connection: sa.Connection, store: Store, revision: str) -> None:
    quote = connection.dialect.identifier_preparer.quote
    tables = [table.name for table in reversed(tables_at(store, revision))]
    names = list(map(quote, [*tables, version_table_of(store.service)]))
    # Servers drop tables that refer to each other only together, and SQLite only one by one.
    for group in names if store.file else [", ".join(names)]:
        connection.exec_driver_sql(f"DROP TABLE {group}")


def _set_columns(
    connection: sa.Connection, table: sa.Table, names: set[str], batch: list[Row]
) -> None:
    key = {f"key_{column.name}": column for column in table.primary_key}
    update = table.update().where(*(column == sa.bindparam(name) for name, column in key.items()))
    values = [
        {name: row[name] for name in names} | {name: row[c.name] for name, c in key.items()}
        for row in batch
    ]
    connection.execute(update, values)


def _settle(connection: sa.Connection, table: sa.Table) -> None:
    """Unlike the others, PostgreSQL does not count on from the keys that it was given."""
    if connection.dialect.name != "postgresql":
        return
    name = connection.dialect.identifier_preparer.quote(table.name)
    if (column := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(name, column.name)
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(column))))
    # The checks of the rows that refer to these would be planned for an empty table.
    connection.exec_driver_sql(f"ANALYZE {name}")
