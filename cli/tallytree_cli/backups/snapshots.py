"""Reads all the stores as they were at one instant, while they go on being written."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import sqlalchemy as sa

from tallytree_cli.stores import Store

# A server would otherwise send a whole table at once. A row of bytes may be a whole attachment.
_ROWS_AT_ONCE, _BINARY_ROWS_AT_ONCE = 100, 10


@dataclass(frozen=True)
class Snapshot:
    store: Store
    revision: str
    connection: sa.Connection

    def rows(self, table: sa.Table) -> Iterator[Sequence[object]]:
        has_bytes = any(isinstance(column.type, sa.LargeBinary) for column in table.columns)
        query = table.select().order_by(*table.primary_key)
        options = {"yield_per": _BINARY_ROWS_AT_ONCE if has_bytes else _ROWS_AT_ONCE}
        with (
            self.store.explaining(),
            self.connection.execute(query, execution_options=options) as rows,
        ):
            yield from rows


@contextmanager
def take_snapshots(stores: Sequence[Store]) -> Iterator[list[Snapshot]]:
    """Of those that have tables.

    Runs and conversations refer to each other, and both can be deleted, so no order of snapshots
    alone would keep every reference. Writes therefore wait while the snapshots are begun. What
    they hold is what a power cut would have left, from which every service recovers.
    """
    with ExitStack() as reading:
        readers = [
            (store, reading.enter_context(store.connect()))
            for store in stores
            if not store.is_missing and _has_tables(store)
        ]
        snapshots = []
        with ExitStack() as pause:
            writers = [(store, pause.enter_context(store.connect())) for store, _ in readers]
            # The orchestrator comes first, and so stops adding to the others' queues.
            for store, connection in writers:
                with store.explaining():
                    store.backend.begin_write(connection, None)
            for store, connection in readers:
                with store.explaining():
                    store.backend.begin_read(connection)
                    # A transaction's first read is what fixes its snapshot.
                    if revision := store.revision(connection):
                        snapshots.append(Snapshot(store, revision, connection))
        yield snapshots


def _has_tables(store: Store) -> bool:
    with store.connect() as connection, store.explaining():
        return store.revision(connection) is not None
