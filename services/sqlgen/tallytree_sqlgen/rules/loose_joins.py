"""Finds the joins that a limit on rows may have to pass down, but that nobody has declared.

Whether a join is inferred changes with the data, and a limit must not go when it does.
"""

from collections.abc import Container, Iterable, Iterator

from tallytree_sqlgen.catalog.model import Catalog, Relationship, Table
from tallytree_sqlgen.catalog.naming import singular_words
from tallytree_sqlgen.catalog.roles import KEY_WORDS


def loose_joins(
    catalog: Catalog,
    limited: Iterable[str],
    heirs: Container[str],
    settled: Container[tuple[str, str]],
) -> tuple[Relationship, ...]:
    """From one of the `heirs` to a table that is `limited`, or that inherits from one.

    `settled` has the tables and columns whose joins the layer lists.
    """
    loose = [link for link in catalog.relationships if link.inferred]
    loose += [link for link in _named(catalog) if (link.table, *link.columns) not in settled]
    links = [link for link in (*catalog.relationships, *loose) if link.table in heirs]
    reached = set(limited)
    while more := {link.table for link in links if link.target in reached} - reached:
        reached |= more
    return tuple(
        link
        for link in loose
        if link.table in heirs and link.target in reached and link.table != link.target
    )


def _named(catalog: Catalog) -> Iterator[Relationship]:
    """Columns with no join that are named for another table's key, whatever they hold today."""
    # The shortest name comes last and wins: "order_id" means orders, not order_lines.
    targets = sorted(catalog.tables, key=lambda table: -len(table.name))
    keys = {name: (t.name, key) for t in targets for name, key in _references_to(t)}
    joined = {(link.table, column) for link in catalog.relationships for column in link.columns}
    for table in catalog.tables:
        for column in table.columns:
            words = singular_words(column.name)
            # It may have a qualifier in front, as billing_customer_id has.
            endings = ("".join(words[start:]) for start in range(len(words)))
            found = next((keys[ending] for ending in endings if ending in keys), None)
            if found and (table.name, column.name) not in joined:
                yield Relationship(table.name, (column.name,), found[0], (found[1],), inferred=True)


def _references_to(table: Table) -> Iterator[tuple[str, str]]:
    """Such as "customerid" for customers.id, and "custkey" for customer.custkey."""
    if table.is_view or len(table.primary_key) > 1 or not table.columns:
        return
    (key,) = table.primary_key or (table.columns[0].name,)
    own, name = "".join(singular_words(table.name)), "".join(singular_words(key))
    if name in KEY_WORDS:
        yield own + name, key
    elif name.endswith(tuple(KEY_WORDS)) and name.startswith(own[:4]):
        yield name, key
