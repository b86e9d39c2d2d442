"""Turns nouns into a plan's measures and columns."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from tallytree_sqlgen.catalog.naming import Words
from tallytree_sqlgen.planning.builtin.hints import SAY_WHAT_TO_MEASURE
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.lowering.times import cut
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.routes import fans_out
from tallytree_sqlgen.planning.builtin.schema import key_of, labels_of
from tallytree_sqlgen.planning.fields import unused_name
from tallytree_sqlgen.planning.inflection import as_many, as_one, as_rows
from tallytree_sqlgen.plans import model as m

Output = TypeVar("Output", m.Dimension, m.Measure)

PREFIXES: dict[m.Function | None, Words] = {
    "avg": ("average",),
    "min": ("minimum",),
    "max": ("maximum",),
}


def measure(noun: Mention, scope: Scope) -> m.Measure:
    top = _aggregate(noun, scope)
    if noun.divisor is None:
        return top
    bottom = _aggregate(noun.divisor, scope)
    ratio = m.Arithmetic(operator="/", left=top.of, right=bottom.of)
    return renamed(top, ratio, f"per {bottom.label.lower()}")


def _aggregate(noun: Mention, scope: Scope) -> m.Measure:
    target, function = noun.target, noun.function or "sum"
    words, of = _as_written(noun, scope), None
    if noun.kind == "rows":
        words = as_rows(scope.language.words_of(scope.source))
        return named(m.Measure, words, of=m.Aggregate(function="count"))
    root = scope.path(noun)
    if target.metric:
        return named(m.Measure, words, of=target.metric.at(root))
    if target.column:
        of = m.Field(path=root, column=target.column)
        if function in ("sum", "avg", "min", "max"):
            of = of.model_copy(update={"as_number": scope.column(of).type == "text"})
    elif target.via:
        # "How many managers" counts those who are referred to.
        link = scope.catalog.relationship(target.via)
        if root and not root[-1].reverse:
            root, function = root[:-1], "count_distinct"
            of = m.Field(path=root, column=link.columns[0])
    if function in ("count", "count_distinct"):
        words = (as_many(words) or words) if target.column else as_rows(words)
    aggregate = m.Aggregate(function=function, root=root, of=of)
    return named(m.Measure, PREFIXES.get(function, ()) + words, of=aggregate)


def columns(
    nouns: Sequence[Mention], scope: Scope, is_grouped: bool
) -> Iterator[tuple[Mention, m.Dimension]]:
    """A table is shown by its rows' names, unless other columns of it are asked for."""
    tables = [noun for noun in nouns if noun.kind == "table"]
    for noun in nouns:
        if noun.kind == "table" and _is_spelt_out(noun, nouns, scope, is_grouped):
            continue
        if noun.grain or (noun.kind == "time" and is_grouped):
            piece = cut(noun, scope)
        else:
            piece = column(noun, scope)
        route = scope.route(noun) if noun.table and not noun.grain else None
        if route and route.is_sideways and not {*route.tables[1:-1]} & scope.named:
            raise Misfit(f'"{noun.text}" does not describe {scope.source}.')
        owner = next(
            (t for t in tables if (t.table, t.target.via) == (noun.table, noun.target.via)), None
        )
        if (
            not noun.marker
            and noun.table
            and noun.target.column in scope.catalog.table(noun.table).label_columns
            and noun.is_owned
        ):
            owner = noun
        keys = (
            keys_of(owner, scope)
            if owner
            and not noun.grain
            and (owner is noun or not noun.marker or _is_spelt_out(owner, nouns, scope, is_grouped))
            else piece.keys
        )
        yield (
            noun,
            piece.model_copy(update={"keys": _needed(keys, piece, scope) if is_grouped else ()}),
        )


def _is_spelt_out(table: Mention, nouns: Sequence[Mention], scope: Scope, is_grouped: bool) -> bool:
    own = [
        n
        for n in nouns
        if n.kind != "table"
        and not n.grain
        and (n.table, n.target.via) == (table.table, table.target.via)
    ]
    labels = labels_of(scope.catalog.table(table.table), scope.language)
    is_named = any(n.target.column in (*labels, None) for n in own)
    return is_named or (
        bool(own) and ((is_grouped and not all(n.marker for n in own)) or not labels)
    )


