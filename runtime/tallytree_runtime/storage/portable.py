"""Steps of a transaction that each database spells its own way."""

import importlib
from collections.abc import Mapping
from functools import cache
from typing import Any

import sqlalchemy as sa

from tallytree_runtime.clock import now_micros
from tallytree_runtime.storage.backends.interface import lock_number
from tallytree_runtime.storage.prepared import Prepared

# Execution options for a result that may be abandoned early. A server would send all of it.
STREAMED = {"stream_results": True, "max_row_buffer": 50}

_NOW = {
    "postgresql": "SELECT (EXTRACT(EPOCH FROM clock_timestamp()) * 1000000)::bigint",
    "mysql": "SELECT CAST(UNIX_TIMESTAMP(SYSDATE(6)) * 1000000 AS SIGNED)",
}


def upsert(connection: sa.Connection, table: sa.Table, *rows: Mapping[str, Any]) -> None:
    """Insert each row or, if its primary key is there, set the other columns that it names."""
    if rows:
        changed = tuple(name for name in rows[0] if not table.c[name].primary_key)
        _insert(connection.dialect.name, table, changed).run(connection, *rows)


def insert_or_ignore(connection: sa.Connection, table: sa.Table, *rows: Mapping[str, Any]) -> int:
    """Skip each row that has a unique key of another. Returns how many were inserted."""
    if not rows:
        return 0
    if connection.dialect.name != "mysql":
        return _insert(connection.dialect.name, table, ()).run(connection, *rows)
    # INSERT IGNORE would also cut long values short and pass over missing ones.
    count = 0
    for row in rows:
        try:
            count += connection.execute(table.insert(), row).rowcount
        except sa.exc.IntegrityError as failure:
            if "Duplicate entry" not in str(failure.orig):
                raise
    return count


def lock(connection: sa.Connection, *key: str) -> None:
    """Within a write, wait for the others that locked this key, and hold it to the end."""
    number = lock_number("key", *key)
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({number})").close()
    elif connection.dialect.name == "mysql":
        from tallytree_runtime.storage.backends.mysql import named_lock

        named_lock(connection, number)


def store_micros(connection: sa.Connection) -> int:
    """The time by the database's clock, on which replicas agree whatever their own say."""
    query = _NOW.get(connection.dialect.name)
    return int(connection.exec_driver_sql(query).scalar_one()) if query else now_micros()


def notify(connection: sa.Connection, channel: str, payload: str) -> None:
    """Tell `Database.listen` in every replica, when the write commits. Only PostgreSQL can."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SELECT pg_notify(%s, %s)", (channel, payload)).close()


@cache
def _insert(dialect: str, table: sa.Table, changed: tuple[str, ...]) -> Prepared:
    """Building a statement takes longer than running it."""
    insert = importlib.import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    key = list(table.primary_key)
    if dialect == "mysql":
        names = changed or [column.name for column in key]
        insert = insert.on_duplicate_key_update({name: insert.inserted[name] for name in names})
    elif changed:
        changes = {name: insert.excluded[name] for name in changed}
        insert = insert.on_conflict_do_update(index_elements=key, set_=changes)
    else:
        insert = insert.on_conflict_do_nothing()
    return Prepared(insert.execution_options(preserve_rowcount=True))
