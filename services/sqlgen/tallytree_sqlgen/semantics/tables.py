"""Applies what a layer says about one table and its columns."""

from dataclasses import replace
from typing import cast, get_args

from tallytree_sqlgen.catalog.model import Column, Role, Table
from tallytree_sqlgen.semantics.document import Entry, suggestion

Settings = dict[str, Entry]
_MOST_SYNONYMS = 100


def column_named(table: Table, name: str, entry: Entry) -> Column:
    names = [column.name for column in table.columns]
    if name not in names:
        raise entry.mistake(f'"{table.name}" has no column "{name}". {suggestion(name, names)}')
    return table.column(name)


def synonyms_in(entry: Entry) -> tuple[str, ...]:
    synonyms = tuple(" ".join(text.split()) for text in entry.texts())
    if isinstance(entry.value, str) and "," in entry.value:
        raise entry.mistake(f"write several synonyms in brackets: [{entry.value}].")
    if len(synonyms) > _MOST_SYNONYMS or any(len(synonym) > 100 for synonym in synonyms):
        raise entry.mistake(f"give at most {_MOST_SYNONYMS} synonyms, of up to 100 characters.")
    return synonyms


def describe_table(table: Table, settings: Settings) -> tuple[Table, dict[str, Entry]]:
    """The table with all its columns still, and the entry that hides each hidden one."""
    columns = {column.name: column for column in table.columns}
    hidden = {}
    for name, entry in settings["columns"].mapping().items():
        # An empty entry, as a draft has, outlives its column.
        if entry.is_given:
            own = entry.settings("role", "synonyms", "description", "hidden", "visible_to")
            columns[name] = replace(
                _with_role(column_named(table, name, entry), own["role"]),
                synonyms=synonyms_in(own["synonyms"]),
                description=own["description"].prose(),
            )
            if own["hidden"].flag():
                hidden[name] = own["hidden"]
    for column in table.columns:
        if hiding := [hidden[part] for part in column.parts if part in hidden]:
            hidden[column.name] = hiding[0]
    table = replace(
        table,
        columns=tuple(columns.values()),
        synonyms=synonyms_in(settings["synonyms"]),
        description=settings["description"].prose(),
    )
    table = _with_label(table, settings["label"], hidden)
    return _with_time(table, settings["time"], hidden), hidden


def _with_role(column: Column, entry: Entry) -> Column:
    role = entry.text() or column.role
    if role == column.role:
        return column
    if role not in get_args(Role):
        raise entry.mistake(f'there is no role "{role}". {suggestion(role, get_args(Role))}')
    if role == "time":
        raise entry.mistake(
            f'"{column.name}" does not hold dates or times. Convert it in a view, or import the '
            "file with its dates corrected."
        )
    if column.time_storage in ("unix_seconds", "unix_milliseconds"):
        column = replace(column, type="integer", time_storage=None, minimum=None, maximum=None)
    elif column.time_storage:
        raise entry.mistake(
            f'"{column.name}" holds dates, so its role stays time. To date the rows by another '
            'column, write "time: COLUMN" under the table.'
        )
    if role == "measure" and column.type not in ("integer", "real", "decimal"):
        raise entry.mistake(f'"{column.name}" holds no numbers. Write category, id or label.')
    return replace(column, role=cast(Role, role))


def _visible(table: Table, name: str, entry: Entry, hidden: dict[str, Entry]) -> Column:
    if name in hidden:
        raise entry.mistake(f'line {hidden[name].line} hides "{name}". Name another column.')
    return column_named(table, name, entry)


def _with_label(table: Table, entry: Entry, hidden: dict[str, Entry]) -> Table:
    if not entry.is_given:
        return replace(
            table, label_columns=tuple(n for n in table.label_columns if n not in hidden)
        )
    for name in entry.texts():
        if _visible(table, name, entry, hidden).type != "text":
            raise entry.mistake(f'"{name}" holds no text. Name a text column.')
    return replace(table, label_columns=entry.texts())


def _with_time(table: Table, entry: Entry, hidden: dict[str, Entry]) -> Table:
    if not entry.is_given:
        return replace(table, time_column=None) if table.time_column in hidden else table
    name = entry.text()
    if _visible(table, name, entry, hidden).role != "time":
        times = [c.name for c in table.columns if c.role == "time" and c.name not in hidden]
        raise entry.mistake(f'"{name}" does not hold dates or times. {suggestion("", times)}')
    return replace(table, time_column=name)
