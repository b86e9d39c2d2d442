"""Finds what a table's rows can be broken down by, the most telling first."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tallytree_sqlgen.catalog.model import Catalog, Column, Relationship, Table
from tallytree_sqlgen.catalog.naming import Words
from tallytree_sqlgen.planning.filters import filters_of
from tallytree_sqlgen.planning.themes.library import Role
from tallytree_sqlgen.planning.themes.names import (
    column_words,
    has,
    one_of,
    output,
    rank_in,
    words_of,
)
from tallytree_sqlgen.plans import model as m

_MAX_HOPS = 3
_MAX_TABLES = 60
_FEW = 6
_MANY = 1000


@dataclass(frozen=True)
class Group:
    dimension: m.Dimension
    # About how many values it has.
    size: int
    is_place: bool = False
    cost: float = 0

    def plays(self, role: Role) -> bool:
        match role:
            case "place":
                return self.is_place
            case "category":
                return self.size <= _FEW
            case "entity":
                return self.size > _FEW and not self.is_place
        return True


def groups_of(subject: m.Plan, catalog: Catalog) -> list[Group]:
    """Only along to-one paths, so that the groups add up to the whole."""
    fixed = {t.of for t in filters_of(subject) if isinstance(t, m.In) and len(t.values) == 1}
    found = sorted(_candidates(subject.source, catalog), key=lambda pair: pair[1].cost)
    # A customer's country says little beside the country of the invoice.
    best: dict[Words, Group] = {}
    for topic, group in found:
        best.setdefault(topic, group)
    settled = {topic for topic, group in found if _is_fixed(group.dimension, fixed)}
    settled_paths = {
        field.path
        for field in fixed
        if isinstance(field, m.Field)
        and field.column in catalog.destination(subject.source, field.path).label_columns
    }
    return [
        group
        for topic, group in best.items()
        if group.size > 1
        and topic not in settled
        and not _lies_within(group.dimension, settled_paths)
    ]


def _is_fixed(dimension: m.Dimension, fixed: Collection[m.Expression]) -> bool:
    return any(field in fixed for field in (dimension.of, *dimension.keys))


def _lies_within(dimension: m.Dimension, paths: set[m.Path]) -> bool:
    """One product has one category."""
    field = dimension.of.parts[0] if isinstance(dimension.of, m.Concat) else dimension.of
    return isinstance(field, m.Field) and any(field.path[: len(path)] == path for path in paths)


def _candidates(source: str, catalog: Catalog) -> Iterator[tuple[Words, Group]]:
    paths: list[m.Path] = [()]
    for path in paths:
        table = catalog.destination(source, path)
        links = [catalog.relationship(hop.relationship) for hop in path]
        role = _role(links[-1], catalog) if links else ()
        if links and table.label_columns:
            yield _named_rows(table, path, links[-1], role, catalog)
        onward = [hop for hop in catalog.hops_from(table.name) if not hop.reverse]
        keys = {c for hop in onward for c in _key_to_names(hop, catalog)}
        # What a sales rep's own city or title is says nothing about sales.
        if not role or role == one_of(table.name):
            for column in table.columns:
                if _is_category(column) and column.name not in keys:
                    yield _category(table, column, path, may_miss=any(x.inferred for x in links))
            if len(path) < _MAX_HOPS and len(paths) < _MAX_TABLES:
                seen = {source, *(link.target for link in links)}
                paths += [
                    (*path, hop)
                    for hop in onward
                    if catalog.relationship(hop.relationship).target not in seen
                ]


def _key_to_names(hop: m.Hop, catalog: Catalog) -> tuple[str, ...]:
    """A code is shown by its name, where there is one."""
    link = catalog.relationship(hop.relationship)
    return link.columns if catalog.table(link.target).label_columns else ()


def _role(link: Relationship, catalog: Catalog) -> Words:
    """What a key calls its target: a "sales rep", an "origin airport", or just an "airline"."""
    target, key = one_of(link.target), column_words(catalog.table(link.table), link.columns[0])
    own = tuple(word for word in key if word not in ("id", "key", "code", *target))
    if len(catalog.links_between(link.table, link.target)) > 1:
        return (*own, *target)
    is_renamed = own and key[-1] == "id" and not set(key) & set(target)
    return own if is_renamed and len(own[0]) > 2 else target


def _named_rows(
    table: Table, path: m.Path, link: Relationship, words: Words, catalog: Catalog
) -> tuple[Words, Group]:
    names = tuple(m.Field(path=path, column=column) for column in table.label_columns)
    key = catalog.table(link.table).column(link.columns[0])
    dimension = m.Dimension(
        **output(words),
        of=names[0] if len(names) == 1 else m.Concat(parts=names),
        keys=tuple(m.Field(path=path[:-1], column=column) for column in link.columns),
    )
    size = key.distinct_count or table.row_count
    return words, _group(dimension, words, size, cost=0.4 * len(path) - 0.6 + 0.3 * key.has_nulls)


def _category(table: Table, column: Column, path: m.Path, may_miss: bool) -> tuple[Words, Group]:
    words = column_words(table, column.name)
    is_vague = path and words in (("type",), ("name",), ("model",), ("kind",), ("class",))
    shown = (*one_of(table.name), *words) if is_vague else words
    dimension = m.Dimension(**output(shown), of=m.Field(path=path, column=column.name))
    cost = 0.4 * len(path) + 1.0 * column.has_nulls + 0.4 * may_miss + 0.5 * bool(is_vague)
    group = _group(dimension, words, column.distinct_count, cost)
    return (words[-1:] if group.is_place else shown), group


def _group(dimension: m.Dimension, words: Words, size: int, cost: float) -> Group:
    place = rank_in("place", words)
    cost += 0.6 * (size > 300) - 1.0 * has("telling", words) - 0.5 * has("party", words)
    return Group(dimension, size, place is not None, cost + 0.02 * (place or 0))


def _is_category(column: Column) -> bool:
    is_wordy = column.role == "category" and column.type in ("text", "boolean")
    is_dull = has("dull", words_of(column.name))
    return is_wordy and 1 < column.distinct_count <= _MANY and not is_dull
