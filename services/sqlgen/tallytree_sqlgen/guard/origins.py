"""Finds the stored column behind a value of written SQL, through aliases and subqueries."""

from typing import NamedTuple

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, find_all_in_scope, traverse_scope

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.guard.keys import Keys
from tallytree_sqlgen.guard.selects import branches

_PLACE = "place"
_ORIGIN = "origin"


class _Origin(NamedTuple):
    """Only these two facts, because sqlglot copies `meta` deeply."""

    time_storage: str | None = None
    has_blanks: bool = False


def number_columns(tree: exp.Expr) -> list[exp.Column]:
    """Call this before resolving the tree, so that each column can be found from its copy."""
    columns = list(tree.find_all(exp.Column))
    for number, column in enumerate(columns):
        column.meta[_PLACE] = number
    return columns


def note_origins(columns: list[exp.Column], resolved: exp.Expr, catalog: Catalog) -> None:
    origins = _Origins(catalog)
    for scope in traverse_scope(resolved):
        for copy in find_all_in_scope(scope.expression, exp.Column):
            if _PLACE in copy.meta:
                columns[copy.meta[_PLACE]].meta[_ORIGIN] = origins.of(scope, copy)


def time_storage_of(value: exp.Expr) -> str | None:
    storage: str | None = _passed_on(value).meta.get(_ORIGIN, _Origin()).time_storage
    return storage


def has_blanks(column: exp.Column) -> bool:
    return bool(column.meta.get(_ORIGIN, _Origin()).has_blanks)


def _passed_on(value: exp.Expr) -> exp.Expr:
    while isinstance(value, exp.Paren | exp.Min | exp.Max | exp.Coalesce):
        value = value.this
    return value


class _Origins:
    def __init__(self, catalog: Catalog) -> None:
        self._keys = Keys(catalog)
        self._of_results: dict[tuple[int, str], _Origin] = {}

    def of(self, scope: Scope | None, value: exp.Expr) -> _Origin:
        column = _passed_on(value)
        if not isinstance(column, exp.Column):
            return _Origin()
        while scope and column.table not in scope.sources:
            scope = scope.parent
        source = scope.sources[column.table] if scope else None
        if isinstance(source, Scope):
            return self._of_result(source, column.name)
        stored = self._keys.column(source, column.name) if source else None
        return _Origin(stored.time_storage, stored.has_blanks) if stored else _Origin()

    def _of_result(self, subquery: Scope, name: str) -> _Origin:
        """Remembered, since each level of unions would double the work."""
        key = id(subquery), name
        if key not in self._of_results:
            # A recursive query comes back here.
            self._of_results[key] = _Origin()
            found = [self.of(s, given[name]) for s, given in branches(subquery) if name in given]
            if found:
                blanks = any(origin.has_blanks for origin in found)
                self._of_results[key] = _Origin(found[0].time_storage, blanks)
        return self._of_results[key]
