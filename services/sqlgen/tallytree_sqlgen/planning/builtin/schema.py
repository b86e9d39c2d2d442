"""What the shape of a table or a column says about how people speak of it."""

import re

from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.mentions import Mention, Target
from tallytree_sqlgen.plans.model import Function

_FEW_VALUES = 12
_NUMBER = re.compile(r" *-?(0|[1-9][0-9]*)(\.[0-9]+)? *")


def column_of(target: Target, catalog: Catalog) -> Column:
    return catalog.table(target.table).column(target.column or "")


def key_of(table: Table) -> tuple[str, ...]:
    unique = (column.name for column in table.columns if column.unique and column.role == "id")
    return table.primary_key or tuple(unique)[:1]


def labels_of(table: Table, language: Language) -> tuple[str, ...]:
    """The columns that name a row: the catalog's, or else a text that is called like a name."""
    if table.label_columns:
        return table.label_columns
    own = set(map(language.singular, language.words_of(table.name)))
    by_ending = {language.words_of(c.name)[-2:]: c.name for c in table.columns if c.type == "text"}
    person = tuple(by_ending.get(phrase, "") for phrase in language.person_names)
    if all(person):
        return person
    ranked = []
    for column in table.columns:
        words = tuple(map(language.singular, language.words_of(column.name)))
        if column.type != "text" or not words:
            continue
        is_varied = column.unique or column.distinct_count > table.row_count * 0.8
        if own.issuperset(words) and is_varied:
            ranked.append((0, column.name))
        elif words[-1].endswith("name") and is_varied:
            ranked.append((1, column.name))
        elif (
            words[-1] in language.name_parts["labels"] and own.issuperset(words[:-1]) and is_varied
        ):
            ranked.append((2, column.name))
    if not ranked and table.columns[0].role == "label" and table.columns[0].unique:
        return (table.columns[0].name,)
    return (min(ranked, key=lambda pair: pair[0])[1],) if ranked else ()


def is_step(noun: Mention, catalog: Catalog, language: Language) -> bool:
    """A number with so few values that people group by it, rather than add it up."""
    column, rows = column_of(noun.target, catalog), catalog.table(noun.table).row_count
    is_few = column.type == "integer" and 1 < column.distinct_count <= min(_FEW_VALUES, rows / 4)
    is_summed = language.summed.intersection(map(language.singular, language.words_of(column.name)))
    return is_year(column, language) or (is_few and not is_summed)


def is_year(column: Column, language: Language) -> bool:
    if not column.is_numeric:
        return False
    ends = (column.minimum, column.maximum)
    in_range = all(isinstance(end, int | float) and 1000 <= end <= 2200 for end in ends)
    words = language.words_of(column.name)
    return words == ("year",) or (in_range and ("year" in words or words[-1].endswith("ed")))


def truth_values(column: Column, language: Language) -> tuple[bool | int | str, ...]:
    """How a yes-or-no column says yes. Empty for other columns."""
    if column.type == "boolean":
        return (True,)
    if column.type == "integer" and (column.minimum, column.maximum) == (0, 1):
        return (1,)
    if column.values and all(v.casefold() in language.yes | language.no for v in column.values):
        return tuple(value for value in column.values if value.casefold() in language.yes)
    return ()


def usual_function(target: Target, catalog: Catalog, language: Language) -> Function:
    """The aggregate that is meant where none is named."""
    written = language.words_of(target.column or "")
    words = set(map(language.singular, written))
    if words & language.averaged:
        return "avg"
    if words & language.summed or not words.issuperset(written) or not "".join(words).isascii():
        return "sum"
    table = catalog.table(target.table)
    is_dated = any(column.role == "time" for column in table.columns)
    return "avg" if labels_of(table, language) and not is_dated else "sum"


def holds_numbers(column: Column) -> bool:
    """Text that is nearly all numbers, as an import leaves a column with one "n/a" in it."""
    if column.type != "text" or column.role not in ("category", "label") or len(column.values) < 3:
        return False
    others = sum(not _NUMBER.fullmatch(value) for value in column.values[:200])
    return others <= (len(column.values) > 10)
