"""Makes a component of SQL that the model wrote."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import traverse_scope

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.guard.gate import table_references
from tallytree_sqlgen.guard.reading import parse_select, resolve_columns
from tallytree_sqlgen.planning.by_model import form
from tallytree_sqlgen.planning.by_model.conditions import is_fully_indexed, unknown_value
from tallytree_sqlgen.planning.by_model.names import lookup
from tallytree_sqlgen.planning.outcomes import Component, Request
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.queries import prepare


def present_sql(component_id: str, query: form.Query, request: Request) -> Component:
    catalog, now = request.catalog, request.now
    if query.measures or query.group_by or query.list_columns or query.filters:
        raise form.mistake('Use either "sql" or the other fields, not both.')
    notes = prepare(query.sql, catalog, now).notes
    for name, text in _compared_texts(query.sql, catalog):
        reference = lookup(catalog, name)
        column = reference.column if reference else None
        if column and is_fully_indexed(column) and text not in column.values:
            raise unknown_value(text, name, column)
    return Component(
        component_id,
        query.title or "Result",
        "table" if query.chart == "auto" else query.chart,
        query.sql,
        " ".join([wording(request.language)("notes.written_sql"), *notes]),
    )


def _compared_texts(sql: str, catalog: Catalog) -> Iterator[tuple[str, str]]:
    """Each "table.column" that the SQL tests for equality with a text, and that text."""
    tree = parse_select(sql, catalog)
    tables = [table for _, table in table_references(tree, catalog)]
    for scope in traverse_scope(resolve_columns(tree, tables, catalog)):
        for column in scope.columns:
            source, test = scope.sources.get(column.table), column.parent
            if isinstance(source, exp.Table) and isinstance(test, exp.EQ | exp.NEQ | exp.In):
                for other in test.iter_expressions():
                    if other.is_string and other.name:
                        yield f"{source.name}.{column.name}", other.name