def column(noun: Mention, scope: Scope) -> m.Dimension:
    table, words, path = scope.catalog.table(noun.table), noun.target.words, scope.path(noun)
    if path and words in scope.language.name_phrases:
        words = (*as_one(scope.language.words_of(table.name)), *words)
    elif not noun.target.column:
        words = as_one(_as_written(noun, scope))
    if noun.target.column:
        return named(m.Dimension, words, of=scope.field(noun))
    shown = labels_of(table, scope.language) or key_of(table)[:1]
    if not shown:
        raise Misfit(f"The rows of {table.name} have no name or key to show.")
    fields = tuple(m.Field(path=path, column=name) for name in shown)
    of = scope.shortened(fields[0]) if len(fields) == 1 else m.Concat(parts=fields)
    return named(m.Dimension, words, of=of, keys=keys_of(noun, scope))


def keys_of(noun: Mention, scope: Scope) -> tuple[m.Field, ...]:
    path = scope.path(noun)
    return tuple(
        m.Field(path=path, column=name) for name in key_of(scope.catalog.table(noun.table))
    )


def _needed(keys: tuple[m.Field, ...], piece: m.Dimension, scope: Scope) -> tuple[m.Field, ...]:
    """Rows with one name are kept apart by their keys."""
    if not isinstance(piece.of, m.Field) or not keys:
        return keys
    is_own = piece.of.path == keys[0].path
    return (
        ()
        if not is_own or (scope.column(piece.of).unique and not scope.column(piece.of).has_nulls)
        else keys
    )


def every_column(scope: Scope) -> list[m.Dimension]:
    stored = (c for c in scope.catalog.table(scope.source).columns if not c.parts)
    return [m.Dimension(name=c.name, of=m.Field(column=c.name)) for c in stored]


def finest_table(nouns: Sequence[Mention], scope: Scope, also: Sequence[Mention] = ()) -> str:
    """The table from which each noun is reached without repeating a row. It may be a link table."""
    catalog = scope.catalog
    nouns = [noun for noun in nouns if noun.table]
    if not nouns:
        raise Misfit(SAY_WHAT_TO_MEASURE)
    homes = [home_of(noun, scope) for noun in (*also, *nouns)]
    between = [
        t for n in nouns[1:] for r in scope.at(home_of(nouns[0], scope)).routes(n) for t in r.tables
    ]
    for table in dict.fromkeys([*homes, *between]):
        ways = [scope.at(table).routes(noun) for noun in nouns]
        if all(any(not fans_out(catalog, route.path) for route in routes) for routes in ways):
            return table
    raise Misfit(f"No table has one row for each {' and '.join(noun.text for noun in nouns)}.")


def home_of(noun: Mention, scope: Scope) -> str:
    """A role is reached from the table that refers to it."""
    return scope.catalog.relationship(noun.target.via).table if noun.target.via else noun.table


def named(kind: type[Output], words: Words, **fields: object) -> Output:
    is_cjk = all(len(word) == 1 and not word.isascii() for word in words)
    name = ("_" if all(word.isascii() for word in words) else "").join(words)
    label = ("" if is_cjk else " ").join(words).capitalize()
    return kind.model_validate({"name": name or "value", "label": label, **fields})


def renamed(old: m.Measure, of: m.Expression, ending: str) -> m.Measure:
    name = f"{old.name}_{ending.replace(' ', '_')}"
    return m.Measure(name=name, label=f"{old.label} {ending}", of=of, hidden=old.hidden)


def with_unique_names(plan: m.Plan) -> m.Plan:
    taken: set[str] = set()

    def rename(output: Output) -> Output:
        name = unused_name(output.name, taken)
        taken.add(name)
        return output.model_copy(update={"name": name})

    # Measures go first, because `having`, `top` and `order` of a refined plan refer to them.
    measures = tuple(map(rename, plan.measures))
    dimensions, details = tuple(map(rename, plan.dimensions)), tuple(map(rename, plan.details))
    return plan.model_copy(
        update={"measures": measures, "dimensions": dimensions, "details": details}
    )


def _as_written(noun: Mention, scope: Scope) -> Words:
    """A table is looked up by its words in the singular, which is not how it was named."""
    target, language = noun.target, scope.language
    if not noun.table or target.column or target.metric or target.via:
        return target.words
    written = {language.singular(word): word for word in language.words_of(noun.table)}
    return tuple(written.get(word, word) for word in target.words)
