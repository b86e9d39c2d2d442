"""The ways from one table to another."""

from collections import defaultdict
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import Target
from tallytree_sqlgen.plans.model import Hop, Path

UNREACHABLE = 6
_MAX_HOPS = 5
_WAYS_PER_TABLE = 4


@dataclass(frozen=True)
class Route:
    path: Path
    # Every table on the way, the first and last too.
    tables: tuple[str, ...]
    cost: float = 0.0
    # It goes up to a parent and down to its other children, which may have nothing to do with
    # the row that it started from.
    is_sideways: bool = False

    def then(self, hop: Hop, table: str, catalog: Catalog) -> "Route":
        fans_out = hop.reverse and not is_one_to_one(catalog, hop)
        has_climbed = any(not step.reverse for step in self.path[-1:])
        strays = fans_out and has_climbed and not _is_link_table(catalog, table)
        cost = (Cost.STEP_TO_MANY if fans_out else Cost.STEP) + Cost.SIDEWAYS * strays
        return Route(
            (*self.path, hop), (*self.tables, table), self.cost + cost, self.is_sideways or strays
        )


@dataclass
class _Known:
    routes: dict[str, dict[str, list[Route]]] = field(default_factory=dict)
    distances: dict[str, dict[str, int]] = field(default_factory=dict)


_known: WeakKeyDictionary[Catalog, _Known] = WeakKeyDictionary()


def routes_to(catalog: Catalog, source: str, target: Target) -> list[Route]:
    """The shortest ways from `source` to a target's table."""
    known = _known.setdefault(catalog, _Known()).routes
    if source not in known:
        known[source] = _explore(catalog, source)
    if target.via is None:
        return known[source].get(target.table, [])
    hop, holder = Hop(relationship=target.via), catalog.relationship(target.via).table
    ways = (r for r in known[source].get(holder, []) if target.table not in r.tables[:-1])
    found = [route.then(hop, target.table, catalog) for route in ways]
    # A plan that starts at the role's own table is about the rows that play the role.
    return found or (known[source][source] if source == target.table else [])


def distance(catalog: Catalog, source: str, table: str) -> int:
    """How many joins apart two tables are. One through a pure link table counts once."""
    if source == table:
        return 0
    known = _known.setdefault(catalog, _Known()).distances
    if source not in known:
        found, frontier = {source: 0}, [source]
        for here in frontier:
            step = 0 if here != source and _is_link_table(catalog, here) else 1
            for hop in catalog.hops_from(here) if found[here] < _MAX_HOPS else ():
                if (there := catalog.destination(here, (hop,)).name) not in found:
                    found[there] = found[here] + step
                    frontier.append(there)
        known[source] = found
    return known[source].get(table, UNREACHABLE)


def is_one_to_one(catalog: Catalog, hop: Hop) -> bool:
    link = catalog.relationship(hop.relationship)
    return set(link.columns) == set(catalog.table(link.table).primary_key)


def fans_out(catalog: Catalog, path: Path) -> bool:
    return any(hop.reverse and not is_one_to_one(catalog, hop) for hop in path)


def _explore(catalog: Catalog, source: str) -> dict[str, list[Route]]:
    frontier = [Route((), (source,))]
    routes: dict[str, list[Route]] = defaultdict(list, {source: frontier[:]})
    for _ in range(_MAX_HOPS):
        longer = [
            route.then(hop, table, catalog)
            for route in frontier
            for hop in catalog.hops_from(route.tables[-1])
            if (table := catalog.destination(route.tables[-1], (hop,)).name) not in route.tables
            and len(routes[table]) < _WAYS_PER_TABLE
        ]
        frontier = []
        for route in sorted(longer, key=lambda route: route.cost):
            if len(routes[route.tables[-1]]) < _WAYS_PER_TABLE:
                routes[route.tables[-1]].append(route)
                frontier.append(route)
    return routes


def _is_link_table(catalog: Catalog, name: str) -> bool:
    parents = [hop for hop in catalog.hops_from(name) if not hop.reverse]
    return len(parents) > 1 and all(column.role == "id" for column in catalog.table(name).columns)
