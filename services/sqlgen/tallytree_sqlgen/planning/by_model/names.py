"""Finds what a model's "table.column via key" names, and the way there from another table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from rapidfuzz import fuzz, process

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog, Column, Metric, Relationship, Table
from tallytree_sqlgen.planning.by_model.form import mistake
from tallytree_sqlgen.plans.model import Hop, Path

_LONGEST_ROUTE = 8
_ALTERNATIVES_KEPT = 4


@dataclass(frozen=True)
class Reference:
    table: Table
    # None stands for the table's rows.
    column: Column | None
    via: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.table.name}.{self.column.name}" if self.column else self.table.name


_Index = Mapping[str, list[Reference]]
_INDEXES = WeakKeyDictionary[Catalog, tuple[_Index, _Index, _Index]]()


def key_name(link: Relationship) -> str:
    return f"{link.table}.{'+'.join(link.columns)}"


def metric_name(metric: Metric) -> str:
    return f"{metric.table}.{metric.name}"


def find_metric(catalog: Catalog, text: str) -> Metric:
    named = [m for m in catalog.metrics if _plain(text) in (_plain(m.name), _plain(metric_name(m)))]
    if len(named) != 1:
        known = closest(text, map(metric_name, catalog.metrics))
        raise mistake(f'"{text}" does not name one metric.{known}')
    return named[0]


def lookup(catalog: Catalog, text: str) -> Reference | None:
    """An exact name wins over one that differs in case or quoting, and that over a bare column."""
    name, *via = re.split(r"\s+via\s+", text.strip())
    exact, plain, bare = _indexes(catalog)
    for spelling, keys in [(text, []), (name, via)]:
        folded = _plain(spelling)
        for named in (exact.get(spelling), plain.get(folded), bare.get(folded)):
            if named and len(named) == 1:
                return replace(named[0], via=tuple(keys))
    return None


def _indexes(catalog: Catalog) -> tuple[_Index, _Index, _Index]:
    if catalog not in _INDEXES:
        exact, plain, bare = (defaultdict[str, list[Reference]](list) for _ in range(3))
        for table in catalog.tables:
            for column in (None, *table.columns):
                reference = Reference(table, column)
                exact[reference.name].append(reference)
                plain[_plain(reference.name)].append(reference)
                if column:
                    bare[_plain(column.name)].append(reference)
        _INDEXES[catalog] = exact, plain, bare
    return _INDEXES[catalog]


def find(catalog: Catalog, text: str) -> Reference:
    if found := lookup(catalog, text):
        return found
    columns = (f"{t.name}.{c.name}" for t in catalog.tables for c in t.columns)
    raise InvalidArgument(
        "NO_SUCH_DATA",
        f'The data has no table or column "{text}".{closest(text, columns)}',
        word=text,
    )


def closest(text: str, known: Iterable[str]) -> str:
    matches = process.extract(text, list(known), scorer=fuzz.WRatio, processor=_plain, limit=5)
    quoted = ", ".join(f'"{match[:80]}"' for match, _, _ in matches)
    return f" The closest are {quoted}." if matches else ""


def route(catalog: Catalog, start: str, target: Reference) -> Path:
    """The shortest to-one way or, without one, the shortest of any kind. A tie is an error."""
    routes = shortest(catalog, start, target, to_one=True) or shortest(catalog, start, target)
    if len(routes) == 1:
        return routes[0]
    if not routes:
        via = "".join(f" via {key}" for key in target.via)
        raise InvalidArgument("CANNOT_COMBINE", f"No key leads from {start} to {target.name}{via}.")
    shared = set.intersection(*map(set, routes))
    options = " or ".join(
        f'"{spell(catalog, target.name, [hop for hop in path if hop not in shared], target.via)}"'
        for path in routes
    )
    raise InvalidArgument(
        "CANNOT_COMBINE", f"{start} reaches {target.name} in several ways. Say which: {options}."
    )


def spell(catalog: Catalog, name: str, hops: Iterable[Hop], via: Iterable[str] = ()) -> str:
    keys = (key_name(catalog.relationship(hop.relationship)) for hop in hops)
    return " via ".join([name, *via, *keys])


def shortest(catalog: Catalog, start: str, target: Reference, to_one: bool = False) -> list[Path]:
    """The equally short ways that use every key in `target.via`."""
    first = (start, tuple(sorted(map(_plain, target.via))))
    frontier: dict[tuple[str, tuple[str, ...]], list[Path]] = {first: [()]}
    seen = set(frontier)
    for _ in range(_LONGEST_ROUTE + 1):
        if arrived := frontier.get((target.table.name, ())):
            return arrived
        following = defaultdict[tuple[str, tuple[str, ...]], list[Path]](list)
        for (table, keys), paths in frontier.items():
            for hop in catalog.hops_from(table):
                link = catalog.relationship(hop.relationship)
                state = (link.table if hop.reverse else link.target, _after_using(link, keys))
                if state in seen or (to_one and hop.reverse):
                    continue
                back = Hop(relationship=hop.relationship, reverse=not hop.reverse)
                following[state] += [(*path, hop) for path in paths if path[-1:] != (back,)]
        frontier = {state: ways[:_ALTERNATIVES_KEPT] for state, ways in following.items() if ways}
        seen.update(frontier)
    return []


def _after_using(link: Relationship, keys: tuple[str, ...]) -> tuple[str, ...]:
    for index, key in enumerate(keys):
        if key in (_plain(key_name(link)), _plain("+".join(link.columns))):
            return keys[:index] + keys[index + 1 :]
    return keys


def _plain(name: str) -> str:
    return name.replace('"', "").replace("`", "").strip().casefold()
