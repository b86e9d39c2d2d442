"""Checks a SQL tree, and writes from that tree the only text that may run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from sqlglot import ErrorLevel, exp
from sqlglot.errors import SqlglotError

from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.guard.functions import check_calls
from tallytree_sqlgen.guard.names import function_as_table, table_references
from tallytree_sqlgen.guard.refusal import refused, too_deep
from tallytree_sqlgen.guard.rehearsal import rehearse_on_sqlite

__all__ = ["Admitted", "admit", "check_tree", "table_references", "write_sql"]

_MOST_NODES = 200_000
_MOST_DEPTH = 200
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into, exp.Lock, exp.Pragma)
_REFUSED: dict[tuple[type[exp.Expr], ...], str] = {
    (
        exp.SessionParameter,
        exp.PropertyEQ,
        exp.NextValueFor,
        exp.CurrentUser,
        exp.SessionUser,
        exp.CurrentSchema,
        exp.CurrentCatalog,
        exp.CurrentRole,
    ): "The server's variables and settings can't be read or set here. Do without them.",
    (
        exp.Describe,
        exp.Summarize,
        exp.Show,
        exp.Pivot,
        exp.Columns,
        exp.PositionalColumn,
        exp.Dot,
    ): "Select each column by its own name, as column or table.column.",
    (
        exp.Hint,
        exp.Operator,
        exp.ObjectIdentifier,
        exp.PseudoType,
        exp.ByteString,
        exp.UnicodeString,
    ): "Hints, custom operators, system types and escaped strings can't run here. Use plain SQL.",
}
_MARKED = re.compile(r"\0(\w+)\0")
# Every dialect writes it alike, and it is the usual value: a day, a time or a name.
_PLAIN_TEXT = re.compile(r"[\w :.-]*")
# Each driver's way to name a parameter.
_PARAMETERS = {"sqlite": r":\1", "duckdb": r"$\1"} | dict.fromkeys(
    ("postgres", "mysql", "trino"), r"%(\1)s"
)


@dataclass(frozen=True)
class Admitted:
    # For the driver, which must be given the parameters even if there are none.
    sql: str
    # The catalog's tables that it reads.
    tables: list[Table]
    # With each parameter's name between null characters, which no name or text can hold.
    marked_sql: str

    def with_values(self, parameters: Mapping[str, object], catalog: Catalog) -> str:
        """Only to show: what runs has its values bound."""
        dialect = catalog.dialect
        return _MARKED.sub(lambda mark: _written(parameters[mark[1]], dialect), self.marked_sql)


def admit(tree: exp.Expr, parameters: Mapping[str, object], catalog: Catalog) -> Admitted:
    tables = check_tree(tree, parameters, catalog)
    marked_sql, style = write_sql(tree.transform(_mark), catalog), _PARAMETERS[catalog.dialect]
    sql = _MARKED.sub(style, marked_sql.replace("%", "%%") if "%" in style else marked_sql)
    if catalog.dialect == "sqlite":
        rehearse_on_sqlite(sql, parameters, tables)
    else:
        check_calls(tree, catalog.dialect)
    return Admitted(sql, tables, marked_sql)


def check_tree(tree: exp.Expr, parameters: Mapping[str, object], catalog: Catalog) -> list[Table]:
    """Refuses anything but reading the catalog's tables, and returns those that are read."""
    pending, count = [(tree, 0)], 0
    while pending:
        node, depth = pending.pop()
        count += 1
        if count > _MOST_NODES:
            raise refused("The query is too large. Ask for less at once.")
        if depth > _MOST_DEPTH:
            raise too_deep()
        _check_node(node, parameters, catalog.dialect)
        pending += [(child, depth + 1) for child in node.iter_expressions()]
    return list({table.name: table for _, table in table_references(tree, catalog)}.values())


def write_sql(tree: exp.Expr, catalog: Catalog) -> str:
    try:
        return tree.sql(
            catalog.dialect, pretty=True, comments=False, unsupported_level=ErrorLevel.RAISE
        )
    except SqlglotError as error:
        raise refused(f"The SQL uses something that this database lacks: {error}") from None


def _mark(node: exp.Expr) -> exp.Expr:
    return exp.var(f"\0{node.name}\0") if isinstance(node, exp.Placeholder) else node


def _written(value: object, dialect: str) -> str:
    if isinstance(value, str) and _PLAIN_TEXT.fullmatch(value):
        return f"'{value}'"
    literal = exp.Literal.number(f"{value:f}") if isinstance(value, Decimal) else exp.convert(value)
    return literal.sql(dialect, copy=False)


def _check_node(node: exp.Expr, parameters: Mapping[str, object], dialect: str) -> None:
    parent = node.parent
    is_statement = parent is None or (node.arg_key == "this" and isinstance(parent, exp.CTE))
    if isinstance(node, _WRITES) or (is_statement and not isinstance(node, exp.Query)):
        raise refused("Only a SELECT can run here: Tallytree never changes your data.")
    for kinds, message in _REFUSED.items():
        if isinstance(node, kinds):
            raise refused(message)
    if isinstance(node, exp.Placeholder | exp.Parameter) and node.name not in parameters:
        raise refused("The SQL has a parameter with no value. Write the value in its place.")
    if isinstance(node, exp.In) and node.args.get("field"):
        raise refused("IN needs a list or a SELECT, in parentheses.")
    is_source = node.arg_key == "this" and isinstance(parent, exp.From | exp.Join | exp.Lateral)
    if is_source and not isinstance(node, exp.Table | exp.Subquery | exp.Values | exp.Lateral):
        raise function_as_table()
    if isinstance(node, exp.Column) and node.db:
        raise refused(f'Name the column "{node.name}" with no database before it.')
    is_own_type = isinstance(node, exp.DataType) and node.this == exp.DType.USERDEFINED
    # NUM is SQLite's NUMERIC under a name that sqlglot does not write as REAL.
    if is_own_type and (dialect, node.sql()) != ("sqlite", "NUM"):
        raise refused("Only the database's built-in types are allowed here. Cast to one of those.")
    if isinstance(node, exp.Star):
        user = parent.parent if isinstance(parent, exp.Column) else parent
        if not (isinstance(user, exp.Select) or isinstance(parent, exp.Count)):
            raise refused("A whole row can't be used as a value. Name its columns.")
