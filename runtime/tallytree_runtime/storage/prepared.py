"""The statements that every turn runs, written out once.

On SQLite, SQLAlchemy's own work is much of what one of these costs, so there they go straight to
the driver. On a server the round trip outweighs that, and they go the usual way.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

Values = Mapping[str, Any]

_SQLITE = sqlite.dialect(paramstyle="named")
# The driver stores these as SQLAlchemy would have it do.
_PLAIN_TYPES = (sa.String, sa.Integer, sa.Boolean, sa.LargeBinary, sa.types.NullType)


@dataclass(frozen=True)
class _Written:
    sql: str
    constants: Values


class Prepared:
    """Its parameters are of plain types, and none is a list. Rows are named tuples."""

    def __init__(self, statement: sa.Select[*tuple[Any, ...]] | sa.UpdateBase) -> None:
        self._statement = statement
        # By the names of the values, from which an INSERT or an UPDATE takes its columns.
        self._written: dict[tuple[str, ...], _Written] = {}
        self._to_row = _row_maker(statement) if isinstance(statement, sa.Select) else tuple

    def rows(self, connection: sa.Connection, values: Values) -> Sequence[Any]:
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, values).all()
        written = self._for(values)
        found = on_sqlite(connection, written.sql, {**written.constants, **values})
        return list(map(self._to_row, found))

    def first(self, connection: sa.Connection, values: Values) -> Any:
        """None if there is no row."""
        rows = self.rows(connection, values)
        return rows[0] if rows else None

    def run(self, connection: sa.Connection, *each: Values) -> int:
        """Write once for each set of values, which have the same names. Counts the rows changed."""
        if not each:
            return 0
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, each if each[1:] else each[0]).rowcount
        written = self._for(each[0])
        try:
            complete = [{**written.constants, **values} for values in each]
            return _driver(connection).executemany(written.sql, complete).rowcount
        except sqlite3.Error as failure:
            raise _wrapped(written.sql, failure) from failure

    def _for(self, values: Values) -> _Written:
        names = tuple(values)
        if (written := self._written.get(names)) is None:
            written = self._written[names] = _write(self._statement, names)
        return written


def on_sqlite(connection: sa.Connection, sql: str, values: Values | tuple[()] = ()) -> list[Any]:
    try:
        return _driver(connection).execute(sql, values).fetchall()
    except sqlite3.Error as failure:
        raise _wrapped(sql, failure) from failure


def _driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


def _wrapped(sql: str, failure: sqlite3.Error) -> Exception:
    """What SQLAlchemy would have raised."""
    return sa.exc.DBAPIError.instance(sql, None, failure, sqlite3.Error)


def _write(statement: sa.ClauseElement, names: Sequence[str]) -> _Written:
    compiled = _SQLITE.statement_compiler(_SQLITE, statement, column_keys=names)
    parameters = compiled.bind_names
    is_plain = all(isinstance(each.type, _PLAIN_TYPES) for each in parameters)
    if not is_plain or compiled.post_compile_params or compiled.prefetch:
        raise TypeError(f"Only SQLAlchemy can fill in the parameters of: {compiled}")
    constants = {name: each.value for each, name in parameters.items() if not each.required}
    return _Written(compiled.string, constants)


def _row_maker(select: sa.Select[*tuple[Any, ...]]) -> Callable[[Sequence[Any]], Any]:
    columns = select.selected_columns
    make = cast(Any, namedtuple)("Row", columns.keys(), rename=True)._make
    readers = [c.type.dialect_impl(_SQLITE).result_processor(_SQLITE, None) for c in columns]
    if not any(readers):
        return cast(Callable[[Sequence[Any]], Any], make)
    return lambda cells: make(
        read(cell) if read else cell for read, cell in zip(readers, cells, strict=True)
    )
