"""A row that refers to a row that a user may not see is kept from them too.

Otherwise a rule on orders would leave their lines, and so the whole revenue, open.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from tallytree_sqlgen.catalog.model import NO_ROWS, Relationship
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, map_paths
from tallytree_sqlgen.rules.model import Rules


def with_inherited(own: Mapping[str, m.Predicate], rules: Rules) -> dict[str, m.Predicate]:
    parents: dict[str, list[Relationship]] = {}
    for link in rules.whole.relationships:
        if link.table not in rules.independent and link.table != link.target:
            parents.setdefault(link.table, []).append(link)
    distances = _distances(own, parents)
    while closed := {
        link.table: NO_ROWS
        for link in rules.loose
        if link.target in distances and own.get(link.table) != NO_ROWS
    }:
        own = {**own, **closed}
        distances = _distances(own, parents)

    def followed(table: str) -> Iterator[Relationship]:
        for link in parents.get(table, ()):
            # Of tables that refer to each other, the one nearer to a rule limits the other.
            if link.target in distances and (
                distances[link.target] < distances[table]
                or table not in _ancestors(link.target, parents)
            ):
                yield link

    @cache
    def limit(table: str) -> m.Predicate:
        tests = [own[table]] if table in own else []
        tests += [_refers_to(link, limit(link.target)) for link in followed(table)]
        return NO_ROWS if NO_ROWS in tests else all_of(tests) or NO_ROWS

    return {table: limit(table) for table in distances}


def _refers_to(link: Relationship, limit: m.Predicate) -> m.Predicate:
    if limit == NO_ROWS:
        return limit
    way = (m.Hop(relationship=link.name),)
    return m.Exists(path=way, where=map_paths(limit, lambda path: way + path))


def _distances(
    own: Mapping[str, m.Predicate], parents: Mapping[str, list[Relationship]]
) -> dict[str, int]:
    """For each limited table, how many joins lead from it to one with a rule."""
    distances, step = dict.fromkeys(own, 0), 0
    while reached := [
        table
        for table, links in parents.items()
        if table not in distances and any(link.target in distances for link in links)
    ]:
        step += 1
        distances |= dict.fromkeys(reached, step)
    return distances


def _ancestors(table: str, parents: Mapping[str, list[Relationship]]) -> set[str]:
    found, pending = set[str](), [table]
    while pending:
        targets = {link.target for link in parents.get(pending.pop(), ())} - found
        found |= targets
        pending += targets
    return found
