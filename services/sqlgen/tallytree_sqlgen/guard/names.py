"""Decides which table a name means, as the database would."""

from sqlglot import Dialect, exp

from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.guard.refusal import refused


def naming(catalog: Catalog) -> Dialect:
    """The dialect to match columns by. MySQL minds the case of tables, but not of columns."""
    is_mysql = catalog.dialect == "mysql"
    return Dialect.get_or_raise(
        "mysql, normalization_strategy=case_insensitive" if is_mysql else catalog.dialect
    )


def quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def stored_columns(table: Table) -> list[str]:
    return [column.name for column in table.columns if not column.parts]


def table_references(tree: exp.Expr, catalog: Catalog) -> list[tuple[exp.Table, Table]]:
    """Every place where the query reads stored rows, at any depth.

    No other way to read them is admitted, so a rule about who sees which rows belongs on these.
    """
    dialect = Dialect.get_or_raise(catalog.dialect)

    def folded(name: exp.Identifier) -> str:
        return dialect.normalize_identifier(name.copy()).name

    known = {folded(quoted(table.name)): table for table in catalog.tables}
    references = []
    for node in tree.find_all(exp.Table):
        if not isinstance(node.this, exp.Identifier):
            raise function_as_table()
        if node.db:
            raise refused(f'Name the table "{node.name}" alone, with no database before it.')
        name = folded(node.this)
        if name in (folded(cte.args["alias"].this) for cte in _visible_ctes(node, catalog)):
            continue
        if name not in known:
            raise refused(f'The data has no table "{node.name}". Check its name.')
        references.append((node, known[name]))
    return references


def function_as_table() -> Exception:
    return refused("A function can't be used as a table here. Select from the data's own.")


def _visible_ctes(table: exp.Table, catalog: Catalog) -> list[exp.CTE]:
    """In SQLite, all of a WITH's names hide tables throughout it, its own definitions included.

    Elsewhere only earlier ones surely do, and a recursive one in the second half of its UNION.
    """
    line: list[exp.Expr] = [table]
    while line[-1].parent:
        line.append(line[-1].parent)
    inside = set(map(id, line))
    visible = []
    for query in (node for node in line if isinstance(node, exp.Query)):
        for cte in query.ctes:
            if id(cte) in inside and catalog.dialect != "sqlite":
                recurs = isinstance(cte.this, exp.Union) and id(cte.this.expression) in inside
                if recurs and query.args["with_"].recursive:
                    visible.append(cte)
                break
            visible.append(cte)
    return visible
