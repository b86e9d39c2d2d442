"""Checks a SQL tree, and writes from that tree the only text that may run."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlglot import Dialect, ErrorLevel, exp
from sqlglot.errors import SqlglotError

from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.guard.refusal import refused, too_deep
from tallytree_sqlgen.guard.rehearsal import REHEARSALS

_MOST_NODES = 200_000
_MOST_DEPTH = 200
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into, exp.Lock, exp.Pragma)


@dataclass(frozen=True)
class Admitted:
    sql: str
    # The catalog's tables that it reads.
    tables: list[Table]


def admit(tree: exp.Expr, parameters: Mapping[str, object], catalog: Catalog) -> Admitted:
    _check_nodes(tree, parameters)
    tables = list({table.name: table for _, table in table_references(tree, catalog)}.values())
    sql = write_sql(tree, catalog)
    REHEARSALS[catalog.dialect](sql, parameters, tables)
    return Admitted(sql, tables)


def write_sql(tree: exp.Expr, catalog: Catalog) -> str:
    try:
        return tree.sql(
            catalog.dialect, pretty=True, comments=False, unsupported_level=ErrorLevel.RAISE
        )
    except SqlglotError as error:
        raise refused(f"The SQL uses something that this database lacks: {error}") from None


def table_references(tree: exp.Expr, catalog: Catalog) -> list[tuple[exp.Table, Table]]:
    """Every place where the query reads stored rows, at any depth.

    No other way to read them is admitted, so a rule about who sees which rows belongs on these.
    """
    dialect = Dialect.get_or_raise(catalog.dialect)

    def folded(name: str) -> str:
        return dialect.normalize_identifier(exp.Identifier(this=name, quoted=True)).name

    known = {folded(table.name): table for table in catalog.tables}
    references = []
    for node in tree.find_all(exp.Table):
        if not isinstance(node.this, exp.Identifier):
            raise refused("A function can't be used as a table here. Select from the data's own.")
        if node.db:
            raise refused(f'Name the table "{node.name}" alone, with no database before it.')
        if folded(node.name) in map(folded, _cte_names(node)):
            continue
        if folded(node.name) not in known:
            raise refused(f'The data has no table "{node.name}". Check its name.')
        references.append((node, known[folded(node.name)]))
    return references


def _cte_names(node: exp.Expr | None) -> list[str]:
    """In SQLite, all of a WITH's names hide tables throughout it, its own definitions included."""
    names = []
    while node:
        if isinstance(node, exp.Query):
            names += [cte.alias for cte in node.ctes]
        node = node.parent
    return names


def _check_nodes(tree: exp.Expr, parameters: Mapping[str, object]) -> None:
    pending, count = [(tree, 0)], 0
    while pending:
        node, depth = pending.pop()
        count += 1
        if count > _MOST_NODES:
            raise refused("The query is too large. Ask for less at once.")
        if depth > _MOST_DEPTH:
            raise too_deep()
        is_statement = node is tree or (node.arg_key == "this" and isinstance(node.parent, exp.CTE))
        if isinstance(node, _WRITES) or (is_statement and not isinstance(node, exp.Query)):
            raise refused("Only a SELECT can run here: Tallytree never changes your data.")
        if isinstance(node, exp.Placeholder | exp.Parameter) and node.name not in parameters:
            raise refused("The SQL has a parameter with no value. Write the value in its place.")
        if isinstance(node, exp.In) and node.args.get("field"):
            raise refused("IN needs a list or a SELECT, in parentheses.")
        pending += [(child, depth + 1) for child in node.iter_expressions()]
