"""Reads the layouts of a schema's tables. Trino declares no keys."""

import re
from collections.abc import Iterable

from tallytree_sqlgen.engines.typed.layouts import ColumnLayout, Layouts, TableLayout, TypeMeaning
from tallytree_sqlgen.engines.typed.session import AnyRow

# One statement, since each costs a round of planning. It takes the schema's name twice.
COLUMNS = """
    SELECT c.table_name, c.column_name, upper(c.data_type), c.is_nullable = 'YES',
        v.table_name IS NOT NULL, to_hex(md5(to_utf8(v.view_definition)))
    FROM information_schema.columns c
    LEFT JOIN information_schema.views v ON v.table_schema = ? AND v.table_name = c.table_name
    WHERE c.table_schema = ? ORDER BY c.table_name, c.ordinal_position
"""

_TYPES: dict[str, TypeMeaning] = {
    "BOOLEAN": ("boolean", None),
    **dict.fromkeys(("TINYINT", "SMALLINT", "INTEGER", "BIGINT"), ("integer", None)),
    **dict.fromkeys(("REAL", "DOUBLE"), ("real", None)),
    "DECIMAL": ("decimal", None),
    "DATE": ("date", "date"),
    "TIMESTAMP": ("timestamp", "local"),
    "VARBINARY": ("binary", None),
    **dict.fromkeys(("VARCHAR", "CHAR", "JSON", "UUID", "IPADDRESS", "TIME"), ("text", None)),
    **dict.fromkeys(("INTERVAL", "ARRAY", "MAP", "ROW"), ("text", None)),
}
_NESTED = ("ARRAY", "MAP", "ROW")
# Inside a nested type, these have no cast to JSON.
_NOT_JSON = re.compile(
    r"\b(CHAR\(|TIME\(|INTERVAL \w+ TO |(ZONE|VARBINARY|UUID|IPADDRESS)[,)])"
    r"|\bMAP\((DATE|TIMESTAMP|ARRAY|MAP|ROW)"
)


def layouts_of(rows: Iterable[AnyRow]) -> Layouts:
    """Leaves out a column that can't be read as a number, a time or text, such as a sketch."""
    tables: dict[str, TableLayout] = {}
    for table, column, declared, nullable, is_view, view in rows:
        base = re.split("[( ]", declared)[0]
        if base not in _TYPES or (base in _NESTED and _NOT_JSON.search(declared)):
            continue
        kind, storage = _TYPES[base]
        if storage and declared.endswith("WITH TIME ZONE"):
            storage = "zoned"
        if table not in tables:
            tables[table] = TableLayout(table, is_view, definition=view or "")
        tables[table].columns[column] = ColumnLayout(
            column,
            # The names of a row's fields would be taken for hints at the column's type.
            base if base in _NESTED else declared,
            kind,
            storage,
            nullable,
            collation="" if base == "VARCHAR" else None,
        )
    return tables
