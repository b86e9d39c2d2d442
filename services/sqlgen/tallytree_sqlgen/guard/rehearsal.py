"""Has SQLite itself read a query, against empty tables, so that no parser's view is trusted."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing

from tallytree_sqlgen.catalog.model import Table
from tallytree_sqlgen.guard.refusal import refused

# Those that only calculate from their arguments or the clock.
_FUNCTION_NAMES = """
    avg count group_concat max min string_agg sum total
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank
    row_number
    coalesce if ifnull iif nullif typeof
    char concat concat_ws format glob hex instr length like lower ltrim octet_length printf quote
    replace rtrim substr substring trim unicode upper
    abs acos asin atan atan2 ceil ceiling cos degrees exp floor ln log log10 log2 mod pi pow power
    radians random round sign sin sqrt tan trunc
    current_date current_time current_timestamp date datetime julianday strftime time timediff
    unixepoch
    -> ->> json json_array json_array_length json_extract json_group_array json_group_object
    json_object json_type json_valid
"""
_FUNCTIONS = frozenset(_FUNCTION_NAMES.split())


def rehearse_on_sqlite(sql: str, parameters: Mapping[str, object], tables: list[Table]) -> None:
    names = {table.name for table in tables}
    objections: list[str] = []

    def authorize(action: int, table: str | None, detail: str | None, *_: str | None) -> int:
        allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        if action == sqlite3.SQLITE_READ:
            # A CTE whose rows are only counted is reported as a table read with no column.
            allowed = table in names or not detail
        elif action == sqlite3.SQLITE_FUNCTION:
            allowed = (detail or "").lower() in _FUNCTIONS
            if not allowed:
                objections.append(f"The function {detail}() is not allowed here. Do without it.")
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(":memory:")) as database:
        for table in tables:
            columns = ", ".join(
                _quoted(column.name) for column in table.columns if not column.parts
            )
            database.execute(f"CREATE TABLE {_quoted(table.name)} ({columns})")
        database.set_authorizer(authorize)
        try:
            # EXPLAIN compiles the query and runs none of it.
            database.execute(f"EXPLAIN {sql}", dict(parameters))
        except sqlite3.Error as error:
            raise refused(
                objections[0] if objections else f"The SQL can't run on this data: {error}."
            ) from None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


REHEARSALS = {"sqlite": rehearse_on_sqlite}
