"""A DuckDB file as an engine. It is open only while a statement runs, and nothing else can be."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import duckdb

from tallytree_sqlgen.engines import failures, files
from tallytree_sqlgen.engines.engine import Lane, Stamp
from tallytree_sqlgen.engines.typed.duckdb_instance import Instance
from tallytree_sqlgen.engines.typed.engine import TypedEngine
from tallytree_sqlgen.engines.typed.layouts import (
    ColumnLayout,
    Layouts,
    TableLayout,
    TypeMeaning,
    add_keys,
)
from tallytree_sqlgen.engines.typed.session import ROWS_PER_FETCH, AnyRow, Result, Session
from tallytree_sqlgen.queries import Query

_TYPES: dict[str, TypeMeaning] = {
    r"BOOLEAN": ("boolean", None),
    r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER": ("integer", None),
    r"FLOAT|DOUBLE": ("real", None),
    r"DECIMAL\([0-9, ]*\)": ("decimal", None),
    r"DATE": ("date", "date"),
    r"TIMESTAMP(_S|_MS|_NS)?": ("timestamp", "local"),
    r"TIMESTAMP WITH TIME ZONE": ("timestamp", "zoned"),
    r"BLOB": ("binary", None),
}
_OWN = "database_name = current_database() AND schema_name = 'main'"
_TABLES = f"""
    SELECT table_name, false, sql FROM duckdb_tables() WHERE {_OWN}
    UNION ALL SELECT view_name, true, sql FROM duckdb_views() WHERE {_OWN} AND NOT internal
"""
_COLUMNS = f"""
    SELECT table_name, column_name, data_type, is_nullable FROM duckdb_columns()
    WHERE {_OWN} ORDER BY table_name, column_index
"""
_KEYS = f"""
    SELECT table_name, constraint_index, lower(constraint_type[1]), constraint_column_names,
        referenced_table, referenced_column_names
    FROM duckdb_constraints()
    WHERE {_OWN} AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') ORDER BY ALL
"""


@dataclass(frozen=True)
class DuckdbFile(TypedEngine):
    path: Path
    shared: Instance | None = field(default=None, compare=False)

    @property
    def location(self) -> str:
        return str(self.path)

    def stamp(self) -> Stamp:
        return files.stamp_of(self.path, ".wal")

    def lanes(self, most: int) -> Sequence[Lane]:
        return [nullcontext(replace(self, shared=Instance(self.path, most)))] * most

    @contextmanager
    def connect(self, seconds: float) -> Iterator[Session]:
        with (self.shared or Instance(self.path, 1)).connection(seconds) as connection:
            yield _DuckdbSession(connection, self.path, seconds)


class _DuckdbSession(Session):
    dialect = "duckdb"
    mark = "?"

    def __init__(self, connection: duckdb.DuckDBPyConnection, path: Path, seconds: float) -> None:
        self._connection = connection
        self._path = path
        self._seconds = seconds

    def layouts(self) -> Layouts:
        tables = {
            name: TableLayout(name, is_view, definition=definition)
            for name, is_view, definition in self.rows(_TABLES)
        }
        for table, name, declared, nullable in self.rows(_COLUMNS):
            meanings = (meaning for kind, meaning in _TYPES.items() if re.fullmatch(kind, declared))
            # Which column of a table has a collation is not reported, so none of them is alike.
            collation = table if " COLLATE " in tables[table].definition else ""
            tables[table].columns[name] = ColumnLayout(
                name,
                declared,
                *next(meanings, ("text", None)),
                nullable,
                collation if declared == "VARCHAR" else None,
            )
        add_keys(tables, _key_columns(self.rows(_KEYS), tables))
        return tables

    def estimated_rows(self, table: str) -> int:
        sql = f"SELECT estimated_size FROM duckdb_tables() WHERE {_OWN} AND table_name = ?"
        return sum(size for (size,) in self.rows(sql, [table]))

    def rows(self, sql: str, values: Sequence[object] | None = None) -> list[AnyRow]:
        with self._errors():
            return self._connection.execute(sql, values).fetchall()

    @contextmanager
    def stream(self, query: Query, most_rows: int) -> Iterator[Result]:
        with self._errors():
            statements = self._connection.extract_statements(query.sql)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise failures.refused()
            cursor = self._connection.execute(query.sql, dict(query.parameters))
            names = [column[0] for column in cursor.description]
            yield names, chain.from_iterable(iter(lambda: cursor.fetchmany(ROWS_PER_FETCH), []))

    def interrupt(self) -> None:
        self._connection.interrupt()

    def first_bytes(self, value: str, count: int) -> str:
        return f"array_slice({value}, 1, {count})"

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except duckdb.InterruptException:
            raise failures.timed_out(self._seconds) from None
        except duckdb.OutOfMemoryException:
            raise failures.out_of_memory() from None
        except duckdb.PermissionException:
            raise failures.refused() from None
        except duckdb.Error as error:
            if isinstance(error, duckdb.SerializationException) or "Corrupt database" in str(error):
                raise files.damaged(self._path) from None
            raise failures.failed(error) from None


def _key_columns(keys: list[AnyRow], tables: Layouts) -> Iterator[AnyRow]:
    """A reference keeps the letter case that it was written in."""
    table_names = {name.lower(): name for name in tables}
    for table, key, kind, columns, target, referred in keys:
        target = table_names.get((target or "").lower())
        names = {name.lower(): name for name in tables[target].columns} if target else {}
        for index, column in enumerate(columns):
            end = names.get(referred[index].lower()) if index < len(referred) else None
            yield table, key, kind, column, target, end
