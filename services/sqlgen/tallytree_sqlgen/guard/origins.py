"""Finds the stored column behind a value of written SQL, through aliases and subqueries."""

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, find_all_in_scope, traverse_scope

from tallytree_sqlgen.catalog.model import Catalog, Column
from tallytree_sqlgen.guard.keys import Keys
from tallytree_sqlgen.guard.selects import branches

_PLACE = "place"
_ORIGIN = "origin"


def number_columns(tree: exp.Expr) -> list[exp.Column]:
    """Call this before resolving the tree, so that each column can be found from its copy."""
    columns = list(tree.find_all(exp.Column))
    for number, column in enumerate(columns):
        column.meta[_PLACE] = number
    return columns


def note_origins(columns: list[exp.Column], resolved: exp.Expr, catalog: Catalog) -> None:
    keys = Keys(catalog)
    for scope in traverse_scope(resolved):
        for copy in find_all_in_scope(scope.expression, exp.Column):
            if _PLACE in copy.meta and (column := _trace(keys, scope, copy)):
                # Only these two facts, because sqlglot copies `meta` deeply.
                facts = (column.time_storage, column.has_blanks)
                columns[copy.meta[_PLACE]].meta[_ORIGIN] = facts


def time_storage_of(value: exp.Expr) -> str | None:
    storage: str | None = _passed_on(value).meta.get(_ORIGIN, (None, False))[0]
    return storage


def has_blanks(column: exp.Column) -> bool:
    return bool(column.meta.get(_ORIGIN, (None, False))[1])


def _passed_on(value: exp.Expr) -> exp.Expr:
    while isinstance(value, exp.Paren | exp.Min | exp.Max | exp.Coalesce):
        value = value.this
    return value


def _trace(keys: Keys, scope: Scope | None, value: exp.Expr) -> Column | None:
    column = _passed_on(value)
    if not isinstance(column, exp.Column):
        return None
    while scope and column.table not in scope.sources:
        scope = scope.parent
    source = scope.sources[column.table] if scope else None
    if isinstance(source, Scope):
        first = next(branches(source), None)
        if first is None or column.name not in first[1]:
            return None
        return _trace(keys, first[0], first[1][column.name])
    return keys.column(source, column.name) if source else None
