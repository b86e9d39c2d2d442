"""The ways from one table to the others."""

from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.mentions import Cost, Target
from tallytree_sqlgen.plans.model import Hop, Path

_MAX_HOPS = 5
_WAYS_PER_TABLE = 3


@dataclass(frozen=True)
class Route:
    path: Path
    # Every table on the way, the first and last too.
    tables: tuple[str, ...]
    cost: float = 0.0

    def then(self, hop: Hop, table: str) -> "Route":
        step = Cost.HOP_TO_MANY if hop.reverse else Cost.HOP
        return Route((*self.path, hop), (*self.tables, table), self.cost + step)


_found: WeakKeyDictionary[Catalog, dict[tuple[str, bool], dict[str, list[Route]]]] = (
    WeakKeyDictionary()
)


def routes_to(catalog: Catalog, source: str, target: Target, sideways: bool = False) -> list[Route]:
    """The shortest ways from `source` to a target's table.

    A way that goes up to a parent and down to its other children pairs rows that have nothing to
    do with each other. It is taken only through a link table, or if `sideways` allows it.
    """
    known = _found.setdefault(catalog, {})
    if (source, sideways) not in known:
        known[source, sideways] = _explore(catalog, source, sideways)
    routes = known[source, sideways]
    if target.via is None:
        return routes.get(target.table, [])
    hop, holder = Hop(relationship=target.via), catalog.relationship(target.via).table
    return [route.then(hop, target.table) for route in routes.get(holder, [])]


def _explore(catalog: Catalog, source: str, sideways: bool) -> dict[str, list[Route]]:
    frontier = [Route((), (source,))]
    routes: dict[str, list[Route]] = defaultdict(list, {source: frontier[:]})
    for _ in range(_MAX_HOPS):
        longer = []
        for route in frontier:
            has_climbed = any(not hop.reverse for hop in route.path)
            for hop in catalog.hops_from(route.tables[-1]):
                table = catalog.destination(route.tables[-1], (hop,)).name
                strays = hop.reverse and has_climbed and not _is_link_table(catalog, table)
                if table not in route.tables and (sideways or not strays):
                    longer.append(route.then(hop, table))
        frontier = []
        for route in sorted(longer, key=lambda route: route.cost):
            if len(routes[route.tables[-1]]) < _WAYS_PER_TABLE:
                routes[route.tables[-1]].append(route)
                frontier.append(route)
    return routes


def _is_link_table(catalog: Catalog, name: str) -> bool:
    parents = [hop for hop in catalog.hops_from(name) if not hop.reverse]
    return len(parents) > 1 and all(column.role == "id" for column in catalog.table(name).columns)
