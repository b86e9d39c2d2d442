"""A store may be restored into only while it is empty and nothing has it open."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition
from tallytree_cli.backups.schemas import require_tables
from tallytree_cli.stores import Store

# A service keeps a connection for as long as it runs.
_OTHER_CONNECTIONS = {
    "postgresql": "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND application_name = :name AND pid <> pg_backend_pid()",
    "mysql": "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() "
    "AND user = SUBSTRING_INDEX(USER(), '@', 1) AND id <> CONNECTION_ID()",
}
# A server may still list the connections of a process that has just ended.
_LOOKS, _PAUSE_SECONDS = 5, 0.2


def require_unused(store: Store) -> None:
    for _ in range(_LOOKS):
        if not (_is_open(store.file) if store.file else _has_other_connections(store)):
            return
        time.sleep(_PAUSE_SECONDS)
    raise in_use(store.backend.place)


def require_empty(store: Store, connection: sa.Connection) -> None:
    revision = store.revision(connection)
    for table in require_tables(store, connection, revision) if revision else ():
        if connection.scalar(sa.select(sa.literal(1)).select_from(table).limit(1)):
            raise FailedPrecondition(
                "TARGET_NOT_EMPTY",
                f"Won't restore into {store.backend.place}: it holds data. Set TALLYTREE_HOME to a "
                "new folder, or TALLYTREE_DATABASE_URL to an empty database.",
            )


def in_use(place: str) -> FailedPrecondition:
    return FailedPrecondition(
        "TARGET_IN_USE",
        f"Won't restore into {place} while it is in use. Stop every Tallytree process that uses "
        "it, and try again.",
    )


def _is_open(file: Path) -> bool:
    """In WAL mode even an idle connection holds a lock, which keeps an exclusive one out."""
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as connection:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as failure:
        return failure.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def _has_other_connections(store: Store) -> bool:
    with store.connect() as connection, store.explaining():
        query = sa.text(_OTHER_CONNECTIONS[connection.dialect.name])
        return bool(connection.scalar(query, {"name": f"tallytree-{store.service}"}))
