"""Adds the joins that a layer declares, and removes those that it rejects."""

from tallytree_sqlgen.catalog.model import Catalog, Column, Relationship, Table
from tallytree_sqlgen.semantics.document import Entry, suggestion
from tallytree_sqlgen.semantics.tables import Settings, column_named


def apply_joins(
    catalog: Catalog, table: Table, entry: Entry, links: dict[str, Relationship]
) -> None:
    """Changes `links`, which holds the relationships by name."""
    seen = set()
    for item in entry.items():
        settings = item.settings("columns", "to", "to_columns", "remove")
        link = _named_link(catalog, table, item, settings)
        if link.name in seen:
            raise item.mistake("this join is listed twice. Keep one of them.")
        seen.add(link.name)
        if settings["remove"].flag():
            # It may be absent: whether a join is inferred changes with the data.
            links.pop(link.name, None)
            continue
        _check(table, catalog.table(link.target), link, item)
        for guess in catalog.relationships:
            rival = (guess.table, guess.columns) == (link.table, link.columns)
            if rival and guess.inferred and guess.name not in seen:
                links.pop(guess.name, None)
        links[link.name] = link


def _named_link(catalog: Catalog, table: Table, item: Entry, settings: Settings) -> Relationship:
    columns, name = settings["columns"].texts(), settings["to"].text()
    if not columns or not name:
        raise item.mistake("write {columns: COLUMN, to: TABLE, to_columns: COLUMN}.")
    names = [other.name for other in catalog.tables]
    if name not in names:
        raise settings["to"].mistake(f'there is no table "{name}". {suggestion(name, names)}')
    target = catalog.table(name)
    target_columns = settings["to_columns"].texts() or target.primary_key
    for column in columns:
        column_named(table, column, settings["columns"])
    for column in target_columns:
        column_named(target, column, settings["to_columns"])
    return Relationship(table.name, columns, name, target_columns)


def _check(table: Table, target: Table, link: Relationship, item: Entry) -> None:
    if len(link.columns) != len(link.target_columns):
        raise item.mistake(
            f'write to_columns, with a column of "{target.name}" for each of columns.'
        )
    pairs = list(
        zip(map(table.column, link.columns), map(target.column, link.target_columns), strict=True)
    )
    holds_key = target.primary_key and set(target.primary_key) <= set(link.target_columns)
    if not holds_key and not any(end.unique for _, end in pairs):
        unique = [column.name for column in target.columns if column.unique]
        raise item.mistake(
            f'rows of "{target.name}" may share their {", ".join(link.target_columns)}, so the '
            "join could count a row twice. Write it under the table that has the many rows, onto "
            f"a unique column ({', '.join(unique[:8]) or 'this table has none'})."
        )
    for start, end in pairs:
        if start.parts or end.parts:
            raise item.mistake("a date that is put together can't be joined on. List its parts.")
        if _family(start) != _family(end):
            raise item.mistake(
                f'"{start.name}" is {start.type} and "{end.name}" is {end.type}. '
                "Join columns of the same type."
            )


def _family(column: Column) -> str:
    return "number" if column.type in ("integer", "real", "decimal") else column.type
