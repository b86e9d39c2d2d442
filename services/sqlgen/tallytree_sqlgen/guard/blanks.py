"""Keeps SQLite from taking a blank among numbers for 0, for a value, or for the largest of them.

Such a table is read through a subquery that gives nulls instead, so no use of it can be missed.
"""

import re

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.guard.names import quoted, stored_columns, table_references
from tallytree_sqlgen.guard.origins import has_blanks
from tallytree_sqlgen.guard.refusal import refused
from tallytree_sqlgen.guard.stars import read_through_subquery

NOTE = "Blank cells among numbers count as nulls."


def read_as_nulls(tree: exp.Expr, sql: str, catalog: Catalog) -> bool:
    """Returns whether the query reads a column that has blanks."""
    if not any(column.has_blanks for table in catalog.tables for column in table.columns):
        return False
    named = _names_in(tree)
    read = ((n, _columns_read(n, table, named)) for n, table in table_references(tree, catalog))
    references = [(node, columns) for node, columns in read if any(c.has_blanks for c in columns)]
    for column in [c for c in tree.find_all(exp.Column) if has_blanks(c) and not _is_nulled(c)]:
        _look_for_nulls(column)
    # The tree does not tell these words from SQLite's default.
    if references and not re.search(r"\bnulls\s+first\b", sql, re.IGNORECASE):
        for ordered in filter(_sorts_blanks, tree.find_all(exp.Ordered)):
            ordered.set("nulls_first", False)
    for node, columns in reversed(references):
        if not _gives_nulls(node.parent_select):
            read_through_subquery(node, list(map(_result, columns)))
    return bool(references)


def _names_in(tree: exp.Expr) -> set[str] | None:
    """None if it may read columns that it does not name."""
    has_star = any(select.is_star for select in tree.find_all(exp.Select))
    if has_star or any(join.method for join in tree.find_all(exp.Join)):
        return None
    return {identifier.name.lower() for identifier in tree.find_all(exp.Identifier)}


def _columns_read(node: exp.Table, table: Table, named: set[str] | None) -> list[Column]:
    """Goes by names alone, and so may give too many."""
    columns = list(map(table.column, stored_columns(table)))
    if named is None or node.alias_column_names:
        return columns
    return [column for column in columns if column.name.lower() in named]


def _result(column: Column) -> exp.Expr:
    stored = exp.Column(this=quoted(column.name))
    if not column.has_blanks:
        return stored
    return exp.Alias(this=_nulled(stored), alias=quoted(column.name))


def _nulled(column: exp.Column) -> exp.Expr:
    """The cast changes no number. Without it SQLite would not read '5' beside one as 5."""
    dialect = DIALECTS["sqlite"]
    return dialect.sql("CAST(x AS NUM)", x=dialect.unless_blank(column))


def _is_nulled(column: exp.Column) -> bool:
    return column.find_ancestor(exp.Cast) == _nulled(column.copy())


def _gives_nulls(select: exp.Select | None) -> bool:
    """It is our own subquery, in SQL that was shown and has come back."""
    clauses = {key for key, value in select.args.items() if value} if select else None
    if not select or clauses != {"expressions", "from_"}:
        return False
    blank = [column for column in select.find_all(exp.Column) if has_blanks(column)]
    return not select.is_star and bool(blank) and all(map(_is_nulled, blank))


def _look_for_nulls(column: exp.Column) -> None:
    """Where the query looks for blanks, of which it would now find none."""
    value: exp.Expr = column
    while isinstance(value.parent, exp.Paren | exp.Trim | exp.Cast):
        value = value.parent
    user = value.parent
    is_beside_a_blank = isinstance(user, exp.Predicate) and any(
        operand.is_string and not operand.name.strip() for operand in user.iter_expressions()
    )
    if is_beside_a_blank and isinstance(user, exp.EQ | exp.NEQ):
        missing = exp.Is(this=column.copy(), expression=exp.Null())
        user.replace(exp.paren(missing if isinstance(user, exp.EQ) else exp.Not(this=missing)))
    elif is_beside_a_blank or isinstance(user, exp.Typeof | exp.Length):
        raise refused(
            f'Blank cells of "{column.name}" count as nulls. Look for them with IS NULL. '
            f"For the length of a number, write LENGTH(COALESCE({column.name}, ''))."
        )


def _sorts_blanks(ordered: exp.Ordered) -> bool:
    """They stay last, so that they never pass for the least."""
    key, query = ordered.this.unnest(), ordered.parent and ordered.parent.parent
    parts = query.walk(prune=lambda node: not isinstance(node, exp.SetOperation)) if query else ()
    results = [part.expressions for part in parts if isinstance(part, exp.Select)]
    if key.is_int and any(result.is_star for row in results for result in row):
        return True
    places = {int(key.name) - 1} if key.is_int else set()
    if isinstance(key, exp.Column):
        named = (enumerate(result.alias_or_name.lower() for result in row) for row in results)
        places = {place for row in named for place, name in row if name == key.name.lower()}
    meant = [result for row in results for place, result in enumerate(row) if place in places]
    values = (value.unalias().unnest() for value in (key, *meant))
    return any(isinstance(value, exp.Column) and has_blanks(value) for value in values)
