"""Has SQLite itself read a query, against empty tables, so that no parser's view is trusted."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing

from tallytree_sqlgen.catalog.model import Table
from tallytree_sqlgen.guard.functions import FUNCTIONS, not_allowed
from tallytree_sqlgen.guard.names import stored_columns
from tallytree_sqlgen.guard.refusal import refused
from tallytree_sqlgen.quoting import quote


def rehearse_on_sqlite(sql: str, parameters: Mapping[str, object], tables: list[Table]) -> None:
    names = {table.name for table in tables}
    objections: list[str] = []

    def authorize(action: int, table: str | None, detail: str | None, *_: str | None) -> int:
        allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        if action == sqlite3.SQLITE_READ:
            # A CTE whose rows are only counted is reported as a table read with no column.
            allowed = table in names or not detail
        elif action == sqlite3.SQLITE_FUNCTION:
            allowed = (detail or "").lower() in FUNCTIONS["sqlite"]
            if not allowed:
                objections.append(not_allowed(detail or ""))
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(":memory:")) as database:
        for table in tables:
            columns = ", ".join(map(quote, stored_columns(table)))
            database.execute(f"CREATE TABLE {quote(table.name)} ({columns})")
        database.set_authorizer(authorize)
        try:
            # EXPLAIN compiles the query and runs none of it.
            database.execute(f"EXPLAIN {sql}", dict(parameters))
        except sqlite3.Error as error:
            raise refused(
                objections[0] if objections else f"The SQL can't run on this data: {error}."
            ) from None
