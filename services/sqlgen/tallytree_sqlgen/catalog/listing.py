"""Finds a catalog's tables by the words in their names."""

from tallytree_runtime.paging import Paged, Paging
from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.catalog.naming import singular_words

SAMPLE_VALUES = 5


def list_tables(catalog: Catalog, query: str, paging: Paging) -> Paged[Table]:
    after = paging.after(str)
    words = set(singular_words(query[:1000]))
    tables = [
        table
        for table in sorted(catalog.tables, key=lambda table: table.name)
        if after is None or table.name > after[0]
        if not words or _mentions(table, words)
    ]
    return paging.cut(tables, lambda table: (table.name,), _weight)


def _mentions(table: Table, words: set[str]) -> bool:
    names = [table.name, *(column.name for column in table.columns)]
    if any(words.intersection(singular_words(name)) for name in names):
        return True
    # Scripts without case, such as Chinese, may not mark where a word ends.
    unspaced = [word for word in words if word.isalpha() and not word.islower()]
    return any(word in name for word in unspaced for name in names)


def _weight(table: Table) -> int:
    texts = (text for c in table.columns for text in (c.name, *c.values[:SAMPLE_VALUES]))
    return sum(len(text.encode()) + 16 for text in texts)
