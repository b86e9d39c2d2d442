"""Reads "how many were sold" as units, where rows of sales hold a quantity."""

from collections.abc import Iterator
from dataclasses import replace

from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.mentions import Mention, Target
from tallytree_sqlgen.planning.builtin.query import Query
from tallytree_sqlgen.planning.builtin.readings import Reading
from tallytree_sqlgen.planning.builtin.schema import labels_of


def with_units_sold(
    query: Query, reading: Reading, catalog: Catalog, language: Language
) -> Iterator[Query]:
    """The query as it is, or what it may mean instead."""
    verb = next((m for m in reading.mentions if _is_selling(m, language)), None)
    # "Different products sold" and "products never sold" are about products.
    if verb is None or query.share or any(m.kind in ("distinct", "not") for m in reading.mentions):
        yield query
        return
    # "How many did we sell" asks for no revenue.
    is_how_many = any(m.kind == "aggregate" and m.meaning == "count" for m in reading.mentions)
    asked = [m for m in query.measures if not (is_how_many and m.start == verb.start)]
    units = _units(catalog.table(verb.table), language) if verb.table else None
    if units and query.measures and not asked:
        yield _measuring(query, units)
        return
    query = replace(query, measures=asked or query.measures)
    counted = asked[0] if len(asked) == 1 and asked[0].function == "count" else None
    found = _units_of(counted, verb, catalog, language) if counted and not counted.outer else None
    if counted is None or found is None:
        yield query
        return
    # "How many products were sold" may be units, or different products.
    query = replace(query, passed_over=[m for m in query.passed_over if m.start != verb.start])
    yield replace(_measuring(query, found), is_guess=counted.kind == "table")
    if counted.kind == "table":
        lines = Mention(verb.start, verb.end, verb.text, "table", target=Target(found.table, ()))
        yield replace(query, context=[*query.context, lines], is_guess=True)


def _is_selling(mention: Mention, language: Language) -> bool:
    last = mention.text.lower().rpartition(" ")[2]
    return not mention.target.column and mention.kind != "value" and last in language.selling


def _units_of(
    counted: Mention, verb: Mention, catalog: Catalog, language: Language
) -> Target | None:
    if counted.kind == "rows":
        return _units(catalog.table(verb.table), language) if verb.table else None
    if counted.kind != "table" or not labels_of(catalog.table(counted.table), language):
        return None
    children = (catalog.table(x.table) for x in catalog.relationships if x.target == counted.table)
    return next(filter(None, (_units(child, language) for child in children)), None)


def _units(table: Table, language: Language) -> Target | None:
    for column in table.columns:
        words = language.words_of(table.bare_name(column.name))
        if column.role == "measure" and words in (("quantity",), ("units",)):
            return Target(table.name, words, column.name)
    return None


def _measuring(query: Query, units: Target) -> Query:
    total = Mention(0, 0, " ".join(units.words), "amount", target=units, function="sum")
    return replace(query, measures=[total], notes=[*query.notes, "Counted the units sold."])
